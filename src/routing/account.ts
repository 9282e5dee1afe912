// A conversation needs room to grow, and Claude Code compacts by its own model's window, not the routed one's.

import { FAMILIES, familyOf, isSameFamily, type ModelName, shortNameOf, strengthOf, traitsOf } from '../core/models'
import { pairOf, type Sent } from '../core/routes'
import { type Effort, effortRank, lowestEffort, oneOf } from '../core/tiers'
import { MINUTE_MS } from '../core/time'
import { effortCapOn, type HostLimits, isAllowed, pinnedFor } from '../host/limits'
import { type Aliases, inPlaceOfOwnEffort, type StandingEfforts } from '../host/settings'
import type { LimitNotes } from '../host/usage-limit'
import type { Situation } from './policy'

const USABLE_SHARE_OF_WINDOW = 0.8
const BUSY_PAUSE_MS = 5 * MINUTE_MS

/** Routes that failed, as `model` or `model/effort`, each with when it may be tried again (null: never). */
export type Blocked = Record<string, number | null>

/** What the account can use. */
export type Account = {
  limits?: HostLimits
  aliases?: Aliases
  standingEfforts?: StandingEfforts
  blocked?: Blocked
  limitNotes?: LimitNotes
}

/** Why the session is not on what the tables say. */
export type Obstacle =
  'context too large' | 'model not allowed' | 'needs auto mode' | 'model failed' | 'model spent' | 'near usage limit'

/** The id behind an alias, where that is not the newest model. */
export function idOf(model: ModelName, { aliases, limits }: Account): ModelName {
  const alias = oneOf(FAMILIES, model)

  return (alias && (pinnedFor(limits, alias) ?? aliases?.[alias])) ?? model
}

/** What a request has to name to get a model. The host's limits go by this, and not by the id in a response. */
const requestNameOf = (model: ModelName, { limits }: Account): ModelName => pinnedFor(limits, model) ?? model

export const takesEffort = (model: ModelName, account: Account): boolean =>
  traitsOf(idOf(model, account)).efforts.length > 0

/** Within its own family the session keeps its exact id. An id that names no family is only ever itself. */
export function isOwnModel(model: ModelName, { ownModel }: Pick<Situation, 'ownModel'>): boolean {
  return familyOf(model) ? strengthOf(model) === strengthOf(ownModel) : model === ownModel
}

export function isBlocked({ blocked }: Account, route: string, now: number): boolean {
  const until = blocked?.[route]

  return until === null || (typeof until === 'number' && until > now)
}

export const isSpent = ({ limitNotes }: Account, model: ModelName, now: number): boolean =>
  (limitNotes?.spent[shortNameOf(model)] ?? 0) > now

/** Blames the model if `failed` had another than `own`, and else the effort. A busy model says nothing of an effort. */
export function withFailure(blocked: Blocked, failed: Sent, own: Sent, isBusy: boolean, now: number): Blocked {
  if (isSameFamily(failed.model, own.model)) return isBusy ? blocked : { ...blocked, [pairOf(failed)]: null }

  return { ...blocked, [shortNameOf(failed.model)]: isBusy ? now + BUSY_PAUSE_MS : null }
}

/** What keeps the session off a model other than its own. */
export function obstacleTo(model: ModelName, situation: Situation): Obstacle | undefined {
  const { ownModel, contextTokens = 0, mode, limits, now } = situation
  const { window, hasAutoMode } = traitsOf(idOf(model, situation))
  if (isSpent(situation, model, now)) return 'model spent'
  if (isBlocked(situation, shortNameOf(model), now)) return 'model failed'
  if (!isAllowed(limits, requestNameOf(model, situation))) return 'model not allowed'
  if (window < traitsOf(ownModel).window && contextTokens > window * USABLE_SHARE_OF_WINDOW) return 'context too large'

  return mode === 'auto' && !hasAutoMode ? 'needs auto mode' : undefined
}

/** `wanted` if it can be used, else the nearest usable model between it and the session's own, which always can. */
export function usableModel(wanted: ModelName, situation: Situation): { model: ModelName; obstacle?: Obstacle } {
  const { ownModel } = situation
  if (isOwnModel(wanted, situation)) return { model: ownModel }
  const obstacle = obstacleTo(wanted, situation)
  if (!obstacle) return { model: requestNameOf(wanted, situation) }
  const towardOwn = Math.sign(strengthOf(ownModel) - strengthOf(wanted))

  return { model: usableModel(FAMILIES[strengthOf(wanted) + towardOwn] ?? ownModel, situation).model, obstacle }
}

/** The effort that will really be sent: `wanted`, lowered to the host's cap, then moved toward the own past any refused. */
export function usableEffort(model: ModelName, wanted: Effort, situation: Situation): Effort | undefined {
  const id = idOf(model, situation)
  const caps = [id, requestNameOf(model, situation)].map(name => effortCapOn(situation.limits, name))
  const most = effortRank(lowestEffort([wanted, ...caps]) ?? wanted)
  const { efforts } = traitsOf(id)
  const working = efforts.filter(effort => !isBlocked(situation, pairOf({ model, effort }), situation.now))
  const capped = efforts.findLast(effort => effortRank(effort) <= most)
  if (!capped) return undefined
  const isCarriedOver = capped === situation.ownEffort && !isOwnModel(model, situation)
  const asked = isCarriedOver
    ? inPlaceOfOwnEffort(situation, { model: situation.ownModel, effort: capped }, id)
    : capped
  if (working.includes(asked)) return asked

  return most > effortRank(situation.ownEffort ?? 'medium')
    ? working.findLast(effort => effortRank(effort) < most)
    : working.find(effort => effortRank(effort) > most)
}
