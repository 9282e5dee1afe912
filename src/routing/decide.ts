import { isStronger } from '../core/models'
import { type Requirement, type Route, unlessEmpty } from '../core/routes'
import { effortRank, highestOf, isAbove, type Tier } from '../core/tiers'
import { chanceOfDeep } from '../core/verdict'
import { obstacleTo } from './account'
import { ticketOf, userFloorOf } from './bounds'
import { toleranceOf } from './dial'
import type { Decision, Reason, RoutingEvent, Ruling } from './events'
import { anchored, handRuling } from './hand-rules'
import type { Policy } from './policy'
import { promptRuling } from './prompt-rules'
import { type Resolution, resolve, wantedAbove } from './resolver'
import { changed, FRESH, type RoutingState, standingOf } from './state'
import { lend } from './tier-machine'

/** `route` is what the next request runs on. `decision` is absent when that is no news. */
export type Decided = { state: RoutingState; route: Route; decision?: Decision }

/** What to say when the tier falls because a bound has lifted. */
const ENDINGS: Partial<Record<Reason, Reason>> = { 'plan mode': 'plan mode ended', stuck: 'no longer stuck' }

/** A rule met in the middle of a turn only raises: a ticket that Claude opens may not be the one it works on. */
function underRule(state: RoutingState, met: Requirement, policy: Policy): RoutingState {
  const { ownModel, ownEffort } = policy.situation
  const { model = ownModel, effort = ownEffort ?? 'medium' } = resolve(state, policy)
  const last = state.task.requirement ?? {}
  const requirement = {
    tier: highestOf([met.tier, last.tier]),
    stage: highestOf([met.stage, last.stage]),
    rule: met.rule ?? last.rule,
    model: met.model && isStronger(met.model, model) ? met.model : last.model,
    effort: met.effort && effortRank(met.effort) > effortRank(effort) ? met.effort : last.effort,
  }

  return changed(state, { task: { requirement: unlessEmpty(requirement) } })
}

/** The first stage. A bare state means that the event has no reason of its own to give. */
function rule(state: RoutingState, event: RoutingEvent, policy: Policy): Ruling | RoutingState {
  const { session, task } = state
  switch (event.kind) {
    case 'prompt':
      return promptRuling(state, event, policy)
    case 'launch': {
      const launch = { tier: event.tier, floor: event.tier, launch: { ceiling: event.ceiling } }

      return { state: changed(state, { session: launch }), reason: 'launch floor' }
    }
    case 'delegated': {
      const started = changed(FRESH, { session: { tier: event.tier }, task: { requirement: event.requirement } })

      return { state: started, reason: 'first turn' }
    }
    case 'failures': {
      const failing = changed(anchored(state, policy), { task: { stuck: { ...task.stuck, isFailing: true } } })

      return session.isManual
        ? state
        : { ...lend(failing, policy), latitude: { isAfresh: event.isModelOnly, isUpward: true } }
    }
    case 'planAccepted':
      return {
        state: changed(state, {
          task: { isIrreversible: event.isIrreversible || task.isIrreversible },
          turn: { isJudged: true, odds: event.verdict?.tiers },
        }),
        reason: 'plan accepted',
        isFirm: true,
      }
    case 'recovered':
      return changed(state, { task: { stuck: task.stuck?.loan && { loan: task.stuck.loan } } })
    case 'requirement':
      return session.isManual ? state : underRule(state, event.requirement, policy)
    case 'step': {
      const isPlanning = policy.situation.mode === 'plan'
      const pick = session.pick && { isOverPlan: session.pick.isOverPlan && isPlanning }
      // What was planned is carried out in the same turn, once plan mode and its floor have gone.
      const needsOwn = task.needsOwn || (isPlanning && !pick?.isOverPlan && !state.turn.marker) || undefined

      return changed(anchored(state, policy), { session: { pick }, task: { needsOwn } })
    }
    case 'routeFailed':
      return { state: changed(state, { turn: { untouched: 'route failed' } }), reason: 'route failed' }
    case 'refused':
      return changed(state, { session: { isAfterRefusal: true } })
    case 'turnEnded':
      return { ...state, turn: {} }
    case 'ranUnrouted': {
      const { floor, ceiling, model, launch, isManual, declined, dial } = session

      return changed(FRESH, { session: { floor, ceiling, model, launch, isManual, declined, dial, hasSent: true } })
    }
    case 'resumed':
      return { state: { ...state, turn: {} }, reason: 'resumed' }
    default:
      return handRuling(state, event, policy)
  }
}

/** The state that an event would lead to, without the work of resolving a route. For showing what a control would do. */
export function previewOf(state: RoutingState, event: RoutingEvent, policy: Policy): RoutingState {
  const ruled = rule(state, event, policy)

  return 'reason' in ruled ? ruled.state : ruled
}

function changeOf(from: Tier | undefined, to: Tier | undefined): Decision['change'] {
  if (from === to || to === undefined) return 'hold'
  if (from === undefined) return 'set'

  return isAbove(to, from) ? 'up' : 'down'
}

