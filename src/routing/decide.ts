import { shortNameOf } from '../costs/models'
import {
  isLiftedByProject,
  isOnOwnValues,
  isTrivialOff,
  ownTierOf,
  requirementOf,
  tierInEffect,
  userCeilingOf,
} from './bounds'
import type { Decision, Reason, Route, RoutingEvent } from './events'
import { chooseModel, isBelowOwn, offerOf } from './model-rules'
import type { Policy } from './policy'
import { type PromptRuling, promptRuling } from './prompt-rules'
import { underTurnRule } from './requirement'
import { routeOf } from './route'
import type { RoutingState } from './state'
import { lend, repaid } from './stuck-rules'
import { movedTo, startedAt } from './tier-rules'
import { atLeast, atMost, isAbove, type Tier } from './tiers'
import { withResponse } from './warmth'

/** `decision` is absent when the event only kept the books. */
export type Outcome = { state: RoutingState; decision?: Decision }

const BUSY_PAUSE_MS = 5 * 60_000

function withoutMarker(state: RoutingState): RoutingState {
  return state.marker ? { ...state, marker: undefined, model: state.marker.previousModel } : state
}

/** Whatever the user does by hand replaces what was arranged for the turn. */
function byHand(state: RoutingState): RoutingState {
  return { ...repaid(state), streak: 0, marker: undefined, requirement: undefined, isAtLeastOwnEffort: false }
}

