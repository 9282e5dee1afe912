// Where the whole spawn rule starts each labelled brief, from Opus at medium effort, with the embedded judge alone.

import { pairOf } from '../src/core/routes'
import { TIERS } from '../src/core/tiers'
import { assessByRule, assessByVerdict } from '../src/delegation/assess'
import { policyForSubagents, startCourse } from '../src/delegation/course'
import { rateBrief } from '../src/delegation/rate-brief'
import { FRESH } from '../src/routing/state'
import { ON_OPUS, OWN } from './on-opus'
import { readBriefs } from './train/written'

/** What a model writes around a task, none of which says how hard it is. */
const CONTEXT = `You are working in the repository at /home/dev/app. The main branch is checked out and the dependencies are installed. The folder layout is described in README.md, and the conventions in CONTRIBUTING.md. I have already looked at the top-level files, so there is no need to list them again. Other agents are working in the same checkout on unrelated files.

## Task
`
const CLOSING = `

## Ground rules
- Do not commit or push unless the task says so.
- Leave files that you did not change as they are.
- Use absolute paths in what you write back.

## Report
Reply in under 200 words: what you did, the files involved with line numbers, and anything that you could not finish.`

function routeFor(prompt: string): string {
  const brief = { agent: 'general-purpose', prompt }
  const verdict = rateBrief(prompt)
  const judged = verdict ? assessByVerdict(brief, verdict, ON_OPUS) : ({ reason: 'low confidence' } as const)
  const assessment = assessByRule(brief, ON_OPUS) ?? judged

  return pairOf(startCourse({ agent: brief.agent, assessment, own: OWN }, policyForSubagents(FRESH, ON_OPUS)).sent)
}

const briefs = readBriefs()

const forms: [string, (prompt: string) => string][] = [
  ['As written', prompt => prompt],
  ['With context, rules and a report format around them', prompt => CONTEXT + prompt + CLOSING],
]
for (const [title, dress] of forms) {
  console.log(title)
  for (const tier of TIERS) {
    const routes = briefs.filter(brief => brief.tier === tier).map(({ prompt }) => routeFor(dress(prompt)))
    const counts = [...new Set(routes)].sort().map(route => `${route} ${routes.filter(each => each === route).length}`)
    console.log(`  ${tier.padEnd(9)}${String(routes.length).padStart(3)}  ${counts.join(', ')}`)
  }
}
