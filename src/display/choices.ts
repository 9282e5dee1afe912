import { shortNameOf } from '../core/models'
import { isAbove, TIERS, type Tier } from '../core/tiers'
import { coldPrompt } from '../costs/cache'
import { priceOf } from '../costs/tokens'
import { dollars } from '../costs/wording'
import { idOf } from '../routing/account'
import { standingFloorOf } from '../routing/bounds'
import { previewOf } from '../routing/decide'
import { toleranceOf } from '../routing/dial'
import type { Policy } from '../routing/policy'
import { offerOf, tierInEffect } from '../routing/resolver'
import type { RoutingState } from '../routing/state'
import { lowestOf } from '../routing/tier-machine'

export const CHOICES = ['manual', ...TIERS] as const
export type Choice = (typeof CHOICES)[number]
export type ChoiceState = { choice: Choice; isCurrent: boolean; isOpen: boolean }

/** The tier picker, left to right. Where each turn is priced, it marks the tier that the line shows. */
export function choicesOf(state: RoutingState, policy: Policy, shown?: Tier): ChoiceState[] {
  const isPriced = toleranceOf(state, policy) && !state.session.pick
  const current = state.session.isManual ? 'manual' : isPriced ? shown : tierInEffect(state, policy)
  // A repository's floor gives way to a pick.
  const lowest = lowestOf(state, policy)

  return CHOICES.map(choice => ({
    choice,
    isCurrent: choice === current,
    isOpen: choice === 'manual' || choice === current || !isAbove(lowest, choice),
  }))
}

/** The floor in effect, and those that would take hold: a picker goes on showing a choice that did not. */
export function floorsOf(state: RoutingState, policy: Policy): { current: Tier; open: Tier[] } {
  const current = standingFloorOf(state, policy)
  const holds = (tier: Tier): boolean =>
    standingFloorOf(previewOf(state, { kind: 'floor', tier }, policy), policy) === tier

  return { current, open: TIERS.filter(tier => tier === current || holds(tier)) }
}

/** The model on offer, and what writing the conversation into its cache costs, where that is known. */
export function pricedOffer(state: RoutingState, policy: Policy): { model: string; price?: string } | undefined {
  const model = offerOf(state, policy)
  if (!model) return undefined
  const size = policy.situation.contextTokens ?? 0
  const cold = coldPrompt(size, policy.situation.caches.ttlMs)
  const price = size && state.session.hasSent ? priceOf(idOf(model, policy.situation), cold) : undefined

  return { model: shortNameOf(model), price: price === undefined ? undefined : dollars(price) }
}
