import { atLeast, atMost, type Effort, isAbove, rankOf, stepFrom, TIERS, type Tier } from '../core/tiers'
import { chanceAtLeast, chanceAtMost, isFollowUp, meets, thresholdsFor, topTier, type Verdict } from '../core/verdict'
import { isEffortCostly, isWarm } from '../costs/cache'
import { idOf } from './account'
import { ceilingOf, floorOf, standingFloorOf } from './bounds'
import { toleranceOf } from './dial'
import type { Reason, Ruling } from './events'
import { cellOf, ownTierOf, type Policy } from './policy'
import { tierInEffect } from './resolver'
import { type Changes, changed, heldModelOf, type RoutingState } from './state'

/** With the model held, trivial would only repeat quick's effort. */
export function lowestOpenTier(state: RoutingState, policy: Policy): Tier {
  const isModelHeld = !toleranceOf(state, policy) && !policy.options.switchModelMidSession

  return state.session.hasSent && isModelHeld ? 'quick' : 'trivial'
}

/** The lowest tier that the session can move to now. */
export const lowestOf = (state: RoutingState, policy: Policy): Tier =>
  atLeast(floorOf(state, policy), lowestOpenTier(state, policy))

/** The bounds leave one tier, so no verdict could move it. */
export const isPinned = (state: RoutingState, policy: Policy): boolean =>
  !state.session.pick && standingFloorOf(state, policy) === ceilingOf(state, policy)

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

/** Moves the tier, which ends a pick. A rise past the user's own values ends those, but does not go under them. */
export function movedTo(state: RoutingState, tier: Tier): RoutingState {
  const upTo = state.task.choice?.upTo
  const isPastChoice = upTo !== undefined && isAbove(tier, upTo)

  return changed(state, {
    session: { tier, streak: 0, pick: undefined },
    task: isPastChoice ? { choice: undefined, needsOwn: true } : {},
  })
}

/** Sets the first tier, with the automatic floor one step under it unless a person has set one. */
export function startedAt(state: RoutingState, tier: Tier): RoutingState {
  return changed(state, { session: { tier }, task: { floor: state.session.floor ? undefined : stepFrom(tier, -1) } })
}

export const withoutStreak = (state: RoutingState): RoutingState => changed(state, { session: { streak: 0 } })

export function firstRuling(state: RoutingState, verdict: Verdict, policy: Policy, mayLower: boolean): Ruling {
  const ceiling = ceilingOf(state, policy)
  const fresh = freshTier(verdict, policy, ceiling)
  const isCovering = fresh !== undefined && isAbove('deep', fresh) && fresh === freshTier(verdict, policy)
  const confidence = isCovering ? chanceAtMost(verdict, fresh) : chanceAtLeast(verdict, fresh ?? 'deep')
  if (!fresh) return { state, reason: 'low confidence', confidence }
  if (!mayLower && !isAbove(fresh, ownTierOf(policy))) return { state, reason: 'follow-up', confidence }
  const tier = atMost(atLeast(fresh, lowestOf(state, policy)), ceiling)

  return { state: startedAt(state, tier), reason: state.session.hasSent ? 'first decision' : 'first turn', confidence }
}

/** Undefined when the verdict does not ask for more than `current`. */
export function raising(state: RoutingState, current: Tier, verdict: Verdict, policy: Policy): Ruling | undefined {
  const wanted = highestSure(verdict, policy)
  if (!isAbove(wanted, current)) return undefined
  const tier = atMost(wanted, ceilingOf(state, policy))
  const confidence = chanceAtLeast(verdict, wanted)

  return isAbove(tier, current)
    ? { state: movedTo(state, tier), reason: 'harder step', confidence }
    : { state: withoutStreak(state), reason: 'at ceiling', confidence }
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
  if (guess === current) return { state: withoutStreak(state), reason: 'same tier', confidence: verdict.tiers[current] }
  const confidence = isAbove(guess, current) ? chanceAtLeast(verdict, guess) : 1 - chanceAtLeast(verdict, current)

  return { state: withoutStreak(state), reason: 'low confidence', confidence }
}

function wouldLoseCache(state: RoutingState, policy: Policy): boolean {
  const { options, situation } = policy
  const model = idOf(heldModelOf(state, policy), situation)
  const { caches, now } = situation

  return !options.switchModelMidSession && isWarm(caches, model, now) && isEffortCostly(caches, model)
}

export function lowering(state: RoutingState, current: Tier, verdict: Verdict, policy: Policy): Ruling {
  const { instantSwitchConfidence, minDowngradeConfidence, downgradeStreak } = policy.options
  const confidence = 1 - chanceAtLeast(verdict, current)
  const isSureOf = (tier: Tier): boolean => meets(chanceAtMost(verdict, tier), instantSwitchConfidence)
  const instant = instantSwitchConfidence > 0 ? TIERS.slice(0, rankOf(current)).find(isSureOf) : undefined
  const isEasier = current !== 'trivial' && meets(confidence, minDowngradeConfidence)
  if (!instant && !isEasier) return holding(state, current, verdict)
  if (isFollowUp(verdict)) return { state, reason: 'follow-up', confidence }

  const lowest = lowestOf(state, policy)
  if (!isAbove(current, lowest)) return { state: withoutStreak(state), reason: 'at floor', confidence }
  if (wouldLoseCache(state, policy)) return { state, reason: 'keeping the cache', confidence }
  if (instant) {
    const moved = movedTo(state, atLeast(instant, lowest))

    return { state: moved, reason: 'instant switch', confidence: chanceAtMost(verdict, instant) }
  }
  const streak = state.session.streak + 1

  return streak >= downgradeStreak
    ? { state: movedTo(state, stepFrom(current, -1)), reason: 'easier step', confidence }
    : { state: changed(state, { session: { streak } }), reason: `easier step ${streak}/${downgradeStreak}`, confidence }
}

/** Lends a stuck session one step. Max costs several times more than deep, so that step takes a second signal. */
export function lend(before: RoutingState, policy: Policy): Ruling {
  const state = withoutStreak(before)
  const { stuck } = state.task
  const current = tierInEffect(state, policy) ?? ownTierOf(policy)
  const ruled = (reason: Reason, changes: Changes = {}): Ruling => ({
    state: changed(state, changes),
    reason,
    isFirm: true,
  })
  if (current === 'max') return ruled('stuck at max')
  if (!isAbove(ceilingOf(state, policy), current)) return ruled('at ceiling')
  if (current === 'deep' && !stuck?.isAtDeep)
    return ruled('stuck step 1/2', { task: { stuck: { ...stuck, isAtDeep: true } } })

  // Where quick only repeats trivial's effort, a step to it would be no help.
  const effortAt = (tier: Tier): Effort | null => cellOf(heldModelOf(state, policy), tier, policy)
  const isIdleStep = current === 'trivial' && effortAt('trivial') !== null && effortAt('trivial') === effortAt('quick')
  // A priced turn that is stuck goes straight back to the own model and effort, which standard's loan stands for.
  const loan = atLeast(
    stepFrom(current, isIdleStep ? 2 : 1),
    toleranceOf(state, policy) && atMost('standard', ceilingOf(state, policy)),
  )

  return ruled(
    'stuck',
    state.turn.marker ? { turn: { marker: { tier: loan, isLoan: true } } } : { task: { stuck: { ...stuck, loan } } },
  )
}
