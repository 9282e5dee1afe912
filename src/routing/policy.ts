import { isSameFamily, type ModelName } from '../core/models'
import { type AgentTables, effortRowOf } from '../core/tables'
import { type Effort, effortRank, rankOf, TIERS, type Tier } from '../core/tiers'
import type { Caches } from '../costs/cache'
import { type Account, takesEffort } from './account'
import type { Bound } from './bounds'
import type { RoutingOptions } from './options'

/** What is true of the session at the moment of a decision. */
export type Situation = Account & {
  /** Milliseconds since the epoch. */
  now: number
  /** The model that the session would run on without tiergear. */
  ownModel: ModelName
  /** Unknown until the first request. */
  ownEffort?: Effort
  /** Claude Code changes the model by itself (`opusplan`). */
  isModelFixed?: boolean
  /** `CLAUDE_CODE_EFFORT_LEVEL` or a skill names the effort. */
  isEffortFixed?: boolean
  /** Somebody is there to see a dearer model being used. */
  isAttended: boolean
  /** The permission mode; `plan` and `auto` matter here. */
  mode?: string
  /** A usage window is nearly spent. */
  isNearLimit?: boolean
  contextTokens?: number
  /** No turn follows this one, as in a subagent. */
  isOneTurn?: boolean
  caches: Caches
}

/** What the user and the repository have set. */
export type Rules = {
  options: RoutingOptions
  tables: AgentTables
  project?: { floor?: Tier; ceiling?: Tier }
}

export type Policy = Rules & {
  situation: Situation
  /** A subagent's or a launch's further bounds, which go before all of the session's or after them. */
  overriding?: readonly Bound[]
  yielding?: readonly Bound[]
}

/** Table B's cell, or null where the model has no effort for the tier. */
export function cellOf(model: ModelName, tier: Tier, { tables, situation }: Policy): Effort | null {
  return takesEffort(model, situation) ? effortRowOf(tables, model)[tier] : null
}

/** Table B's effort. A model that is kept on for a tier beyond it does the most that it can. */
export function effortFor(model: ModelName, tier: Tier, policy: Policy): Effort | undefined {
  const tiers = isSameFamily(policy.tables.models[tier], model) ? [tier] : TIERS.slice(0, rankOf(tier) + 1)

  return tiers.map(each => cellOf(model, each, policy)).findLast(effort => effort !== null) ?? undefined
}

/** The tier that the session's own effort amounts to, which is where an undecided session stands. */
export function ownTierOf({ tables, situation }: Policy): Tier {
  const row = effortRowOf(tables, situation.ownModel)
  const own = effortRank(situation.ownEffort ?? 'medium')

  return (['max', 'deep', 'standard'] as const).find(tier => row[tier] && effortRank(row[tier]) <= own) ?? 'quick'
}
