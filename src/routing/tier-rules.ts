import { atLeast, atMost, isAbove, stepFrom, TIERS, type Tier } from '../core/tiers'
import { chanceAtLeast, chanceAtMost, isFollowUp, meets, thresholdsFor, topTier, type Verdict } from '../core/verdict'
import { ceilingOf, floorOf, lowestOf, ownTierOf, withoutProject } from './bounds'
import type { Reason } from './events'
import type { Policy } from './policy'
import { idOf } from './reach'
import type { RoutingState } from './state'
import { isEffortChangeCostly } from './warmth'

export type Ruling = { state: RoutingState; reason: Reason; confidence?: number }

function lowestCovering(verdict: Verdict, share: number): Tier {
  return TIERS.find(tier => meets(chanceAtMost(verdict, tier), share)) ?? 'max'
}

function highestSure(verdict: Verdict, { options }: Policy): Tier {
  return TIERS.findLast(tier => meets(chanceAtLeast(verdict, tier), options.minUpgradeConfidence)) ?? 'trivial'
}

/** The tier for a fresh start, or undefined where it would be deep only through doubt. */
export function freshTier(verdict: Verdict, policy: Policy, ceiling: Tier = 'max'): Tier | undefined {
  const { cover } = thresholdsFor(verdict)
  const isCovered = (tier: Tier): boolean => meets(chanceAtMost(verdict, tier), cover[tier])
  const lowest = TIERS.find(tier => isCovered(tier) && (isAbove(tier, 'standard') || isCovered('standard')))
  const covering = atMost(lowest ?? 'max', ceiling)
  if (isAbove('deep', covering)) return covering
  const sure = atMost(highestSure(verdict, policy), covering)

  return isAbove('deep', sure) ? undefined : sure
}

/** Moves the base tier, which ends a pick and the user's own values. A rise never lowers the effort they had set. */
export function movedTo(state: RoutingState, tier: Tier): RoutingState {
  const isRise = state.tier !== undefined && isAbove(tier, state.tier)
  const isAtLeastOwnEffort = isRise && (state.isAtLeastOwnEffort || state.ownValues !== undefined)

  return { ...state, tier, streak: 0, pick: undefined, ownValues: undefined, isAtLeastOwnEffort }
}

/** Sets the first tier, with the automatic floor one step under it. */
export function startedAt(state: RoutingState, tier: Tier): RoutingState {
  return { ...state, tier, floor: state.floor ?? { tier: stepFrom(tier, -1), setBy: 'judge' } }
}

export function firstRuling(state: RoutingState, verdict: Verdict, policy: Policy, mayLower: boolean): Ruling {
  const ceiling = ceilingOf(state, policy)
  const fresh = freshTier(verdict, policy, ceiling)
  const isCovering = fresh !== undefined && isAbove('deep', fresh) && fresh === freshTier(verdict, policy)
  const confidence = isCovering ? chanceAtMost(verdict, fresh) : chanceAtLeast(verdict, fresh ?? 'deep')
  if (!fresh) return { state, reason: 'low confidence', confidence }
  if (!mayLower && !isAbove(fresh, ownTierOf(policy))) return { state, reason: 'follow-up', confidence }
  // A repository's floor stays out of the base tier, where it could buy a model above the session's own.
  const tier = atMost(atLeast(fresh, lowestOf(state, withoutProject(policy))), ceiling)

  return { state: startedAt(state, tier), reason: state.hasSent ? 'first decision' : 'first turn', confidence }
}

/** Undefined when the verdict does not ask for more than `current`. */
export function raising(state: RoutingState, current: Tier, verdict: Verdict, policy: Policy): Ruling | undefined {
  const wanted = highestSure(verdict, policy)
  if (!isAbove(wanted, current)) return undefined
  const tier = atMost(wanted, ceilingOf(state, policy))
  const confidence = chanceAtLeast(verdict, wanted)

  return isAbove(tier, current)
    ? { state: movedTo(state, tier), reason: 'harder step', confidence }
    : { state: { ...state, streak: 0 }, reason: 'at ceiling', confidence }
}

/** On a cold cache nothing is lost by moving, so the tier falls at once to what a fresh start would get. */
export function coldDrop(state: RoutingState, current: Tier, verdict: Verdict, policy: Policy): Ruling | undefined {
  const fresh = freshTier(verdict, policy)
  const tier = fresh && atLeast(fresh, lowestOf(state, policy))
  if (!tier || !isAbove(current, tier)) return undefined

  return { state: movedTo(state, tier), reason: 'cold cache', confidence: chanceAtMost(verdict, tier) }
}

function holding(state: RoutingState, current: Tier, verdict: Verdict): Ruling {
  const guess = topTier(verdict.tiers)
  const held = { ...state, streak: 0 }
  if (guess === current) return { state: held, reason: 'same tier', confidence: verdict.tiers[current] }
  const confidence = isAbove(guess, current) ? chanceAtLeast(verdict, guess) : 1 - chanceAtLeast(verdict, current)

  return { state: held, reason: 'low confidence', confidence }
}

export function lowering(state: RoutingState, current: Tier, verdict: Verdict, policy: Policy): Ruling {
  const { options, situation } = policy
  const confidence = 1 - chanceAtLeast(verdict, current)
  const instant =
    options.instantSwitchConfidence > 0 ? lowestCovering(verdict, options.instantSwitchConfidence) : current
  const isInstant = isAbove(current, instant)
  const isEasier = current !== 'trivial' && meets(confidence, options.minDowngradeConfidence)
  if (!isInstant && !isEasier) return holding(state, current, verdict)
  if (isFollowUp(verdict)) return { state, reason: 'follow-up', confidence }

  const lowest = lowestOf(state, policy)
  if (!isAbove(current, lowest)) return { state: { ...state, streak: 0 }, reason: 'at floor', confidence }
  if (!options.switchModelMidSession && isEffortChangeCostly(state, policy, idOf(state.model, situation))) {
    return { state, reason: 'keeping the cache', confidence }
  }
  if (isInstant) {
    const tier = atLeast(instant, lowest)

    return { state: movedTo(state, tier), reason: 'instant switch', confidence: chanceAtMost(verdict, instant) }
  }
  const streak = state.streak + 1

  return streak >= options.downgradeStreak
    ? { state: movedTo(state, stepFrom(current, -1)), reason: 'easier step', confidence }
    : { state: { ...state, streak }, reason: `easier step ${streak}/${options.downgradeStreak}`, confidence }
}

/** The bounds leave one tier, so no verdict could move it. */
export function isPinned(state: RoutingState, policy: Policy): boolean {
  return !state.pick && floorOf(state, policy) === ceilingOf(state, policy)
}
