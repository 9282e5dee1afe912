import type { Command } from 'commander'
import type { Route } from '../../src/core/routes'
import { type Effort, TIERS, type Tier } from '../../src/core/tiers'
import { sentenceOf } from '../../src/display/sentence'
import type { JudgeName } from '../../src/judges/judge'
import type { Layer } from '../../src/judges/personal/layer'
import { configuredDialOf } from '../../src/routing/dial'
import type { Reason } from '../../src/routing/events'
import { DIALS, type Dial } from '../../src/routing/options'
import { plural } from '../../src/text/counts'
import { decideFirstPrompt, type FirstPrompt } from '../first-prompt'
import { choiceOf, textOf, withJudgeFlags } from '../flags'
import { cliJudge, type JudgeFlags } from '../judge'
import { print, printJson } from '../output'
import { bar, columns, examples, paint, percent } from '../style'
import { loadTables } from '../tables'
import { personalLayer, userOptions } from '../user'

/** A null tier, model or effort: the session keeps its own. */
type Explanation = {
  tier: Tier | null
  model: string | null
  effort: Effort | null
  reason: Reason
  confidence: number | null
  judge: JudgeName | null
  probabilities: Record<Tier, number> | null
  failure: string | null
  /** In a session, `auto` would go on to ask Haiku, which the CLI cannot. */
  wantsSecondOpinion: boolean
  dial: Dial
  /** How many of the user's own prompts the verdict has learnt from. */
  lessons: number
}

function explanationOf(
  { decision, answer, policy, isWorthAsking }: FirstPrompt,
  mayAskHaiku: boolean,
  layer?: Layer,
): Explanation {
  const dial = configuredDialOf(policy.options)
  const { tier, model, effort } = decision.reason === 'may be deep' && dial !== 'careful' ? ({} as Route) : decision

  return {
    tier: tier ?? null,
    model: tier ? (model ?? policy.situation.ownModel) : null,
    effort: effort ?? null,
    reason: decision.reason,
    confidence: decision.confidence ?? null,
    judge: answer?.judge ?? null,
    probabilities: answer?.kind === 'verdict' ? answer.verdict.tiers : null,
    failure: answer?.kind === 'failed' ? answer.reason : null,
    wantsSecondOpinion: mayAskHaiku && isWorthAsking(),
    dial,
    lessons: answer?.judge === 'embedded' ? (layer?.lessons ?? 0) : 0,
  }
}

function linesOf(first: FirstPrompt, explanation: Explanation): string[] {
  const { tier, model, effort, probabilities, wantsSecondOpinion, judge, dial, lessons } = explanation
  const route = tier ? `${tier} → ${model}/${effort ?? '-'}` : "stays on the session's own model and effort"
  const learnt = lessons > 0 ? `, with what it has learnt from ${plural(lessons, 'prompt')} of yours` : ''
  const heard = probabilities
    ? `Judged by ${judge}${learnt}.`
    : judge
      ? `The ${judge} judge gave no verdict.`
      : 'No judge was asked.'
  const row = (each: Tier, chance: number): string[] => [
    each === tier ? paint('bold', each) : each,
    percent(chance),
    bar(chance, each === tier ? 'cyan' : 'dim'),
  ]
  const rows = probabilities && TIERS.map(each => row(each, probabilities[each]))

  return [
    paint('bold', route),
    sentenceOf({ ...first.line, isShadow: true }),
    `${heard} Savings are ${dial}.`,
    ...(wantsSecondOpinion ? ['In a session, Haiku would be asked for a second opinion, which may change this.'] : []),
    ...(rows ? ['', ...columns(rows, 'lr')] : []),
  ]
}

async function explain(typed: string, flags: JudgeFlags & { json?: boolean; savings?: Dial }): Promise<void> {
  const options = { ...userOptions(), ...(flags.savings && { savings: flags.savings, switchModelMidSession: false }) }
  const layer = personalLayer(options)
  const { judge, name, isAuto } = cliJudge(flags, process.env, layer)
  const prompt = await textOf('prompt', typed)
  const first = await decideFirstPrompt(prompt, judge, { options, tables: loadTables().claude })
  const explanation = explanationOf(first, isAuto && name === 'embedded', layer)
  if (flags.json) printJson(explanation)
  else print(...linesOf(first, explanation))
}

export function define(command: Command): void {
  withJudgeFlags(command)
    .description('Show the tier, model and effort that a first prompt would get, and why')
    .argument('<prompt>', 'the prompt, or - to read it from stdin')
    .option('--savings <dial>', `${DIALS.join(', ')} (default: the plugin's option)`, choiceOf('--savings', DIALS))
    .option('--json', 'print JSON')
    .addHelpText('after', examples('tiergear explain "why does the cache miss after a failover?"'))
    .action(explain)
}
