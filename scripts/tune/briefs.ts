// Where the whole spawn rule starts each labelled brief, from Opus at medium effort, with the embedded judge alone.

import { join } from 'node:path'
import { isHigher } from '../../src/core/routes'
import { isAbove } from '../../src/core/tiers'
import { assessBrief } from '../../src/delegation/assess'
import { policyForSubagents, startCourse } from '../../src/delegation/course'
import { withPlainReading } from '../../src/delegation/rate-brief'
import { embeddedAnswer, rateBrief } from '../../src/judges/embedded/judge'
import { FRESH } from '../../src/routing/state'
import { ON_OPUS, OWN } from '../on-opus'
import { readCorpus } from '../train/examples'
import { judgeBriefsOutOfFold, readBriefs } from '../train/fit-briefs'
import { meanOf } from '../train/metrics'
import { groupBy } from '../train/statistics'
import { readWritten } from '../train/written'

const [folder, set] = process.argv.slice(2)
if (!folder || (set !== 'cv' && set !== 'dev'))
  throw new Error('usage: tsx scripts/tune/briefs.ts <corpus folder> cv|dev')

const briefs = readBriefs(join(folder, 'briefs.jsonl'), set === 'dev' ? 'dev' : 'train')
const judged =
  set === 'dev'
    ? briefs.map(brief => ({ ...brief, verdict: rateBrief(brief) }))
    : judgeBriefsOutOfFold(briefs, [...readCorpus(join(folder, 'train.jsonl')), ...readWritten()])
const policy = policyForSubagents(FRESH, ON_OPUS)
const started = await Promise.all(
  judged.map(async brief => {
    const assessment = await assessBrief(brief, policy, async () =>
      embeddedAnswer(withPlainReading(brief, brief.verdict)),
    )
    const { sent } = startCourse({ agent: brief.agent, assessment, own: OWN }, policy)

    return {
      ...brief,
      isDeep: isAbove(brief.tier, 'standard'),
      isMoved: isHigher(OWN, sent),
      reason: assessment.reason,
    }
  }),
)

const figuresFor = (some: typeof started): Record<string, number> => ({
  briefs: some.length,
  deep: some.filter(({ isDeep }) => isDeep).length,
  'deep moved down': meanOf(
    some.filter(({ isDeep }) => isDeep),
    ({ isMoved }) => isMoved,
  ),
  'others moved down': meanOf(
    some.filter(({ isDeep }) => !isDeep),
    ({ isMoved }) => isMoved,
  ),
})
const byReason = groupBy(started, ({ reason }) => reason).map(some => [some[0]?.reason, figuresFor(some)])

console.table({
  all: figuresFor(started),
  Explore: figuresFor(started.filter(({ agent }) => agent === 'Explore')),
  ...Object.fromEntries(byReason),
})
