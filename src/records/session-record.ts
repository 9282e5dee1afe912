import { isObject, valueAt } from '../core/json'
import { FAMILIES, type ModelName } from '../core/models'
import { among, each, isCount, isFlag, isText, isTexts, optional, type ShapeCheck, shaped } from '../core/shapes'
import { EFFORTS, TIERS } from '../core/tiers'
import type { Twin } from '../costs/twin'
import type { Blocked } from '../routing/account'
import { DIALS } from '../routing/options'
import type { RoutingState, SessionScope, TaskScope } from '../routing/state'
import { fromFormat1 } from './format-1'
import { isPlainModelId } from './tables-file'

/** What lets a resumed session carry on. It holds no text of the conversation. */
export type SessionRecord = {
  format: 2
  savedAt: number
  routing: RoutingState
  /** The session's own model, which a resumed conversation no longer shows once it has been routed. */
  ownModel: ModelName
  blocked?: Blocked
  twin: Twin
  /** How many exchanges ago the task in hand began. Absent when there is none. */
  taskAge?: number
  compactAbove?: number
}

const maybeTier = optional(among(TIERS))
const maybeEffort = optional(among(EFFORTS))
const maybeText = optional(isText)
const maybeFlag = optional(isFlag)
const standing = shaped({ tier: maybeTier, model: maybeText, effort: maybeEffort, bound: maybeText })
const caches = shaped({
  entries: each(shaped({ at: isCount, tokens: isCount, effort: maybeEffort, behind: optional(isCount) })),
  ttlMs: isCount,
  hasEffortMissed: maybeFlag,
  hasBridgeMissed: maybeFlag,
})

const SESSION: Record<keyof SessionScope, ShapeCheck> = {
  isManual: maybeFlag,
  dial: optional(among(DIALS)),
  model: optional(among(FAMILIES)),
  ceiling: maybeTier,
  hasSent: maybeFlag,
  tier: maybeTier,
  streak: isCount,
  floor: maybeTier,
  launch: optional(shaped({ ceiling: maybeTier })),
  pick: optional(shaped({ isOverPlan: isFlag })),
  declined: isTexts,
  isAfterRefusal: maybeFlag,
  standing,
}

const TASK: Record<keyof TaskScope, ShapeCheck> = {
  floor: maybeTier,
  choice: optional(shaped({ upTo: maybeTier })),
  accepted: maybeText,
  touched: optional(among(['pick', 'change'])),
  isChosenAhead: maybeFlag,
  needsOwn: maybeFlag,
  isIrreversible: maybeFlag,
  stuck: optional(shaped({ loan: maybeTier, isAtDeep: maybeFlag, isFailing: maybeFlag })),
  requirement: optional(
    shaped({ tier: maybeTier, stage: maybeTier, model: maybeText, effort: maybeEffort, rule: maybeText }),
  ),
}

const isRecord = shaped({
  format: among([2]),
  savedAt: isCount,
  routing: shaped({ session: shaped(SESSION), task: shaped(TASK), turn: isObject }),
  ownModel: isPlainModelId,
  blocked: optional(each(value => value === null || isCount(value))),
  twin: shaped({ real: caches, imagined: caches, dropped: optional(isCount), compactedFrom: optional(isCount) }),
  taskAge: optional(isCount),
  compactAbove: optional(isCount),
})

/** Undefined when any part of it is damaged: a guess at the rest could hold a session on the wrong model. */
export function parseSessionRecord(stored: unknown): SessionRecord | undefined {
  const record = valueAt(stored, 'format') === 1 ? fromFormat1(stored) : stored

  return isRecord(record) ? (record as SessionRecord) : undefined
}