function picked(state: RoutingState, wanted: Tier, policy: Policy): RoutingState {
  const isOnTrivial = state.tier === 'trivial' && !state.isManual
  const tier = atLeast(wanted, isTrivialOff(state, policy) && !isOnTrivial ? 'quick' : undefined)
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

function floored(state: RoutingState, wanted: Tier, policy: Policy): RoutingState {
  const tier = atMost(wanted, userCeilingOf(state, policy))
  const floor = { tier, setBy: 'user' } as const
  if (!isAbove(tier, state.tier ?? ownTierOf(policy))) return { ...state, floor }

  // With no tier to move, the user's own values are tied to where they stand, so that the floor rises past them.
  return { ...(state.tier ? movedTo(state, tier) : anchored(state, policy)), floor }
}

/** From here on the user's own values are tied to the tier that they were set at. */
function anchored(state: RoutingState, policy: Policy): RoutingState {
  const isLoose = state.ownValues !== undefined && state.ownValues.upTo === undefined
  const upTo = tierInEffect({ ...state, marker: undefined }, policy) ?? ownTierOf(policy)

  return isLoose ? { ...state, ownValues: { upTo } } : state
}

function withFailure(state: RoutingState, failed: Route, isBusy: boolean, { situation }: Policy): RoutingState {
  const route = failed.model ? shortNameOf(failed.model) : `${shortNameOf(situation.ownModel)}/${failed.effort}`
  const blocked = { ...state.blocked, [route]: isBusy ? situation.now + BUSY_PAUSE_MS : null }

  return { ...state, blocked, model: undefined, marker: state.marker && { tier: state.marker.tier } }
}

type DecidingEvent = Exclude<RoutingEvent, { kind: 'response' | 'compacted' | 'turnEnded' | 'recovered' | 'step' }>

function rule(state: RoutingState, event: DecidingEvent, policy: Policy): PromptRuling {
  switch (event.kind) {
    case 'prompt':
      return promptRuling(state, event, policy)
    case 'launch': {
      const floor = { tier: event.tier, setBy: 'launch' } as const

      return {
        state: { ...state, tier: event.tier, floor, launch: { ceiling: event.ceiling } },
        reason: 'launch floor',
      }
    }
    case 'pick':
      return { state: picked(state, event.tier, policy), reason: 'manual tier' }
    case 'floor':
      return { state: floored(state, event.tier, policy), reason: 'floor set' }
    case 'manual':
      return { state: { ...byHand(state), isManual: true, pick: undefined }, reason: 'manual' }
    case 'manualChange':
      return { state: { ...byHand(state), ownValues: {}, touched: 'change' }, reason: 'manual change' }
    case 'offerAnswered': {
      const offer = offerOf(state, policy)
      if (offer && event.isAccepted) {
        return { state: { ...state, model: offer, ownValues: undefined, touched: 'change' }, reason: 'offer accepted' }
      }

      return {
        state: { ...state, refused: offer ? [...state.refused, offer] : state.refused },
        reason: 'offer refused',
      }
    }
    case 'failures':
      return state.isManual
        ? { state, reason: 'manual' }
        : lend({ ...anchored(state, policy), isFailing: true }, policy)
    case 'requirement':
      return { state: underTurnRule(state, event.requirement, policy), reason: 'project rule' }
    case 'routeFailed':
      return { state: withFailure(state, event, event.isBusy, policy), reason: 'route failed' }
  }
}

function changeOf(from: Tier | undefined, to: Tier | undefined): Decision['change'] {
  if (from === to || to === undefined) return 'hold'
  if (from === undefined) return 'set'

  return isAbove(to, from) ? 'up' : 'down'
}

const OF_THE_BASE_TIER = /^(?:harder step|easier step|instant switch|cold cache|no answer|keeping the cache)/

/** A ruling's own reason, unless something that outranks the base tier decided what the step runs on. */
function reasonFor(before: RoutingState, after: RoutingState, ruled: Reason, policy: Policy): Reason {
  const isQuiet = ['same tier', 'low confidence', 'first turn', 'first decision', 'follow-up', 'command'].includes(
    ruled,
  )
  const tier = tierInEffect(after, policy)
  const isLifted = tier !== undefined && isAbove(tier, atLeast(after.tier ?? 'trivial', after.loan))
  // A launched session's own values are the launch's, which nobody changed by hand.
  if (isOnOwnValues(after, policy) && isQuiet && !after.launch) return 'manual change'
  if (before.loan && !after.loan && before.tier === after.tier && isQuiet) return 'no longer stuck'
  const { model, effort } = requirementOf(after)
  const isRuled = isLiftedByProject(after, policy) || (model ?? effort) !== undefined
  if (isRuled && (isQuiet || OF_THE_BASE_TIER.test(ruled))) return 'project rule'
  if (!isQuiet) return ruled
  if (before.requirement?.model && before.model !== after.model) return 'project rule'
  if (isLifted && policy.situation.mode === 'plan') return 'plan mode'
  if (!before.hasSent || before.model === after.model || before.tier !== after.tier) return ruled

  return isBelowOwn(before, policy) && after.model === undefined
    ? ruled === 'command'
      ? ruled
      : 'may be deep'
    : 'cold cache'
}

/** Follows a change of tier with the model that it calls for. */
function conclude(before: RoutingState, ruling: PromptRuling, policy: Policy): Required<Outcome> {
  const [from, to] = [tierInEffect(before, policy), tierInEffect(ruling.state, policy)]
  const change = changeOf(from, to)
  const { model, obstacle } = chooseModel(ruling.state, policy, { ...ruling.hints, isRaised: change === 'up' })
  const isByRule =
    !ruling.state.pick && !ruling.state.marker && !ruling.state.isManual && ruling.reason !== 'route failed'
  const isBackUp = isByRule && before.hasSent && isBelowOwn(before, policy) && model === undefined
  const state = { ...ruling.state, model, isAtLeastOwnEffort: ruling.state.isAtLeastOwnEffort || isBackUp }
  const reason = reasonFor(before, state, ruling.reason, policy)
  // A floor or plan mode may have put the tier in effect already, which does not make the first decision a hold.
  const isFirst = ruling.reason === 'launch floor' || (change === 'hold' && !before.tier && state.tier !== undefined)
  const isSet = isFirst || (reason === 'manual tier' && ruling.state.pick !== before.pick)

  return {
    state,
    decision: {
      ...routeOf(state, policy),
      change: isSet ? 'set' : change,
      reason,
      confidence: reason === 'project rule' ? undefined : ruling.confidence,
      obstacle,
    },
  }
}

/** Plan mode, a growing context and a usage limit arrive with no event of their own, so each step looks again. */
function beforeStep(state: RoutingState, policy: Policy): Outcome {
  const isPlanning = policy.situation.mode === 'plan'
  const pick = state.pick && { isOverPlan: state.pick.isOverPlan && isPlanning }
  const reason = isPlanning ? 'plan mode' : 'same tier'
  const ruling = { state: { ...anchored(state, policy), pick }, reason, hints: { isHeld: true } } as const
  // Nearly every step stays on its model, and then there is no decision to work out.
  const isRaised = changeOf(tierInEffect(state, policy), tierInEffect(ruling.state, policy)) === 'up'
  const isHeld = chooseModel(ruling.state, policy, { ...ruling.hints, isRaised }).model === state.model
  const outcome = isHeld ? { state: ruling.state } : conclude(state, ruling, policy)

  return { ...outcome, state: { ...outcome.state, hasSent: true } }
}

/** Most tool calls under a rule meet it again, which is no news. */
function onRequirement(state: RoutingState, event: DecidingEvent, policy: Policy): Outcome {
  const outcome = conclude(state, { ...rule(state, event, policy), hints: { isHeld: true } }, policy)
  const [before, after] = [state, outcome.state].map(each =>
    JSON.stringify([routeOf(each, policy), offerOf(each, policy)]),
  )

  return before === after ? { state: outcome.state } : outcome
}

/** The one way in which routing changes. Pure: the hooks, `launch` and `replay` all get the same answer from it. */
export function decide(state: RoutingState, event: RoutingEvent, policy: Policy): Outcome {
  switch (event.kind) {
    case 'step':
      return beforeStep(state, policy)
    case 'requirement':
      return state.isManual ? { state } : onRequirement(state, event, policy)
    case 'response':
      return { state: withResponse(state, event, policy.situation.now) }
    case 'compacted':
      return { state: { ...state, caches: {} } }
    case 'recovered':
      return { state: { ...state, isFailing: undefined, isStuckAtDeep: undefined } }
    case 'turnEnded':
      return { state: withoutMarker(state) }
    default: {
      const start = event.kind === 'prompt' ? withoutMarker(state) : state

      return conclude(start, rule(start, event, policy), policy)
    }
  }
}
