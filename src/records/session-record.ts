import { isObject } from '../core/json'
import { EFFORTS, TIERS } from '../core/tiers'
import { FRESH, type RoutingState } from '../routing/state'

/** What lets a resumed session carry on. */
export type SessionRecord = {
  format: 1
  savedAt: number
  routing: RoutingState
  /** The session's own model, which a resumed conversation no longer shows once it has been routed. */
  ownModel: string
  /** The short name of the model that answered last. */
  lastModel?: string
  /** Masked, and absent while the session is manual. */
  firstPrompt?: string
}

type Check = (value: unknown) => boolean

const flag: Check = value => typeof value === 'boolean'
const count: Check = value => typeof value === 'number' && Number.isFinite(value)
const text: Check = value => typeof value === 'string'
const among =
  (names: readonly unknown[]): Check =>
  value =>
    names.includes(value)
const optional =
  (check: Check): Check =>
  value =>
    value === undefined || check(value)
const each =
  (check: Check): Check =>
  value =>
    isObject(value) && Object.values(value).every(check)
const shaped =
  (fields: Record<string, Check>): Check =>
  value =>
    isObject(value) && Object.entries(fields).every(([name, check]) => check(value[name]))

const tier = among(TIERS)
const maybeTier = optional(tier)
const maybeEffort = optional(among(EFFORTS))

const ROUTING: Record<keyof RoutingState, Check> = {
  isManual: flag,
  hasSent: flag,
  tier: maybeTier,
  model: optional(text),
  streak: count,
  floor: optional(shaped({ tier, setBy: among(['judge', 'user', 'launch']) })),
  launch: optional(shaped({ ceiling: maybeTier })),
  loan: maybeTier,
  isStuckAtDeep: optional(flag),
  isFailing: optional(flag),
  isPlanning: optional(flag),
  pick: optional(shaped({ isOverPlan: flag })),
  marker: optional(shaped({ tier, previousModel: optional(text) })),
  ownValues: optional(shaped({ upTo: maybeTier })),
  isAtLeastOwnEffort: optional(flag),
  touched: optional(among(['pick', 'change'])),
  requirement: optional(shaped({ tier: maybeTier, stage: maybeTier, model: optional(text), effort: maybeEffort })),
  refused: value => Array.isArray(value) && value.every(text),
  blocked: each(value => value === null || count(value)),
  caches: each(shaped({ at: count, tokens: count, effort: maybeEffort })),
  cacheTtlMs: count,
  hasEffortMissedCache: optional(flag),
}

const isRecord = shaped({
  format: among([1]),
  savedAt: count,
  routing: shaped(ROUTING),
  ownModel: text,
  lastModel: optional(text),
  firstPrompt: optional(text),
})

/** Undefined when any part of it is damaged: a guess at the rest could hold a session on the wrong model. */
export function parseSessionRecord(stored: unknown): SessionRecord | undefined {
  return isRecord(stored) ? (stored as SessionRecord) : undefined
}

/** A conversation that has no record may have a warm cache all the same. */
export function resumedWithoutRecord(ownName: string, now: number): RoutingState {
  return { ...FRESH, hasSent: true, caches: { [ownName]: { at: now, tokens: 0 } } }
}
