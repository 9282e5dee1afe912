import { shortNameOf } from '../core/models'
import type { Route } from '../core/routes'
import { isAbove, type Tier } from '../core/tiers'
import { tierInEffect } from './bounds'
import type { Decision, PromptEvent, RoutingEvent } from './events'
import { anchored, byHand, floored, picked } from './hand-rules'
import { chooseModel, isBelowOwn, offerOf } from './model-rules'
import type { Policy } from './policy'
import { type PromptRuling, promptRuling } from './prompt-rules'
import { isUnjudged, reasonFor } from './reasons'
import { underTurnRule } from './requirement'
import { routeOf } from './route'
import type { RoutingState } from './state'
import { lend } from './stuck-rules'
import { withResponse } from './warmth'

/** `decision` is absent when the event only kept the books. */
export type Outcome = { state: RoutingState; decision?: Decision }

const BUSY_PAUSE_MS = 5 * 60_000

function withoutMarker(state: RoutingState): RoutingState {
  return state.marker ? { ...state, marker: undefined, model: state.marker.previousModel } : state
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

/** The tier in effect at the last decision, since when plan mode may have begun or ended. */
function lastTierOf(state: RoutingState, policy: Policy): Tier | undefined {
  return tierInEffect(state, {
    ...policy,
    situation: { ...policy.situation, mode: state.isPlanning ? 'plan' : undefined },
  })
}

/** Follows a change of tier with the model that it calls for. */
function conclude(before: RoutingState, ruling: PromptRuling, policy: Policy): Required<Outcome> {
  const change = changeOf(lastTierOf(before, policy), tierInEffect(ruling.state, policy))
  const { model, obstacle } = chooseModel(ruling.state, policy, { ...ruling.hints, isRaised: change === 'up' })
  const isByRule =
    !ruling.state.pick && !ruling.state.marker && !ruling.state.isManual && ruling.reason !== 'route failed'
  const isBackUp = isByRule && before.hasSent && isBelowOwn(before, policy) && model === undefined
  const isAtLeastOwnEffort = ruling.state.isAtLeastOwnEffort || isBackUp
  const state = { ...ruling.state, model, isAtLeastOwnEffort, isPlanning: policy.situation.mode === 'plan' }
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
      confidence: isUnjudged(reason) ? undefined : ruling.confidence,
      obstacle,
    },
  }
}

/** Plan mode, a growing context and a usage limit arrive with no event of their own, so each step looks again. */
function beforeStep(state: RoutingState, policy: Policy): Outcome {
  const isPlanning = policy.situation.mode === 'plan'
  const pick = state.pick && { isOverPlan: state.pick.isOverPlan && isPlanning }
  const ruling = { state: { ...anchored(state, policy), pick }, reason: 'same tier', hints: { isHeld: true } } as const
  // Nearly every step stays on its tier and model, and then there is no decision to work out.
  const isRaised = changeOf(lastTierOf(state, policy), tierInEffect(ruling.state, policy)) === 'up'
  const isHeld = !isRaised && chooseModel(ruling.state, policy, ruling.hints).model === state.model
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
export function decide(state: RoutingState, event: PromptEvent, policy: Policy): Required<Outcome>
export function decide(state: RoutingState, event: RoutingEvent, policy: Policy): Outcome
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
