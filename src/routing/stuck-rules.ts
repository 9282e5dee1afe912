import { isAbove, stepFrom } from '../core/tiers'
import { ceilingOf, ownTierOf, tierInEffect } from './bounds'
import type { Reason } from './events'
import type { Policy } from './policy'
import { cellOf } from './route'
import type { RoutingState } from './state'

/** Lends a stuck session one step. Max costs several times more than deep, so that step takes a second signal. */
export function lend(state: RoutingState, policy: Policy): { state: RoutingState; reason: Reason } {
  const held = { ...state, streak: 0 }
  const current = tierInEffect(state, policy) ?? ownTierOf(policy)
  if (current === 'max') return { state: held, reason: 'stuck at max' }
  if (!isAbove(ceilingOf(state, policy), current)) return { state: held, reason: 'at ceiling' }
  if (current === 'deep' && !state.isStuckAtDeep) {
    return { state: { ...held, isStuckAtDeep: true }, reason: 'stuck step 1/2' }
  }
  // Where quick only repeats trivial's effort, a step to it would be no help.
  const effort = cellOf(state.model, current, policy)
  const isIdleStep = current === 'trivial' && effort !== null && effort === cellOf(state.model, 'quick', policy)
  const loan = stepFrom(current, isIdleStep ? 2 : 1)

  return { state: { ...held, loan, marker: undefined }, reason: 'stuck' }
}

export function repaid(state: RoutingState): RoutingState {
  return { ...state, loan: undefined, isStuckAtDeep: undefined, isFailing: undefined }
}
