import { atLeast, atMost, isAbove, type Tier } from '../core/tiers'
import { isTrivialOff, ownTierOf, tierInEffect, userCeilingOf } from './bounds'
import type { Policy } from './policy'
import type { RoutingState } from './state'
import { repaid } from './stuck-rules'
import { movedTo, startedAt } from './tier-rules'

/** Whatever the user does by hand replaces what was arranged for the turn. */
export function byHand(state: RoutingState): RoutingState {
  return { ...repaid(state), streak: 0, marker: undefined, requirement: undefined, isAtLeastOwnEffort: false }
}

/** The tier that asking for `wanted` gives: with the model held, trivial is open only to a session already on it. */
export function nearestOpen(wanted: Tier, state: RoutingState, policy: Policy): Tier {
  const isOnTrivial = state.tier === 'trivial' && !state.isManual

  return atLeast(wanted, isTrivialOff(state, policy) && !isOnTrivial ? 'quick' : undefined)
}

export function picked(state: RoutingState, wanted: Tier, policy: Policy): RoutingState {
  const tier = nearestOpen(wanted, state, policy)
  const started = state.tier ? { ...state, tier } : startedAt(state, tier)

  return {
    ...byHand(started),
    isManual: false,
    floor: started.floor && { ...started.floor, tier: atMost(started.floor.tier, tier) },
    pick: { isOverPlan: policy.situation.mode === 'plan' },
    ownValues: undefined,
    touched: state.touched ?? 'pick',
  }
}

export function floored(state: RoutingState, wanted: Tier, policy: Policy): RoutingState {
  const tier = atMost(wanted, userCeilingOf(state, policy))
  const floor = { tier, setBy: 'user' } as const
  if (!isAbove(tier, state.tier ?? ownTierOf(policy))) return { ...state, floor }

  // With no tier to move, the user's own values are tied to where they stand, so that the floor rises past them.
  return { ...(state.tier ? movedTo(state, tier) : anchored(state, policy)), floor }
}

/** From here on the user's own values are tied to the tier that they were set at. */
export function anchored(state: RoutingState, policy: Policy): RoutingState {
  if (!state.ownValues || state.ownValues.upTo) return state
  const upTo = tierInEffect({ ...state, marker: undefined }, policy) ?? ownTierOf(policy)

  return { ...state, ownValues: { upTo } }
}
