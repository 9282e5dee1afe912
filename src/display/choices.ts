import { shortNameOf } from '../costs/models'
import { NO_TOKENS, priceOf } from '../costs/tokens'
import { dollars } from '../costs/wording'
import { floorOf, lowestOf, tierInEffect, withoutProject } from '../routing/bounds'
import { decide } from '../routing/decide'
import { offerOf } from '../routing/model-rules'
import type { Policy } from '../routing/policy'
import { idOf } from '../routing/reach'
import type { RoutingState } from '../routing/state'
import { isAbove, TIERS, type Tier } from '../routing/tiers'

export type Choice = Tier | 'manual'
export type ChoiceState = { choice: Choice; isCurrent: boolean; isOpen: boolean }

const SHORT_CACHE_MS = 5 * 60_000

/** The tier picker, left to right. */
export function choicesOf(state: RoutingState, policy: Policy): ChoiceState[] {
  const current = state.isManual ? 'manual' : tierInEffect(state, policy)
  // A repository's floor gives way to a pick.
  const lowest = lowestOf(state, withoutProject(policy))

  return (['manual', ...TIERS] as const).map(choice => ({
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
  const size = policy.situation.contextTokens
  const write = state.cacheTtlMs > SHORT_CACHE_MS ? { write1h: size ?? 0 } : { write5m: size ?? 0 }
  const price = size && state.hasSent ? priceOf(idOf(model, policy.situation), { ...NO_TOKENS, ...write }) : undefined

  return { model: shortNameOf(model), price: price === undefined ? undefined : dollars(price) }
}
