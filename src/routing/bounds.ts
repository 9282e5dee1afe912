import type { Requirement } from '../core/routes'
import { effortRowOf } from '../core/tables'
import { atLeast, atMost, effortRank, isAbove, type Tier } from '../core/tiers'
import type { Policy } from './policy'
import type { RoutingState } from './state'

export const withoutProject = (policy: Policy): Policy => ({ ...policy, project: undefined })

/** The repository's rules for the work in hand. A pick or a marker sets them aside, and the user's own values a ticket. */
export function requirementOf({ requirement, pick, marker, ownValues }: RoutingState): Requirement {
  if (!requirement || pick || marker) return {}

  return ownValues ? { tier: requirement.tier, stage: requirement.stage } : requirement
}

/** The floor that the user answers for: the session's own and the `minTier` option, no higher than their pick. */
function userFloorOf(state: RoutingState, { options }: Policy): Tier {
  return atMost(atLeast('trivial', state.floor?.tier, options.minTier), state.pick && state.tier)
}

export function userCeilingOf(state: RoutingState, { options, situation }: Policy): Tier {
  const nearLimit = situation.isNearLimit ? options.nearLimitTier : undefined

  return atMost('max', state.launch?.ceiling, options.maxTier, nearLimit)
}

/** The highest tier that anything automatic may reach. */
export function ceilingOf(state: RoutingState, policy: Policy): Tier {
  const chosenFloor = state.floor?.setBy === 'judge' ? undefined : state.floor?.tier
  const project = policy.project?.ceiling && atLeast(policy.project.ceiling, chosenFloor, policy.options.minTier)

  return atMost(userCeilingOf(state, policy), project)
}

/** The lowest tier that the base tier may fall to. */
export function floorOf(state: RoutingState, policy: Policy): Tier {
  const project = policy.project?.floor && atMost(policy.project.floor, state.pick && state.tier)

  return atMost(atLeast(userFloorOf(state, policy), project), ceilingOf(state, policy))
}

/** What a ticket's lines cannot go under: every floor but the judge's own and a stage's. */
export function ticketFloorOf(state: RoutingState, policy: Policy): Tier {
  const standing = floorOf(state.floor?.setBy === 'judge' ? { ...state, floor: undefined } : state, policy)
  const planning = policy.situation.mode === 'plan' ? 'deep' : undefined

  return atMost(atLeast(standing, state.requirement?.tier, state.loan, planning), ceilingOf(state, policy))
}

/** With the model held, trivial would only repeat quick's effort. */
export function isTrivialOff(state: RoutingState, { options }: Policy): boolean {
  return state.hasSent && !options.switchModelMidSession
}

/** The lowest tier that the session can move to now. */
export function lowestOf(state: RoutingState, policy: Policy): Tier {
  return atLeast(floorOf(state, policy), isTrivialOff(state, policy) ? 'quick' : undefined)
}

/** The tier that the session's own effort amounts to: where an undecided session stands. */
export function ownTierOf({ tables, situation }: Policy): Tier {
  const row = effortRowOf(tables, situation.ownModel)
  const own = effortRank(situation.ownEffort ?? 'medium')

  return (['max', 'deep', 'standard'] as const).find(tier => row[tier] && effortRank(row[tier]) <= own) ?? 'quick'
}

/**
 * The tier that a step runs at, or undefined while the session is on its own. In order of precedence: manual, a
 * marker or pick, the ceilings, the floors (plan mode, the project's rules, the session's), the base tier with its loan.
 */
export function tierInEffect(state: RoutingState, policy: Policy): Tier | undefined {
  if (state.isManual) return undefined
  if (state.marker) return state.marker.tier
  const isPlanning = policy.situation.mode === 'plan' && !state.pick?.isOverPlan
  const base = state.tier ?? ownTierOf(policy)
  const { tier: ruled, stage } = requirementOf(state)
  const raised = atLeast(base, state.loan, floorOf(state, policy), ruled, stage, isPlanning ? 'deep' : undefined)
  const tier = atMost(raised, atLeast(ceilingOf(state, policy), state.pick && state.tier))

  return state.tier || isAbove(tier, base) ? tier : undefined
}

/** The repository's rules hold the tier above where it would be without them. */
export function isLiftedByProject(state: RoutingState, policy: Policy): boolean {
  if (!state.requirement && !policy.project?.floor) return false
  const unruled = tierInEffect({ ...state, requirement: undefined }, withoutProject(policy)) ?? ownTierOf(policy)

  return isAbove(tierInEffect(state, policy) ?? 'trivial', unruled)
}

/** The user's own model and effort stand at this step. */
export function isOnOwnValues(state: RoutingState, policy: Policy): boolean {
  if (!state.ownValues || state.marker) return false
  const tier = tierInEffect(state, policy)

  return !tier || !state.ownValues.upTo || !isAbove(tier, state.ownValues.upTo)
}
