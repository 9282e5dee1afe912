import { TIERS } from '../core/tiers'
import { certainOf, type Odds, type Verdict } from '../core/verdict'
import { combine, isNewTaskInDoubt } from '../judges/combine'
import { decide } from '../routing/decide'
import type { PromptEvent } from '../routing/events'
import type { Policy } from '../routing/policy'
import { wouldEndChoice } from '../routing/prompt-rules'
import { priceOfRoute } from '../routing/resolver'
import type { RoutingState } from '../routing/state'

/** Chosen on the training set, where asking about less saves no more: see docs/savings.md. */
const LEAST_STAKE = 0.2

/** The share of each tier in the training set, for a prompt that the embedded judge cannot read. */
const UNREAD: Odds = { trivial: 0.16, quick: 0.31, standard: 0.37, deep: 0.16, max: 0 }

/** By how many dollars a second opinion is expected to change this turn's price, in either direction. */
function stakeOf(own: Verdict | undefined, state: RoutingState, policy: Policy): number {
  const odds = own?.tiers ?? UNREAD
  const priceAfter = (verdict: PromptEvent['verdict']): number =>
    priceOfRoute(decide(state, { kind: 'prompt', verdict }, policy).route, odds, policy)
  const price = priceAfter(own ?? 'abstained')

  return TIERS.reduce((stake, said) => {
    const heard = own ? combine(own, { ...own, tiers: certainOf(said).tiers }) : certainOf(said)

    return stake + odds[said] * Math.abs(priceAfter(heard) - price)
  }, 0)
}

/** A choice that has outlived its task goes on costing at every later turn, so settling that is always worth the wait. */
export function isWorthOpinion(own: Verdict | undefined, state: RoutingState, policy: Policy): boolean {
  const mayEndChoice = own !== undefined && wouldEndChoice(state) && isNewTaskInDoubt(own)

  return mayEndChoice || stakeOf(own, state, policy) >= LEAST_STAKE
}
