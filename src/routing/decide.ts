import { isStronger } from '../core/models'
import { type Requirement, type Route, unlessEmpty } from '../core/routes'
import { effortRank, highestOf, isAbove, type Tier } from '../core/tiers'
import { obstacleTo } from './account'
import { ticketOf } from './bounds'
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
      const { floor, launch, isManual, declined } = session

      return changed(FRESH, { session: { floor, launch, isManual, declined, hasSent: true } })
    }
    case 'resumed':
      return { state: { ...state, turn: {} }, reason: 'resumed' }
    default:
      return handRuling(state, event, policy)
  }
}

function changeOf(from: Tier | undefined, to: Tier | undefined): Decision['change'] {
  if (from === to || to === undefined) return 'hold'
  if (from === undefined) return 'set'

  return isAbove(to, from) ? 'up' : 'down'
}

/** A marker's route is its turn's alone, and so is a ticket's model. */
function settled(state: RoutingState, { tier, model, tierBound }: Resolution): RoutingState {
  const standing = { tier, model, bound: tierBound }
  const lasting = ticketOf(state)?.model ? { ...standing, model: state.session.standing.model } : standing

  return changed(state, { session: state.turn.marker ? {} : { standing: lasting }, turn: { standing } })
}

function decisionOf(before: RoutingState, ruling: Ruling, resolution: Resolution, policy: Policy): Decision {
  const { tier, model, effort, bound, tierBound, move } = resolution
  const last = standingOf(before)
  const change = changeOf(last.tier, tier)
  const hasMachineMoved = before.session.tier !== ruling.state.session.tier
  const ending = change === 'down' && !hasMachineMoved && last.bound ? ENDINGS[last.bound] : undefined
  const outranking = ruling.isFirm ? undefined : (bound ?? ending)
  const isModelOnly = change === 'hold' && model !== last.model && !ruling.isFirm
  const isSet =
    ['launch floor', 'manual tier'].includes(ruling.reason) ||
    (!before.session.hasSent && !before.session.tier && hasMachineMoved)
  const above = wantedAbove(ruling.state, policy, resolution)
  const { isNearLimit } = policy.situation

  return {
    tier,
    model,
    effort,
    change: isSet ? 'set' : change,
    reason: outranking ?? (isModelOnly ? move : undefined) ?? ruling.reason,
    // The judge's number says nothing of a tier that a bound has set.
    confidence:
      ruling.isFirm || (tierBound ?? ending ?? ruling.reason) === ruling.reason ? ruling.confidence : undefined,
    obstacle: resolution.obstacle ?? (isNearLimit ? 'near usage limit' : above && obstacleTo(above, policy.situation)),
  }
}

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
  const isNews = hasReason || tier !== last.tier || model !== last.model
  const after = changed(settled(ruling.state, resolution), event.kind === 'step' ? { session: { hasSent: true } } : {})
  const before = event.kind === 'prompt' ? { ...state, turn: {} } : state

  return { state: after, route, decision: isNews ? decisionOf(before, ruling, resolution, policy) : undefined }
}
