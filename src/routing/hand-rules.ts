import { shortNameOf } from '../core/models'
import { atLeast, atMost, isAbove, type Tier } from '../core/tiers'
import { userCeilingOf } from './bounds'
import type { HandEvent, Reason, Ruling } from './events'
import { ownTierOf, type Policy } from './policy'
import { offerOf, tierInEffect } from './resolver'
import { type Changes, changed, type RoutingState } from './state'
import { lowestOpenTier, movedTo, startedAt } from './tier-machine'

/** Whatever the user does by hand replaces what was arranged for the work in hand. */
function cleared(state: RoutingState): RoutingState {
  return changed(state, {
    session: { streak: 0, model: undefined },
    task: { stuck: undefined, requirement: undefined, needsOwn: undefined },
    turn: { marker: undefined, model: undefined, untouched: undefined },
  })
}

/** The tier that asking for `wanted` gives. A session that is on trivial may stay there. */
export function nearestOpen(wanted: Tier, state: RoutingState, policy: Policy): Tier {
  const isOnTrivial = state.session.tier === 'trivial' && !state.session.isManual

  return isOnTrivial ? wanted : atLeast(wanted, lowestOpenTier(state, policy))
}

function picked(state: RoutingState, wanted: Tier, policy: Policy): RoutingState {
  const tier = nearestOpen(wanted, state, policy)
  const started = cleared(state.session.tier ? state : startedAt(state, tier))
  const lowered = (floor?: Tier): Tier | undefined => floor && atMost(floor, tier)
  const pick = { isOverPlan: policy.situation.mode === 'plan' }

  return changed(started, {
    session: { tier, isManual: undefined, floor: lowered(started.session.floor), pick },
    task: {
      floor: lowered(started.task.floor),
      choice: undefined,
      touched: state.task.touched ?? 'pick',
      isChosenAhead: true,
    },
  })
}

/** From here on, the user's own values give way only to work above both the tier in effect and what they amount to. */
export function anchored(state: RoutingState, policy: Policy): RoutingState {
  const { choice } = state.task
  if (!choice || choice.upTo || state.turn.marker) return state

  return changed(state, { task: { choice: { upTo: atLeast(ownTierOf(policy), tierInEffect(state, policy)) } } })
}

function floored(before: RoutingState, wanted: Tier, policy: Policy): RoutingState {
  const floor = atMost(wanted, userCeilingOf(before, policy))
  const { tier } = before.session
  const isRise = isAbove(floor, tier ?? ownTierOf(policy))
  const state = isRise ? anchored(before, policy) : before

  return changed(isRise && tier ? movedTo(state, floor) : state, { session: { floor }, task: { floor: undefined } })
}

/** The newer word stands, so the ceiling also brings down a pick or a floor that is above it. */
function capped(state: RoutingState, ceiling: Tier): RoutingState {
  const { tier, floor } = state.session

  return changed(state, {
    session: { ceiling, tier: tier && atMost(tier, ceiling), floor: floor && atMost(floor, ceiling) },
  })
}

function answered(state: RoutingState, isAccepted: boolean, policy: Policy): RoutingState {
  const offer = offerOf(state, policy)
  if (!offer) return state

  return isAccepted
    ? changed(state, { task: { accepted: offer, choice: undefined, touched: 'change', isChosenAhead: true } })
    : changed(state, { session: { declined: [...state.session.declined, shortNameOf(offer)] } })
}

export function handRuling(state: RoutingState, event: HandEvent, policy: Policy): Ruling {
  const ruled = (reason: Reason, after: RoutingState): Ruling => ({ state: after, reason, isFirm: true })
  const withdrawn = (changes: Changes): RoutingState =>
    changed(changed(cleared(state), { task: { accepted: undefined } }), changes)
  switch (event.kind) {
    case 'pick':
      return ruled('manual tier', picked(state, event.tier, policy))
    case 'floor':
      return ruled('floor set', floored(state, event.tier, policy))
    case 'ceiling':
      return ruled('ceiling set', capped(state, event.tier))
    case 'model': {
      const session = { model: event.model, isManual: undefined }

      return ruled('named model', withdrawn({ session, task: { choice: undefined } }))
    }
    case 'dial':
      return { ...ruled('dial set', changed(state, { session: { dial: event.dial } })), latitude: { isUpward: true } }
    case 'manual':
      return ruled('manual', withdrawn({ session: { isManual: true, pick: undefined } }))
    case 'auto': {
      const task = { choice: undefined, touched: undefined }

      return ruled('auto', withdrawn({ session: { isManual: undefined, pick: undefined }, task }))
    }
    case 'manualChange':
      return ruled(
        'manual change',
        withdrawn({ session: { pick: undefined }, task: { choice: {}, touched: 'change', isChosenAhead: true } }),
      )
    case 'offerAnswered':
      return ruled(event.isAccepted ? 'offer accepted' : 'offer refused', answered(state, event.isAccepted, policy))
  }
}
