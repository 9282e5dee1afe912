import { isStronger, type ModelName, shortNameOf, strengthOf, stronger, weaker } from '../core/models'
import type { Route } from '../core/routes'
import { EFFORTS, type Effort, effortRank, highestOf, isAbove, rankOf, type Tier } from '../core/tiers'
import { type Obstacle, obstacleTo, usableEffort, usableModel } from './account'
import { type Bound, boundsOf, isModelFixed, type Limit, ticketOf } from './bounds'
import type { Latitude, Reason } from './events'
import { cellOf, effortFor, ownTierOf, type Policy } from './policy'
import { followsTable, heldModelOf, type RoutingState } from './state'

/** A route, with what decided it. */
export type Resolution = Route & {
  /** The bound that moved the tier. */
  tierBound?: Reason
  /** The bound that had the last word on any part of the route. */
  bound?: Reason
  /** Why the model is not the one that was held, where no bound says. */
  move?: Reason
  obstacle?: Obstacle
}

/** A route before the bounds have had their say. */
type Wish = { model: ModelName; effort: (model: ModelName) => Effort | undefined; move?: Reason }

type Clamped<Value> = { value: Value; reason?: Reason }

/** Applies the bounds weakest first, so that the strongest has the last word. */
function clamp<Value>(
  wished: Value,
  bounds: readonly Bound[],
  rank: (value: Value) => number,
  valuesIn: (limit: Limit) => (Value | undefined)[],
): Clamped<Value> {
  return bounds.reduceRight<Clamped<Value>>(
    (held, { least, most, reason }) => {
      let { value } = held
      for (const floor of least ? valuesIn(least) : []) if (floor && rank(floor) > rank(value)) value = floor
      for (const top of most ? valuesIn(most) : []) if (top && rank(top) < rank(value)) value = top

      return value === held.value ? held : { value, reason: reason ?? held.reason }
    },
    { value: wished },
  )
}

/** A session with no tier of its own gets one only from a bound that lifts it, or from a ticket. */
function tierWithin(state: RoutingState, policy: Policy, bounds: readonly Bound[]): Clamped<Tier | undefined> {
  if (state.session.isManual) return { value: undefined }
  const decided = highestOf([state.session.tier, state.turn.marker?.tier])
  const start = decided ?? ownTierOf(policy)
  const tier = clamp(start, bounds, rankOf, limit => [limit.tier])

  return decided || isAbove(tier.value, start) || ticketOf(state) ? tier : { value: undefined }
}

/** The tier that a step runs at, or undefined while the session is on its own. */
export const tierInEffect = (state: RoutingState, policy: Policy): Tier | undefined =>
  tierWithin(state, policy, boundsOf(state, policy)).value

/** Table A's model where the cache allows a move, and otherwise the one that is held. */
function modelFor(tier: Tier, state: RoutingState, policy: Policy, { isAfresh, isUpward }: Latitude): ModelName {
  const { tables, situation } = policy
  const [held, named] = [heldModelOf(state, policy), tables.models[tier]]
  const isLaunched = state.session.launch !== undefined && policy.options.switchModelWhenWorthIt
  const isLaunchedAbove = isLaunched && isStronger(named, situation.ownModel)
  const moveTo = (model: ModelName): ModelName => (isUpward ? stronger(held, model) : model)
  if (followsTable(state, policy)) return moveTo(named)
  if (isAfresh) return moveTo(isLaunchedAbove ? named : weaker(named, situation.ownModel))

  return isLaunchedAbove || cellOf(held, tier, policy) === null ? stronger(held, named) : held
}

/** For work that is or may be deep, only the own model at its own effort, or more, is good enough. */
function wishFor(tier: Tier, state: RoutingState, policy: Policy, latitude: Latitude): Wish {
  const { ownModel, ownEffort } = policy.situation
  const isDeep = isAbove(tier, 'standard')
  const needsOwn = state.task.needsOwn === true && !state.turn.marker
  const model = modelFor(tier, state, policy, latitude)
  const isLifted = (needsOwn || (isDeep && policy.options.switchModelWhenWorthIt)) && isStronger(ownModel, model)

  return {
    model: isLifted ? ownModel : model,
    move: isLifted ? 'may be deep' : latitude.isAfresh ? 'cold cache' : undefined,
    effort: chosen => {
      const effort = effortFor(chosen, tier, policy)

      return effort && (isDeep || needsOwn) ? EFFORTS.findLast(each => each === effort || each === ownEffort) : effort
    },
  }
}

/** The wish as the bounds and the account allow it. */
function fitted(wish: Wish, bounds: readonly Bound[], policy: Policy): Omit<Resolution, 'tier'> {
  const { situation } = policy
  const isLeft = (part: Bound['leaves']): boolean => bounds.some(({ leaves }) => leaves === part)
  const allowed: Clamped<ModelName> = isLeft('model')
    ? { value: situation.ownModel }
    : clamp(wish.model, bounds, strengthOf, limit => [limit.model])
  const { model, obstacle } = usableModel(allowed.value, situation)
  const wished = isLeft('effort') ? undefined : wish.effort(model)
  const effortsIn = ({ effort, effortOf }: Limit): (Effort | undefined)[] => [
    effort,
    effortOf && effortFor(model, effortOf, policy),
  ]
  const effort = wished && clamp(wished, bounds, effortRank, effortsIn)

  return {
    model: model === situation.ownModel ? undefined : model,
    effort: effort && usableEffort(model, effort.value, situation),
    bound: allowed.reason ?? effort?.reason,
    move: wish.move,
    obstacle,
  }
}

/** The third stage: the route for the next request. */
export function resolve(state: RoutingState, policy: Policy, latitude: Latitude = { isUpward: true }): Resolution {
  const bounds = boundsOf(state, policy)
  const { value: tier, reason: tierBound } = tierWithin(state, policy, bounds)
  const standsAside = bounds.find(({ leaves }) => leaves === 'both')
  if (standsAside) return { tier, tierBound, bound: standsAside.reason ?? tierBound }
  if (!tier) return {}
  const route = fitted(wishFor(tier, state, policy, latitude), bounds, policy)

  return { ...route, tier, tierBound, bound: tierBound ?? route.bound }
}

/** The model that the tables or a ticket want, when it is above both the session's own and the one in use. */
export function wantedAbove(state: RoutingState, policy: Policy, { tier, model }: Route): ModelName | undefined {
  const { ownModel } = policy.situation
  const wanted = ticketOf(state)?.model ?? (tier && policy.tables.models[tier])

  return wanted && isStronger(wanted, stronger(ownModel, model ?? ownModel)) ? wanted : undefined
}

/** A model above the session's own that the user may accept with one click. */
export function offerOf(state: RoutingState, policy: Policy): ModelName | undefined {
  const { options, situation } = policy
  const route = resolve(state, policy)
  const wanted = wantedAbove(state, policy, route)
  const isOffering = options.switchModelWhenWorthIt && situation.isAttended && !situation.isNearLimit
  const isUsersChoice = state.turn.marker || state.turn.untouched || route.bound === 'manual change'
  if (!wanted || !isOffering || isUsersChoice || isModelFixed(policy)) return undefined

  return state.session.declined.includes(shortNameOf(wanted)) || obstacleTo(wanted, situation) ? undefined : wanted
}
