import type { Command } from 'commander'
import { type Effort, isAbove, TIERS, type Tier } from '../../src/core/tiers'
import { chanceAtLeast, chanceAtMost } from '../../src/core/verdict'
import type { JudgeName } from '../../src/judges/judge'
import { isUnsure } from '../../src/judges/unsure'
import type { Reason } from '../../src/routing/events'
import { DEFAULT_OPTIONS } from '../../src/routing/options'
import { decideFirstPrompt, type FirstPrompt } from '../first-prompt'
import { textOf, withJudgeFlags } from '../flags'
import { cliJudge, type JudgeFlags } from '../judge'
import { print, printJson } from '../output'
import { bar, columns, examples, paint, percent } from '../style'
import { loadTables } from '../tables'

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
}

function explanationOf({ decision, answer, policy }: FirstPrompt, mayAskHaiku: boolean): Explanation {
  const isSure = answer?.kind === 'verdict' && !isUnsure(answer.verdict)

  return {
    tier: decision.tier ?? null,
    model: decision.tier ? (decision.model ?? policy.situation.ownModel) : null,
    effort: decision.effort ?? null,
    reason: decision.reason,
    confidence: decision.confidence ?? null,
    judge: answer?.judge ?? null,
    probabilities: answer?.kind === 'verdict' ? answer.verdict.tiers : null,
    failure: answer?.kind === 'failed' ? answer.reason : null,
    wantsSecondOpinion: mayAskHaiku && answer !== undefined && !isSure,
  }
}

function groundsOf({ ratedTier: tier, decision, answer }: FirstPrompt): string {
  if (!answer)
    return `${decision.reason === 'marker' ? `the prompt starts with [${tier}]` : 'the bounds leave one tier'}, so no judge is asked`
  const { judge } = answer
  if (answer.kind === 'failed') return `${judge} failed (${answer.reason})`
  if (answer.kind === 'abstained') return `the ${judge} judge recognises too little of the prompt`
  const isEasy = tier && isAbove('deep', tier)
  const confidence = isEasy ? chanceAtMost(answer.verdict, tier) : chanceAtLeast(answer.verdict, tier ?? 'deep')
  const chance = `the ${judge} judge gives ${percent(confidence)} to`
  if (!tier) return `${chance} deep or harder, too much to route down and too little to route up`
  if (tier === 'trivial' || tier === 'max') return `${chance} ${tier}`

  return `${chance} ${tier} or ${isEasy ? 'easier' : 'harder'}`
}

function linesOf(first: FirstPrompt, explanation: Explanation): string[] {
  const { tier, model, effort, reason, probabilities, wantsSecondOpinion } = explanation
  const route = tier ? `${tier} → ${model}/${effort ?? '-'}` : "stays on the session's own model and effort"
  const ruled = reason !== 'project rule' ? '' : `, and the project's rules make it ${tier}`
  const row = (each: Tier, chance: number): string[] => [
    each === tier ? paint('bold', each) : each,
    percent(chance),
    bar(chance, each === tier ? 'cyan' : 'dim'),
  ]
  const rows = probabilities && TIERS.map(each => row(each, probabilities[each]))

  return [
    paint('bold', route),
    `${reason}: ${groundsOf(first)}${ruled}`,
    ...(wantsSecondOpinion ? ['In a session, Haiku would be asked for a second opinion, which may change this.'] : []),
    ...(rows ? ['', ...columns(rows, 'lr')] : []),
  ]
}

async function explain(typed: string, flags: JudgeFlags & { json?: boolean }): Promise<void> {
  const { judge, name, isAuto } = cliJudge(flags, process.env)
  const prompt = await textOf('prompt', typed)
  const first = await decideFirstPrompt(prompt, judge, { options: DEFAULT_OPTIONS, tables: loadTables().claude })
  const explanation = explanationOf(first, isAuto && name === 'embedded')
  if (flags.json) printJson(explanation)
  else print(...linesOf(first, explanation))
}

export function define(command: Command): void {
  withJudgeFlags(command)
    .description('Show the tier, model and effort that a first prompt would get, and why')
    .argument('<prompt>', 'the prompt, or - to read it from stdin')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('tiergear explain "why does the cache miss after a failover?"'))
    .action(explain)
}
