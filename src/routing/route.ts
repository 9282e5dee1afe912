import { shortNameOf, traitsOf } from '../core/models'
import type { Route } from '../core/routes'
import { effortRowOf } from '../core/tables'
import { EFFORTS, type Effort, effortRank, rankOf, TIERS, type Tier } from '../core/tiers'
import { ceilingOf, isOnOwnValues, requirementOf, ticketFloorOf, tierInEffect, userCeilingOf } from './bounds'
import type { Policy } from './policy'
import { idOf, isBlocked, takesEffort } from './reach'
import type { RoutingState } from './state'

/** Table B's cell for a model (absent: the session's own), or null where the model has no effort for the tier. */
export function cellOf(model: string | undefined, tier: Tier, { tables, situation }: Policy): Effort | null {
  return takesEffort(model, situation) ? effortRowOf(tables, model ?? situation.ownModel)[tier] : null
}

/** A model kept on for a tier that is beyond it does the most that it can. */
function tableEffort(model: string | undefined, tier: Tier, policy: Policy): Effort | undefined {
  const isItsTier = shortNameOf(policy.tables.models[tier]) === shortNameOf(model ?? policy.situation.ownModel)
  const tiers = isItsTier ? [tier] : TIERS.slice(0, rankOf(tier) + 1)

  return tiers.map(each => cellOf(model, each, policy)).findLast(effort => effort !== null) ?? undefined
}

/** A ticket's effort, held between the floors and the ceilings. */
function ticketEffort(state: RoutingState, policy: Policy): Effort | undefined {
  const { effort } = requirementOf(state)
  if (!effort) return undefined
  const ceiling = ceilingOf(state, policy)
  const least = tableEffort(state.model, ticketFloorOf(state, policy), policy) ?? effort
  const most = (ceiling !== 'max' && tableEffort(state.model, ceiling, policy)) || 'max'

  return EFFORTS[Math.min(Math.max(effortRank(effort), effortRank(least)), effortRank(most))]
}

function wantedEffort(state: RoutingState, tier: Tier | undefined, policy: Policy): Effort | undefined {
  const { ownEffort } = policy.situation
  const ticket = ticketEffort(state, policy)
  const effort = ticket ?? (tier && tableEffort(state.model, tier, policy))
  const isRaisedFromOwn = state.isAtLeastOwnEffort || state.ownValues !== undefined || state.tier === undefined
  const keepsOwn = isRaisedFromOwn && !ticket && !state.marker && state.model === undefined

  return keepsOwn && effort && ownEffort && effortRank(ownEffort) > effortRank(effort) ? ownEffort : effort
}

/** Lowers an effort to the nearest that the model takes and the limits allow, so that what is shown is what is sent. */
function sendable(effort: Effort, state: RoutingState, policy: Policy): Effort | undefined {
  const { situation } = policy
  const isAutomatic = !state.pick && !state.marker
  const ceiling = userCeilingOf(state, policy)
  const caps = [
    effort,
    situation.maxEffort,
    situation.isNearLimit && isAutomatic && state.model === undefined ? (situation.ownEffort ?? 'medium') : undefined,
    isAutomatic && ceiling !== 'max' ? tableEffort(state.model, ceiling, policy) : undefined,
  ]
  const name = shortNameOf(state.model ?? situation.ownModel)
  const taken = traitsOf(idOf(state.model, situation)).efforts
  const allowed = taken.findLast(level => caps.every(cap => !cap || effortRank(level) <= effortRank(cap)))

  return allowed && isBlocked(state, `${name}/${allowed}`, situation.now) ? undefined : allowed
}

/** What the next step runs on. */
export function routeOf(state: RoutingState, policy: Policy): Route {
  const tier = tierInEffect(state, policy)
  if (state.isManual || isOnOwnValues(state, policy)) return { tier }
  const effort = wantedEffort(state, tier, policy)

  return { tier, model: state.model, effort: effort && sendable(effort, state, policy) }
}
