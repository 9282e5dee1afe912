import type { Command } from 'commander'
import type { ModelName } from '../../src/core/models'
import { AGENTS, type Agent, effortRowOf } from '../../src/core/tables'
import { atLeast, atMost, type Effort, isAbove, TIERS, type Tier } from '../../src/core/tiers'
import type { Answer, Judge } from '../../src/judges/judge'
import type { LaunchFloor } from '../../src/records/floor-file'
import { isOwnModel } from '../../src/routing/account'
import { decide } from '../../src/routing/decide'
import { DEFAULT_OPTIONS, type RoutingOptions } from '../../src/routing/options'
import type { Policy } from '../../src/routing/policy'
import { FRESH } from '../../src/routing/state'
import { decideFirstPrompt } from '../first-prompt'
import { choiceOf, withJudgeFlags } from '../flags'
import type { JudgeFlags } from '../judge'
import { warn } from '../output'
import { loadTables } from '../tables'
import { UsageError } from '../usage-error'

/** A launch names the model of a whole session, so it goes by the tables and not by the price of one turn. */
const LAUNCH_OPTIONS: RoutingOptions = { ...DEFAULT_OPTIONS, savings: 'careful' }

export type PlanFlags = JudgeFlags & { agent: Agent; minTier?: Tier; maxTier?: Tier }

type AgentStart = { model: string; effort: Effort | null }

/** How an agent is to be started for a brief. */
export type Plan = AgentStart & {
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

/** The launched session's first route, on no less than `least`. A model in the own family keeps table A's spelling. */
function claudeStart(tier: Tier, ceiling: Tier | undefined, least: ModelName, given: Policy): AgentStart {
  const policy = { ...given, project: undefined, overriding: [{ least: { model: least } }] }
  const { route, decision } = decide(FRESH, { kind: 'launch', tier, ceiling }, policy)
  const model = route.model ?? (isOwnModel(least, policy.situation) ? least : policy.situation.ownModel)
  if (model !== least && decision?.obstacle) warn(`${model} is used in place of ${least} (${decision.obstacle})`)

  return { model, effort: route.effort ?? null }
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
  const rules = { options: LAUNCH_OPTIONS, tables: tables.claude }
  const { decision, ratedTier, answer, policy } = await decideFirstPrompt(brief, judge, rules, folder)
  const judgedTier = (answer && ratedTier) ?? null
  // A repository is untrusted, so its rules alone never reach max and the dearest model.
  const ruled = atMost(decision.tier ?? 'standard', atLeast('deep', ratedTier))
  const isRisky = decision.reason === 'cannot be undone'
  const tier = atMost(atLeast(ruled, minTier, isRisky ? 'standard' : undefined), maxTier)
  const hasRange = minTier !== undefined || maxTier !== undefined
  const floor = ratedTier || hasRange ? { tier, ceiling: maxTier } : undefined

  // The model on a command line becomes the session's own, and nothing automatic rises above that. So a brief that
  // may be deep, or cannot be undone, keeps deep's model, and saves on effort only.
  const mayBeDeep = (isRisky || (!decision.tier && answer?.kind !== 'failed')) && !isAbove('deep', maxTier ?? 'max')
  const model = tables[agent].models[mayBeDeep ? atLeast(tier, 'deep') : tier]
  const start =
    agent === 'claude'
      ? claudeStart(tier, maxTier, model, policy)
      : { model, effort: effortRowOf(tables.codex, model)[tier] }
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
