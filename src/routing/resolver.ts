import { isStronger, type ModelName, shortNameOf, strengthOf, stronger } from '../core/models'
import type { Route } from '../core/routes'
import { type Effort, effortRank, isAbove, rankOf, type Tier } from '../core/tiers'
import { certainOf, chanceOfDeep, type Odds } from '../core/verdict'
import { priceOfTurn, workloadOf } from '../costs/forecast'
import { idOf, type Obstacle, obstacleTo, usableEffort, usableModel } from './account'
import { type Bound, boundsOf, isModelFixed, type Limit, namedModelOf, ticketOf } from './bounds'
import { restingTierOf, toleranceOf } from './dial'
import type { Latitude, Reason } from './events'
import { effortFor, ownTierOf, type Policy } from './policy'
import type { RoutingState } from './state'
import { type Wish, wishesFor } from './wishes'

/** A route, with what decided it. */
export type Resolution = Route & {
  /** The bound that moved the tier. */
  tierBound?: Reason
  /** The bound that had the last word on any part of the route. */
  bound?: Reason
  /** Why this route of those that the bounds allow. */
  choice?: Reason
  obstacle?: Obstacle
  gain?: number
}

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

      // A bound that names one value decides it, even where nothing had to move.
      const isExact = least !== undefined && least === most && valuesIn(least).some(Boolean)

      return value === held.value && !isExact ? held : { value, reason: reason ?? held.reason }
    },
    { value: wished },
  )
}

/** A session with no tier of its own gets one only from a bound that lifts it, or from a ticket. */
function tierWithin(state: RoutingState, policy: Policy, bounds: readonly Bound[]): Clamped<Tier | undefined> {
  if (state.session.isManual) return { value: undefined }
  const decided = restingTierOf(state, policy)
  const start = decided ?? ownTierOf(policy)
  const tier = clamp(start, bounds, rankOf, limit => [limit.tier])
  const isBounded = isAbove(tier.value, start) || ticketOf(state) || namedModelOf(state)

  return decided || state.session.tier || isBounded ? tier : { value: undefined }
}

/** The tier that a step runs at, or undefined while the session is on its own. */
export const tierInEffect = (state: RoutingState, policy: Policy): Tier | undefined =>
  tierWithin(state, policy, boundsOf(state, policy)).value

/** The wish as the bounds and the account allow it. */
function fitted(wish: Wish, bounds: readonly Bound[], policy: Policy): Resolution {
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
    choice: wish.reason,
    obstacle,
  }
}

/** About what Claude Code's own instructions and tools come to, for when no response has told the size. */
const LEAST_OPENING_TOKENS = 20_000

/** The expected cost in dollars of a turn with these odds, on a route. */
export function priceOfRoute({ model, effort }: Route, odds: Odds, { situation }: Policy): number {
  const { ownModel, ownEffort, caches, contextTokens = 0, now, isOneTurn } = situation
  const size = Math.max(contextTokens, LEAST_OPENING_TOKENS)
  const home = isOneTurn ? undefined : { model: ownModel, effort: ownEffort }
  const sent = { model: idOf(model ?? ownModel, situation), effort: effort ?? ownEffort }

  return priceOfTurn(sent, workloadOf(odds), { caches, size, now, home })
}

/** Of equals, the first. */
function cheapestOf(routes: readonly Resolution[], tier: Tier, state: RoutingState, policy: Policy): Resolution {
  const { ownModel } = policy.situation
  const odds = state.turn.odds ?? certainOf(tier).tiers
  const risk = tier === 'standard' ? chanceOfDeep(odds) * (toleranceOf(state, policy)?.mishap ?? 0) : 0
  const priced = routes
    .map(route => {
      const isWeaker = isStronger(ownModel, route.model ?? ownModel)
      const price = priceOfRoute(route, odds, policy)

      return { route, isWeaker, price, rank: isWeaker ? price + risk : price }
    })
    .sort((one, other) => one.rank - other.rank)
  const [staying, moving] = [false, true].map(isWeaker => priced.find(each => each.isWeaker === isWeaker))
  const choice =
    priced[0]?.route.choice ?? (priced[0]?.isWeaker ? 'cheaper model' : moving ? 'cheaper to stay' : 'easy work')
  const obstacle = routes.find(route => route.obstacle)?.obstacle

  return { ...priced[0]?.route, choice, obstacle, gain: staying && moving && staying.price - moving.price }
}

/** The third stage: the route for the next request. */
export function resolve(state: RoutingState, policy: Policy, latitude: Latitude = { isUpward: true }): Resolution {
  const bounds = boundsOf(state, policy)
  const { value: tier, reason: tierBound } = tierWithin(state, policy, bounds)
  const standsAside = bounds.find(({ leaves }) => leaves === 'both')
  if (standsAside) return { tier, tierBound, bound: standsAside.reason ?? tierBound }
  if (!tier) return {}
  const routes = wishesFor({ tier, tierBound }, state, policy, latitude).map(wish => fitted(wish, bounds, policy))
  const route = routes.length > 1 ? cheapestOf(routes, tier, state, policy) : (routes[0] ?? {})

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
  const { situation } = policy
  const route = resolve(state, policy)
  const wanted = wantedAbove(state, policy, route)
  const isOffering = situation.isAttended && !situation.isNearLimit
  const isUsersChoice =
    state.turn.marker || namedModelOf(state) || state.turn.untouched || route.bound === 'manual change'
  if (!wanted || !isOffering || isUsersChoice || isModelFixed(policy)) return undefined

  return state.session.declined.includes(shortNameOf(wanted)) || obstacleTo(wanted, situation) ? undefined : wanted
}
