import type { Command } from 'commander'
import { AGENTS, type Agent, effortRowOf } from '../../src/core/tables'
import { atLeast, atMost, type Effort, isAbove, TIERS, type Tier } from '../../src/core/tiers'
import type { Answer, Judge } from '../../src/judges/judge'
import type { LaunchFloor } from '../../src/records/floor-file'
import type { Policy } from '../../src/routing/policy'
import { reach } from '../../src/routing/reach'
import { cellOf } from '../../src/routing/route'
import { FRESH } from '../../src/routing/state'
import { decideFirstPrompt } from '../first-prompt'
import { choiceOf, withJudgeFlags } from '../flags'
import type { JudgeFlags } from '../judge'
import { warn } from '../output'
import { loadTables } from '../tables'
import { UsageError } from '../usage-error'

export type PlanFlags = JudgeFlags & { agent: Agent; minTier?: Tier; maxTier?: Tier }

type Start = { model: string; effort: Effort | null }

/** How an agent is to be started for a brief. */
export type Plan = Start & {
  agent: Agent
  /** After the range. */
  tier: Tier
  /** Before the range; null when the judge decided nothing. */
  judgedTier: Tier | null
  hasRange: boolean
  floor?: Pick<LaunchFloor, 'tier' | 'ceiling'>
}

export function withPlanFlags(command: Command): Command {
  return withJudgeFlags(
    command
      .option('--agent <agent>', 'claude or codex', choiceOf('--agent', AGENTS), 'claude')
      .option('--min-tier <tier>', `the lowest tier: ${TIERS.join(', ')}`, choiceOf('--min-tier', TIERS))
      .option('--max-tier <tier>', 'the highest tier', choiceOf('--max-tier', TIERS))
      .hook('preAction', typed => {
        const { minTier, maxTier } = typed.opts<PlanFlags>()
        if (minTier && maxTier && isAbove(minTier, maxTier)) {
          throw new UsageError(`--min-tier ${minTier} is above --max-tier ${maxTier}`)
        }
      }),
  )
}

/** `wanted`, or the nearest model that the user's settings allow and that keeps their permission mode. */
function claudeStart(wanted: string, tier: Tier, policy: Policy): Start {
  const reached = reach(wanted, FRESH, policy)
  const model = reached.obstacle ? (reached.model ?? policy.situation.ownModel) : wanted
  if (reached.obstacle) warn(`${model} is used in place of ${wanted} (${reached.obstacle})`)

  return { model, effort: cellOf(model, tier, policy) }
}

function whyUndecided(answer: Answer): string {
  if (answer.kind === 'failed') return `${answer.judge} failed (${answer.reason})`

  return answer.kind === 'abstained'
    ? `the ${answer.judge} judge recognises too little of the brief`
    : 'low confidence, as the work may be deep'
}

export async function planLaunch(brief: string, judge: Judge, flags: PlanFlags, folder?: string): Promise<Plan> {
  const { agent, minTier, maxTier } = flags
  const tables = loadTables()
  const { decision, unruled, answer, policy } = await decideFirstPrompt(brief, judge, tables.claude, folder)
  const judgedTier = (answer && unruled.tier) ?? null
  // A repository is untrusted, so its rules alone never reach max and the dearest model.
  const ruled = atMost(decision.tier ?? 'standard', atLeast('deep', unruled.tier))
  const tier = atMost(atLeast(ruled, minTier), maxTier)
  const hasRange = minTier !== undefined || maxTier !== undefined
  const floor = judgedTier || hasRange ? { tier, ceiling: maxTier } : undefined

  // The model on a command line becomes the session's own, and nothing automatic rises above that. So a brief that
  // may be deep keeps deep's model, and saves on effort only.
  const mayBeDeep = !decision.tier && answer?.kind !== 'failed' && !isAbove('deep', maxTier ?? 'max')
  const model = tables[agent].models[mayBeDeep ? atLeast(tier, 'deep') : tier]
  const start =
    agent === 'claude' ? claudeStart(model, tier, policy) : { model, effort: effortRowOf(tables.codex, model)[tier] }
  if (answer && !judgedTier) {
    warn(`${whyUndecided(answer)}, so ${tier} is used, on ${start.model}${floor ? '' : ', and no floor is written'}`)
  }

  return { agent, tier, judgedTier, ...start, hasRange, floor }
}

/** A model id holds nothing that a shell expands between double quotes, which cmd and PowerShell read too. */
const shellWord = (id: string): string => (/^[\w.:/-]+$/.test(id) ? id : `"${id}"`)

export function commandOf({ agent, model, effort }: Plan): string {
  return agent === 'claude'
    ? `claude --model ${shellWord(model)}${effort ? ` --effort ${effort}` : ''}`
    : `codex -m ${shellWord(model)}${effort ? ` -c model_reasoning_effort=${effort}` : ''}`
}
