import { shortNameOf } from '../core/models'
import { isAbove, TIERS, type Tier } from '../core/tiers'
import { priceOf } from '../costs/tokens'
import { coldPrompt } from '../costs/twin'
import { dollars } from '../costs/wording'
import { floorOf, lowestOf, tierInEffect, withoutProject } from '../routing/bounds'
import { decide } from '../routing/decide'
import { offerOf } from '../routing/model-rules'
import type { Policy } from '../routing/policy'
import { idOf } from '../routing/reach'
import type { RoutingState } from '../routing/state'

export const CHOICES = ['manual', ...TIERS] as const
export type Choice = (typeof CHOICES)[number]
export type ChoiceState = { choice: Choice; isCurrent: boolean; isOpen: boolean }

/** The tier picker, left to right. */
export function choicesOf(state: RoutingState, policy: Policy): ChoiceState[] {
  const current = state.isManual ? 'manual' : tierInEffect(state, policy)
  // A repository's floor gives way to a pick.
  const lowest = lowestOf(state, withoutProject(policy))

  return CHOICES.map(choice => ({
    choice,
    isCurrent: choice === current,
    isOpen: choice === 'manual' || choice === current || !isAbove(lowest, choice),
  }))
}

/** The floor in effect, and those that would take hold: a picker goes on showing a choice that did not. */
export function floorsOf(state: RoutingState, policy: Policy): { current: Tier; open: Tier[] } {
  const current = floorOf(state, policy)
  const holds = (tier: Tier): boolean => floorOf(decide(state, { kind: 'floor', tier }, policy).state, policy) === tier

  return { current, open: TIERS.filter(tier => tier === current || holds(tier)) }
}

/** The model on offer, and what writing the conversation into its cache costs, where that is known. */
export function pricedOffer(state: RoutingState, policy: Policy): { model: string; price?: string } | undefined {
  const model = offerOf(state, policy)
  if (!model) return undefined
  const size = policy.situation.contextTokens ?? 0
  const cold = coldPrompt(size, state.cacheTtlMs)
  const price = size && state.hasSent ? priceOf(idOf(model, policy.situation), cold) : undefined

  return { model: shortNameOf(model), price: price === undefined ? undefined : dollars(price) }
}
