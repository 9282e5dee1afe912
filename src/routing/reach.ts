import { FAMILIES, familyOf, shortNameOf, strengthOf, traitsOf } from '../core/models'
import { oneOf } from '../core/tiers'
import type { Obstacle } from './events'
import type { Policy, Situation } from './policy'
import type { RoutingState } from './state'

// A conversation needs room to grow, and Claude Code compacts by its own model's window, not the routed one's.
const USABLE_SHARE_OF_WINDOW = 0.8

type Naming = Pick<Situation, 'ownModel' | 'aliases'>

/** The id that `model` stands for; absent, it is the session's own. */
export function idOf(model: string | undefined, situation: Naming): string {
  if (model === undefined) return situation.ownModel
  const alias = oneOf(FAMILIES, model)

  return (alias && situation.aliases?.[alias]) ?? model
}

export const takesEffort = (model: string | undefined, situation: Naming): boolean =>
  traitsOf(idOf(model, situation)).efforts.length > 0

/** Within its own family the session keeps its exact id, so that family is written as "no model". */
export function unlessOwn(model: string, { ownModel }: Situation): string | undefined {
  const isOwn = familyOf(model) ? strengthOf(model) === strengthOf(ownModel) : model === ownModel

  return isOwn ? undefined : model
}

export function isBlocked(state: RoutingState, route: string, now: number): boolean {
  const until = state.blocked[route]

  return until === null || (typeof until === 'number' && until > now)
}

/** What keeps the session off a model other than its own. */
export function obstacleTo(model: string, state: RoutingState, { situation }: Policy): Obstacle | undefined {
  const traits = traitsOf(idOf(model, situation))
  const isSmaller = traits.window < traitsOf(situation.ownModel).window
  if (isBlocked(state, shortNameOf(model), situation.now)) return 'model failed'
  if (situation.allowedModels?.every(allowed => shortNameOf(allowed) !== shortNameOf(model))) return 'model not allowed'
  if (isSmaller && (situation.contextTokens ?? 0) > traits.window * USABLE_SHARE_OF_WINDOW) return 'context too large'
  if (situation.mode === 'auto' && !traits.hasAutoMode) return 'needs auto mode'

  return undefined
}

export type Reached = { model?: string; obstacle?: Obstacle }

/** `wanted` if it can be used, else the nearest usable model between it and the session's own, which always can. */
export function reach(wanted: string, state: RoutingState, policy: Policy): Reached {
  const model = unlessOwn(wanted, policy.situation)
  const obstacle = model === undefined ? undefined : obstacleTo(model, state, policy)
  if (!obstacle) return { model }
  const towardOwn = Math.sign(strengthOf(policy.situation.ownModel) - strengthOf(wanted))
  const next = towardOwn === 0 ? undefined : FAMILIES[strengthOf(wanted) + towardOwn]

  return { model: next && reach(next, state, policy).model, obstacle }
}
