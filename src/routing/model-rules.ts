import { familyOf, shortNameOf, strengthOf } from '../core/models'
import { isAbove, type Tier } from '../core/tiers'
import {
  ceilingOf,
  isLiftedByProject,
  isOnOwnValues,
  requirementOf,
  ticketFloorOf,
  tierInEffect,
  withoutProject,
} from './bounds'
import type { Obstacle } from './events'
import type { Policy } from './policy'
import { obstacleTo, type Reached, reach, unlessOwn } from './reach'
import { cellOf } from './route'
import type { RoutingState } from './state'

/** What a prompt has just shown about the model, beyond its tier. */
export type ModelHints = {
  /** The work may be deep, or nothing is known of it. */
  needsOwnModel?: boolean
  /** The cache is cold and the prompt allows a fresh choice. */
  isFreeToSwitch?: boolean
  isRaised?: boolean
  /** Nothing new is known of the work, or it is in doubt, so the model may rise but not fall. */
  isHeld?: boolean
}

const stronger = (one: string, other: string): string => (strengthOf(other) > strengthOf(one) ? other : one)
const weaker = (one: string, other: string): string => (strengthOf(other) < strengthOf(one) ? other : one)

/** No request has gone out and the user has named no model, so table A applies as it stands. */
export const isModelOpen = (state: RoutingState): boolean => !state.hasSent && state.touched !== 'change'

/** Only effort is routed under `opusplan`, and on another maker's model, which nothing here can rank against Claude's. */
export function isModelFixed({ situation }: Policy): boolean {
  return situation.isModelFixed === true || !(familyOf(situation.ownModel) || situation.ownModel.startsWith('arn:'))
}

export function isBelowOwn(state: RoutingState, { situation }: Policy): boolean {
  return state.model !== undefined && strengthOf(state.model) < strengthOf(situation.ownModel)
}

/** Table A's model, or the session's own where nobody entitled to has asked for a dearer one. */
function affordable(state: RoutingState, tier: Tier, policy: Policy): string {
  const { tables, situation } = policy
  const isAskedFor = (isModelOpen(state) || policy.options.switchModelMidSession) && (state.pick || state.marker)
  const mayExceed = isAskedFor || (!situation.isNearLimit && (situation.isAttended || state.launch))

  return mayExceed ? tables.models[tier] : weaker(tables.models[tier], situation.ownModel)
}

/** The strongest model that coming back up may reach: the session's own, unless a ceiling under deep forbids it. */
function backUpModel(state: RoutingState, tier: Tier | undefined, policy: Policy): string {
  const ceiling = ceilingOf(state, policy)
  const isForbidden = isAbove('deep', ceiling) && !(tier && isAbove(tier, 'standard'))

  return isForbidden ? weaker(policy.situation.ownModel, policy.tables.models[ceiling]) : policy.situation.ownModel
}

function modelForTier(state: RoutingState, policy: Policy, hints: ModelHints): string {
  const { options, tables, situation } = policy
  const tier = tierInEffect(state, policy)
  const held = state.model ?? situation.ownModel
  const isDeep = tier !== undefined && isAbove(tier, 'standard')
  const isBackedUp = hints.needsOwnModel || (options.switchModelWhenWorthIt && (isDeep || state.isAtLeastOwnEffort))
  const least = (model: string): string => (isBackedUp ? stronger(model, backUpModel(state, tier, policy)) : model)
  if (!tier) return least(isModelOpen(state) ? situation.ownModel : held)
  const unlessHeld = (model: string): string => (hints.isHeld ? stronger(held, model) : model)
  const forTier = affordable(state, tier, policy)
  if (isModelOpen(state) || options.switchModelMidSession) return least(unlessHeld(forTier))
  if (hints.isFreeToSwitch) return least(unlessHeld(state.launch ? forTier : weaker(forTier, situation.ownModel)))

  const isOutOfEffort = (hints.isRaised || isDeep) && cellOf(state.model, tier, policy) === null
  const isWithinLaunch = state.launch !== undefined && !isAbove(tier, ceilingOf(state, policy))
  const mayExceedOwn = options.switchModelWhenWorthIt
    ? isWithinLaunch || (isOutOfEffort && state.model === undefined)
    : isOutOfEffort
  const isAboveOwn = strengthOf(forTier) > strengthOf(situation.ownModel)
  if (isAboveOwn && mayExceedOwn && !state.refused.includes(forTier)) return stronger(held, forTier)

  return least(isOutOfEffort ? stronger(held, weaker(tables.models[tier], situation.ownModel)) : held)
}

/** A repository's rules reach the session's own model, and past it only as far as the session goes without them. */
function wantedModel(state: RoutingState, policy: Policy, hints: ModelHints): string {
  const { tables, situation } = policy
  const wanted = modelForTier(state, policy, hints)
  if (!state.requirement && !policy.project) return wanted
  // A loan is a step up from the tier in effect, so over a repository's floor it is partly the repository's doing.
  const isLifted = isLiftedByProject({ ...state, loan: undefined }, policy)
  const unruled = modelForTier(
    { ...state, requirement: undefined, loan: isLifted ? undefined : state.loan },
    withoutProject(policy),
    { ...hints, isRaised: hints.isRaised && !isLifted },
  )
  const entitled = stronger(unruled, state.model ?? (isModelOpen(state) ? unruled : situation.ownModel))
  const ticket = requirementOf(state).model
  if (!ticket) return weaker(wanted, stronger(situation.ownModel, entitled))
  const limit = weaker(situation.ownModel, tables.models[ceilingOf(state, policy)])

  return weaker(stronger(ticket, tables.models[ticketFloorOf(state, policy)]), stronger(limit, entitled))
}

/** The model for the tier now in effect, by the rules of docs/routing.md. */
export function chooseModel(state: RoutingState, policy: Policy, hints: ModelHints = {}): Reached {
  if (state.isManual || isModelFixed(policy) || isOnOwnValues(state, policy)) return {}
  const reached = reach(wantedModel(state, policy, hints), state, policy)

  return { ...reached, obstacle: reached.obstacle ?? obstacleAbove({ ...state, model: reached.model }, policy) }
}

/** The model that the tables or a ticket want, when it is above both the session's own and the one that is held. */
function wantedAbove(state: RoutingState, policy: Policy): string | undefined {
  const tier = tierInEffect(state, policy)
  const wanted = requirementOf(state).model ?? (tier && policy.tables.models[tier])
  const reached = stronger(policy.situation.ownModel, state.model ?? policy.situation.ownModel)

  return wanted && strengthOf(wanted) > strengthOf(reached) ? unlessOwn(wanted, policy.situation) : undefined
}

function obstacleAbove(state: RoutingState, policy: Policy): Obstacle | undefined {
  if (policy.situation.isNearLimit) return 'near usage limit'
  const wanted = wantedAbove(state, policy)

  return wanted === undefined ? undefined : obstacleTo(wanted, state, policy)
}

/** A model above the session's own that the user may accept with one click. */
export function offerOf(state: RoutingState, policy: Policy): string | undefined {
  const { options, situation } = policy
  const isOffering = options.switchModelWhenWorthIt && situation.isAttended && !isModelFixed(policy)
  const isUsersChoice = state.isManual || state.marker || (isOnOwnValues(state, policy) && !state.launch)
  const wanted = isOffering && !isUsersChoice ? wantedAbove(state, policy) : undefined
  const isRefused = state.refused.some(model => wanted && shortNameOf(model) === shortNameOf(wanted))

  return isRefused || obstacleAbove(state, policy) ? undefined : wanted
}
