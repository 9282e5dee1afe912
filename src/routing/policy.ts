import type { Family } from '../core/models'
import type { AgentTables } from '../core/tables'
import type { Effort, Tier } from '../core/tiers'
import type { RoutingOptions } from './options'

/** What is true of the session at the moment of a decision. */
export type Situation = {
  /** Milliseconds since the epoch. */
  now: number
  /** The model that the session would run on without tiergear. */
  ownModel: string
  /** Unknown until the first request. */
  ownEffort?: Effort
  /** Claude Code changes the model by itself (`opusplan`), so only effort is routed. */
  isModelFixed?: boolean
  /** Somebody is there to see a dearer model being used. */
  isAttended: boolean
  /** The permission mode; `plan` and `auto` matter here. */
  mode?: string
  /** A usage window is nearly spent. */
  isNearLimit?: boolean
  contextTokens?: number
  /** The most that a request may ask for: a setting's cap, or `high` with thinking off. */
  maxEffort?: Effort
  /** The `availableModels` setting. */
  allowedModels?: readonly string[]
  /** The ids behind the aliases, where they are not the newest models. */
  aliases?: Partial<Record<Family, string>>
}

export type Policy = {
  options: RoutingOptions
  tables: AgentTables
  /** A repository's standing bounds. They give way to the user's, and never buy a model above the session's own. */
  project?: { floor?: Tier; ceiling?: Tier }
  situation: Situation
}
