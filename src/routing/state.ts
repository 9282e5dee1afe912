import type { Requirement } from '../core/routes'
import type { Effort, Tier } from '../core/tiers'

export type Cache = { at: number; tokens: number; effort?: Effort }

/** One conversation's routing. Plain JSON, and only `decide()` makes a new one. */
export type RoutingState = {
  isManual: boolean
  /** A request has gone out, so there is a cache to lose. */
  hasSent: boolean
  /** The base tier; absent until something decides one. */
  tier?: Tier
  /** The model that is held, as table A names it; absent for the session's own. */
  model?: string
  /** Easier prompts in a row. */
  streak: number
  floor?: { tier: Tier; setBy: 'judge' | 'user' | 'launch' }
  /** Present in a session that `launch` or `orca-spawn` started. */
  launch?: { ceiling?: Tier }
  /** The tier lent to a stuck session. */
  loan?: Tier
  /** A first stuck signal at deep, which a second turns into max. */
  isStuckAtDeep?: boolean
  /** Tool failures raised the tier, and nothing has passed since. */
  isFailing?: boolean
  /** The base tier is the user's pick, until the judge moves it. One made while planning overrides plan mode's floor. */
  pick?: { isOverPlan: boolean }
  /** This turn's `[tier]` marker, with the model to return to after it. */
  marker?: { tier: Tier; previousModel?: string }
  /** The user's own model and effort stand, unless the tier in effect rises past `upTo`. */
  ownValues?: { upTo?: Tier }
  /** The session came back to, or rose from, its own model and effort, and must not fall below that effort. */
  isAtLeastOwnEffort?: boolean
  /** What the user did by hand during this task. A cold cache does not undo it. */
  touched?: 'pick' | 'change'
  requirement?: Requirement
  /** Plan mode was on at the last decision. */
  isPlanning?: boolean
  /** Offered models that the user turned down. */
  refused: string[]
  /** Routes that failed, as `model` or `model/effort`, each with when it may be tried again (null: never). */
  blocked: Record<string, number | null>
  /** The last request on each model, by short name. */
  caches: Record<string, Cache>
  cacheTtlMs: number
  /** An effort change was seen to miss the cache. */
  hasEffortMissedCache?: boolean
}

export const FRESH: RoutingState = {
  isManual: false,
  hasSent: false,
  streak: 0,
  refused: [],
  blocked: {},
  caches: {},
  // The longer of the two lifetimes: taking a warm cache for cold is the costly mistake.
  cacheTtlMs: 3_600_000,
}
