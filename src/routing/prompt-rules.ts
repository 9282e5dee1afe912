import { familyOf } from '../core/models'
import { atLeast, atMost, isAbove } from '../core/tiers'
import { isFollowUp, isNewTask, mayBeDeep, type Verdict } from '../core/verdict'
import { ceilingOf, floorOf, withoutProject } from './bounds'
import type { PromptEvent } from './events'
import { nearestOpen } from './hand-rules'
import { isBelowOwn, isModelFixed, isModelOpen, type ModelHints } from './model-rules'
import type { Policy } from './policy'
import { underPromptRules } from './requirement'
import type { RoutingState } from './state'
import { lend, repaid } from './stuck-rules'
import { coldDrop, firstRuling, freshTier, isPinned, lowering, type Ruling, raising } from './tier-rules'
import { isWarm } from './warmth'

export type PromptRuling = Ruling & { hints?: ModelHints }

/** Which judge a prompt may go to: none when no answer could change anything. */
export function judgeFor(
  state: RoutingState,
  policy: Policy,
  prompt: Pick<PromptEvent, 'isCommand' | 'marker'>,
): 'none' | 'embedded' | 'any' {
  if (state.isManual || prompt.marker || isPinned(state, policy)) return 'none'
  if (!state.hasSent && state.pick) return 'none'
  // A launch's floor outlives the launch. A session opened there by hand may bring harder work than the brief did.
  if (!state.hasSent && state.launch) return state.ownValues ? 'none' : 'embedded'

  return prompt.isCommand ? 'embedded' : 'any'
}

function mayLeaveModel(state: RoutingState, policy: Policy): boolean {
  return state.hasSent && policy.options.switchModelWhenWorthIt && !state.touched && !isWarm(state, policy)
}

/** The next verdict can change the model, and not only the effort. */
export function isModelAtStake(state: RoutingState, policy: Policy): boolean {
  const isOpen = isModelOpen(state) || policy.options.switchModelMidSession || mayLeaveModel(state, policy)

  return !isModelFixed(policy) && (isOpen || isBelowOwn(state, policy))
}

function forNewTask(state: RoutingState): RoutingState {
  return { ...repaid(state), touched: undefined, floor: state.floor?.setBy === 'judge' ? undefined : state.floor }
}

function commandRuling(state: RoutingState, verdict: PromptEvent['verdict'], policy: Policy): PromptRuling {
  const isOnHaiku = state.model !== undefined && familyOf(state.model) === 'haiku'
  const unmoved: Ruling = { state, reason: 'command' }
  if (typeof verdict === 'string') return { ...unmoved, hints: { needsOwnModel: isOnHaiku } }
  const ruling = state.tier ? raising(state, state.tier, verdict, policy) : firstRuling(state, verdict, policy, false)
  const isTooMuchForHaiku = isOnHaiku && freshTier(verdict, policy) !== 'trivial'
  const needsOwnModel = isTooMuchForHaiku || (policy.options.switchModelWhenWorthIt && mayBeDeep(verdict))

  return { ...(ruling?.state.tier === state.tier ? unmoved : (ruling ?? unmoved)), hints: { needsOwnModel } }
}

function verdictRuling(state: RoutingState, verdict: Verdict, policy: Policy): PromptRuling {
  const isStuck = state.hasSent && verdict.stuck >= policy.options.stuckConfidence
  const isStillFailing = state.isFailing === true && isFollowUp(verdict)
  const start = isStuck || isStillFailing ? state : repaid(state)
  const mayLower = !isStuck && !isStillFailing && !(state.hasSent && isFollowUp(verdict))
  const isFree = mayLower && mayLeaveModel(start, policy)
  const hints: ModelHints = {
    needsOwnModel: policy.options.switchModelWhenWorthIt && mayBeDeep(verdict),
    isFreeToSwitch: isFree,
    isHeld: isFree && freshTier(verdict, policy) === undefined,
  }
  const current =
    start.tier && atMost(atLeast(start.tier, floorOf(start, policy)), start.pick ? 'max' : ceilingOf(start, policy))
  const raised = current ? raising(start, current, verdict, policy) : firstRuling(start, verdict, policy, mayLower)
  const moved = raised?.state.tier
  const isRaisedEnough = moved !== undefined && moved !== start.tier && isAbove(moved, start.loan ?? 'trivial')
  if (isStuck && !isRaisedEnough) return { ...lend(start, policy), confidence: verdict.stuck, hints }
  if (raised || !current) return { ...(raised as Ruling), hints }
  if (isStillFailing) return { state: start, reason: 'stuck', hints }

  return {
    ...((isFree && coldDrop(start, current, verdict, policy)) || lowering(start, current, verdict, policy)),
    hints,
  }
}

function unjudgedRuling(
  state: RoutingState,
  verdict: Exclude<PromptEvent['verdict'], Verdict>,
  policy: Policy,
): PromptRuling {
  if (verdict === 'skipped' && isPinned(state, policy)) {
    const reason = ceilingOf(state, policy) === 'max' ? 'at floor' : 'at ceiling'
    if (state.launch) return { state, reason }
    const tier = floorOf(state, withoutProject(policy))

    return { state: { ...state, tier }, reason: state.hasSent ? reason : 'first turn' }
  }
  if (verdict !== 'abstained') return { state, reason: 'no answer' }

  // Staying below the session's own model needs evidence, and an abstention is none.
  return {
    state: { ...state, streak: 0 },
    reason: 'low confidence',
    hints: { needsOwnModel: policy.options.switchModelWhenWorthIt },
  }
}

/** What a prompt that starts a turn does to the tier. */
export function promptRuling(before: RoutingState, event: PromptEvent, policy: Policy): PromptRuling {
  if (before.isManual) return { state: before, reason: 'manual' }
  const { verdict } = event
  const judged = typeof verdict === 'string' ? undefined : verdict
  const isCarriedOn = judged !== undefined && isFollowUp(judged)
  const task = judged && before.hasSent && !event.isCommand && isNewTask(judged) ? forNewTask(before) : before
  const state = underPromptRules(task, event, policy)

  if (event.marker) {
    const tier = nearestOpen(event.marker, state, policy)

    return { state: { ...state, marker: { tier, previousModel: state.model } }, reason: 'marker' }
  }
  if (!state.hasSent && state.pick) return { state, reason: 'manual tier' }
  if (!state.hasSent && state.launch && state.tier) {
    return (judged && raising(state, state.tier, judged, policy)) ?? { state, reason: 'launch floor' }
  }
  if (event.isCommand) return commandRuling(state, verdict, policy)
  if (typeof verdict === 'string') return unjudgedRuling(state, verdict, policy)

  // The effort that came with a return to the own model lasts only while the work looks as if it needs it.
  const isSettled = !isCarriedOn && !mayBeDeep(verdict) && isAbove('deep', state.tier ?? 'quick')

  return verdictRuling(isSettled ? { ...state, isAtLeastOwnEffort: false } : state, verdict, policy)
}