/** A marker's route is its turn's alone, and so is a ticket's model. */
function settled(state: RoutingState, { tier, model, effort, tierBound }: Resolution): RoutingState {
  const standing = { tier, model, effort, bound: tierBound }
  const lasting = ticketOf(state)?.model ? { ...standing, model: state.session.standing.model } : standing

  return changed(state, {
    session: state.turn.marker || state.turn.model ? {} : { standing: lasting },
    turn: { standing },
  })
}

/** The bound that had the last word, else the end of one, else the resolver's choice, else the tier machine's. */
function reasonOf(before: RoutingState, ruling: Ruling, resolution: Resolution, policy: Policy): Reason {
  if (ruling.isFirm) return ruling.reason
  const { tier, model, bound, choice } = resolution
  const last = standingOf(before)
  const change = changeOf(last.tier, tier)
  if (toleranceOf(ruling.state, policy) && ruling.state.turn.isJudged && !ruling.state.session.pick) {
    const isUnmoved = ['marker', 'stuck', 'launch floor'].includes(ruling.reason)

    return (
      bound ??
      (isUnmoved ? undefined : choice) ??
      (change === 'down' && last.bound ? ENDINGS[last.bound] : undefined) ??
      ruling.reason
    )
  }
  const hasBoundEnded = change === 'down' && before.session.tier === ruling.state.session.tier
  const ending = hasBoundEnded && last.bound ? ENDINGS[last.bound] : undefined

  return bound ?? ending ?? (change === 'hold' && model !== last.model ? choice : undefined) ?? ruling.reason
}

function decisionOf(before: RoutingState, ruling: Ruling, resolution: Resolution, policy: Policy): Decision {
  const { tier, model, effort, tierBound, gain } = resolution
  const { session } = before
  const { isNearLimit } = policy.situation
  const last = standingOf(before)
  const reason = reasonOf(before, ruling, resolution, policy)
  const isFirst = !session.hasSent && !session.tier && ruling.state.session.tier !== undefined
  const isSet = isFirst || ['launch floor', 'manual tier'].includes(ruling.reason)
  // The judge's number says nothing of a tier that a bound has set or let go.
  const isBounds = reason !== ruling.reason && (tierBound !== undefined || Object.values(ENDINGS).includes(reason))
  const above = wantedAbove(ruling.state, policy, resolution)
  const { odds } = ruling.state.turn
  // Work that is deep, though not surely, gets standard's effort. It is still called what it is.
  const isLikelyDeep = reason === 'may be deep' && odds && chanceOfDeep(odds) > 0.5 && toleranceOf(ruling.state, policy)
  const named = isLikelyDeep ? 'deep' : tier

  return {
    tier: named,
    model,
    effort,
    change: isSet ? 'set' : changeOf(last.tier, tier),
    reason,
    confidence: isBounds ? undefined : ruling.confidence,
    obstacle: resolution.obstacle ?? (isNearLimit ? 'near usage limit' : above && obstacleTo(above, policy.situation)),
    chance: named && odds?.[named],
    rule: reason === 'project rule' ? ruling.state.task.requirement?.rule : undefined,
    isFloorAutomatic: (reason === 'at floor' && tier !== userFloorOf(ruling.state, policy)) || undefined,
    gain,
  }
}

/** Between priced turns, only a choice of the user's says what the next one will run on. */
export function isRouteOpen(state: RoutingState, policy: Policy): boolean {
  const { session, task, turn } = state
  const isChosen = session.isManual || session.pick || session.model || task.choice || task.accepted

  return toleranceOf(state, policy) !== undefined && !turn.isJudged && !turn.standing && !isChosen
}

const SETTINGS: readonly RoutingEvent['kind'][] = ['dial', 'floor', 'ceiling', 'auto', 'resumed']

/** The one way in which routing changes. Pure: the hooks, `launch` and `replay` all get the same answer from it. */
export function decide(state: RoutingState, event: RoutingEvent, policy: Policy): Decided {
  const ruled = rule(state, event, policy)
  const hasReason = 'reason' in ruled
  const ruling: Ruling = hasReason ? ruled : { state: ruled, reason: 'same tier', latitude: { isUpward: true } }
  const resolution = resolve(ruling.state, policy, ruling.latitude ?? {})
  const { tier, model, effort } = resolution
  const route = { tier, model, effort }
  // Plan mode, a growing context and a usage limit arrive with no event of their own, so each step looks again.
  const isLooking = event.kind === 'step' || event.kind === 'requirement'
  if (!hasReason && !isLooking) return { state: ruling.state, route }

  const last = standingOf(state)
  if (SETTINGS.includes(event.kind) && isRouteOpen(ruling.state, policy)) {
    return {
      state: ruling.state,
      route,
      decision: { tier: last.tier, change: 'hold', reason: ruling.reason, isOpen: true },
    }
  }
  const isNews = hasReason || tier !== last.tier || model !== last.model
  const after = changed(settled(ruling.state, resolution), event.kind === 'step' ? { session: { hasSent: true } } : {})
  const before = event.kind === 'prompt' ? { ...state, turn: {} } : state

  return { state: after, route, decision: isNews ? decisionOf(before, ruling, resolution, policy) : undefined }
}
