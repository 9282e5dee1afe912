import { type Alias, familyOf, isStronger, type ModelName, shortNameOf, stronger } from '../core/models'
import type { Requirement, Sent } from '../core/routes'
import { atLeast, atMost, type Effort, highestEffort, highestOf, isAbove, type Tier } from '../core/tiers'
import { isWarm } from '../costs/cache'
import { restingTierOf, toleranceOf } from './dial'
import type { Reason } from './events'
import { cellOf, effortFor, type Policy } from './policy'
import { followsTable, heldModelOf, type RoutingState } from './state'

/** `effortOf` is table B's effort for that tier, on whichever model is chosen. */
export type Limit = { tier?: Tier; model?: ModelName; effort?: Effort; effortOf?: Tier }

export type Bound = {
  /** Given as the decision's reason when this bound has the last word. */
  reason?: Reason
  least?: Limit
  most?: Limit
  /** What is left as Claude Code would send it. */
  leaves?: 'model' | 'effort' | 'both'
}

type Rule = (state: RoutingState, policy: Policy) => Bound | false | undefined

export const exactly = (limit: Limit): Bound => ({ least: limit, most: limit })

const pickOf = ({ session }: RoutingState): Tier | undefined => session.pick && session.tier
const markerOf = ({ turn }: RoutingState): Tier | undefined => (turn.marker?.isLoan ? undefined : turn.marker?.tier)

/** The model that the user named for this turn or for the session. A tier's marker sets the session's aside. */
export const namedModelOf = (state: RoutingState): Alias | undefined =>
  state.turn.model ?? (markerOf(state) ? undefined : state.session.model)

export function userCeilingOf({ session }: RoutingState, { options, situation }: Policy): Tier {
  return atMost(
    'max',
    session.ceiling,
    session.launch?.ceiling,
    options.maxTier,
    situation.isNearLimit ? options.nearLimitTier : undefined,
  )
}

/** The highest tier that anything automatic may reach. A repository's ceiling gives way to the user's floors. */
export function ceilingOf(state: RoutingState, policy: Policy): Tier {
  const project =
    policy.project?.ceiling && atLeast(policy.project.ceiling, state.session.floor, policy.options.minTier)

  return atMost(userCeilingOf(state, policy), project)
}

/** The floor that a person set: the session's, a launch's or `minTier`, and no higher than their pick. */
export function userFloorOf(state: RoutingState, { options }: Policy): Tier {
  return atMost(atLeast('trivial', state.session.floor, options.minTier), pickOf(state))
}

/**
 * The lowest that the tier machine goes. A repository's floor is left out, so that it cannot buy a dearer model, and the
 * automatic one holds only where turns are not priced.
 */
export function floorOf(state: RoutingState, policy: Policy): Tier {
  return atMost(
    atLeast(userFloorOf(state, policy), toleranceOf(state, policy) ? undefined : state.task.floor),
    ceilingOf(state, policy),
  )
}

/** `floorOf`, with the repository's own. */
export function standingFloorOf(state: RoutingState, policy: Policy): Tier {
  const project = policy.project?.floor && atMost(policy.project.floor, pickOf(state), ceilingOf(state, policy))

  return atLeast(floorOf(state, policy), project)
}

/** The repository's rules for the work in hand. A pick or a marker sets them aside, and the user's own values a ticket. */
export function requirementOf(state: RoutingState): Requirement {
  const { requirement = {}, choice } = state.task
  if (pickOf(state) || markerOf(state)) return {}

  return choice ? { tier: requirement.tier, stage: requirement.stage } : requirement
}

export function ticketOf(state: RoutingState): Partial<Sent> | undefined {
  const { model, effort } = requirementOf(state)

  return model || effort ? { model, effort } : undefined
}

function planFloorOf({ session }: RoutingState, { situation }: Policy): Tier | undefined {
  return situation.mode === 'plan' && !session.pick?.isOverPlan ? 'deep' : undefined
}

function projectFloorOf(state: RoutingState, { project }: Policy): Tier | undefined {
  return highestOf([project?.floor && atMost(project.floor, pickOf(state)), requirementOf(state).tier])
}

/** The tier that the work has reached through the user, the judge or plan mode, and not through the repository. */
function earnedTierOf(state: RoutingState, policy: Policy): Tier {
  const earned = atLeast(floorOf(state, policy), restingTierOf(state, policy), planFloorOf(state, policy))
  // A loan is one step up from the tier in effect, so above a repository's floor it is partly the repository's doing.
  const isLifted = isAbove(atLeast(earned, projectFloorOf(state, policy), requirementOf(state).stage), earned)

  return isLifted ? earned : atLeast(earned, state.task.stuck?.loan)
}

/** A floor or a pick from a person, a launch or a repository keeps the session off a weaker model for one turn. */
export function forbidsDetour(state: RoutingState, policy: Policy): boolean {
  const floor = atLeast(userFloorOf(state, policy), projectFloorOf(state, policy), requirementOf(state).stage)

  return !markerOf(state) && (floor !== 'trivial' || pickOf(state) !== undefined)
}

/** A tier that a person named gets its model and effort, even near a usage limit or with nobody there. */
function named(tier: Tier, held: ModelName | undefined, state: RoutingState, policy: Policy): Limit {
  const model = followsTable(state, policy) ? policy.tables.models[tier] : held

  return { tier, model: model && isStronger(model, policy.situation.ownModel) ? model : undefined, effortOf: tier }
}

const manual: Rule = ({ session }) => session.isManual && { reason: 'manual', leaves: 'both' }

const untouched: Rule = ({ turn }) => turn.untouched && { reason: turn.untouched, leaves: 'both' }

/** Claude Code picks the model under `opusplan`, and nothing here can rank another maker's model against Claude's. */
export const isModelFixed = ({ situation: { isModelFixed, ownModel } }: Policy): boolean =>
  isModelFixed === true || !(familyOf(ownModel) || ownModel.startsWith('arn:'))

const fixedModel: Rule = (_, policy) => isModelFixed(policy) && { leaves: 'model' }

const fixedEffort: Rule = (_, { situation }) => situation.isEffortFixed && { leaves: 'effort' }

const marker: Rule = (state, policy) => {
  const tier = markerOf(state)

  return tier && { reason: 'marker', least: named(tier, state.turn.standing?.model, state, policy), most: { tier } }
}

const namedModel: Rule = state => {
  const model = namedModelOf(state)

  return model && { reason: 'named model', ...exactly({ model }) }
}

const pick: Rule = (state, policy) => {
  const tier = pickOf(state)

  return tier && !state.turn.marker && { least: named(tier, heldModelOf(state, policy), state, policy) }
}

/** The user's own values stand until the work rises past them, and even then are not gone under. */
const choice: Rule = (state, policy) => {
  const { choice } = state.task
  if (!choice || markerOf(state)) return undefined
  if (state.turn.model) return { leaves: 'effort' }
  const { ownModel, ownEffort } = policy.situation
  const floors = [
    restingTierOf(state, policy),
    floorOf(state, policy),
    planFloorOf(state, policy),
    projectFloorOf(state, policy),
  ]
  const tier = atMost(
    atLeast('trivial', ...floors, requirementOf(state).stage, state.task.stuck?.loan),
    ceilingOf(state, policy),
  )
  if (choice.upTo && isAbove(tier, choice.upTo)) return { least: { model: ownModel, effort: ownEffort } }

  // A launched session's own values are the launch's, which nobody changed by hand.
  return { reason: state.session.launch ? undefined : 'manual change', leaves: 'both' }
}

const acceptedOffer: Rule = ({ task }) => task.accepted && { least: { model: task.accepted } }

/** A ceiling stops a move to a dearer model, but takes nobody off a warm one. A pick or a marker lifts it. */
const ceiling: Rule = (state, policy) => {
  const tier = atLeast(ceilingOf(state, policy), pickOf(state), markerOf(state))
  const model = policy.tables.models[tier]
  const [held, { caches, now }] = [heldModelOf(state, policy), policy.situation]
  const isMidTurn = state.turn.standing !== undefined
  const mayStay = !followsTable(state, policy) && (isMidTurn || !state.session.hasSent || isWarm(caches, held, now))
  const limit = mayStay ? stronger(model, held) : model

  return (
    tier !== 'max' && {
      reason: 'at ceiling',
      most: { tier, model: isAbove('deep', tier) ? limit : stronger(limit, policy.situation.ownModel), effortOf: tier },
    }
  )
}

const usageCap: Rule = (_, { situation }) =>
  situation.isNearLimit && { most: { model: situation.ownModel, effort: situation.ownEffort ?? 'medium' } }

/** A model above the session's own is taken only for an earned tier, and only where the user would expect it. */
const dearerModel: Rule = (state, policy) => {
  const { tables, situation } = policy
  const { launch, declined } = state.session
  const tier = atMost(earnedTierOf(state, policy), atLeast(ceilingOf(state, policy), pickOf(state)))
  const wanted = tables.models[tier]
  const held = heldModelOf(state, policy)
  const isOutOfEffort = cellOf(situation.ownModel, tier, policy) === null
  const isLaunchedFor = launch && !isAbove(tier, ceilingOf(state, policy))
  const isExpected = isLaunchedFor || (situation.isAttended && (followsTable(state, policy) || isOutOfEffort))
  const reached = stronger(situation.ownModel, held)

  return {
    most: { model: isExpected && !declined.includes(shortNameOf(wanted)) ? stronger(reached, wanted) : reached },
  }
}

/** A repository alone buys no more effort than deep work gets. */
const dearerEffort: Rule = (state, policy) => {
  const isAskedOf = policy.project?.floor !== undefined || state.task.requirement !== undefined
  const deep = effortFor(policy.situation.ownModel, 'deep', policy)
  const effort = highestEffort([deep, policy.situation.ownEffort])

  return isAskedOf && !state.task.accepted && earnedTierOf(state, policy) !== 'max' && { most: { effort } }
}

const planMode: Rule = (state, policy) => ({ reason: 'plan mode', least: { tier: planFloorOf(state, policy) } })

const projectFloor: Rule = (state, policy) => ({
  reason: 'project rule',
  least: { tier: projectFloorOf(state, policy) },
})

const stage: Rule = state => ({ reason: 'project rule', least: { tier: requirementOf(state).stage } })

/** A ticket may go under a stage's floor and the automatic one, but under no other. */
const floorOfTicket: Rule = (state, policy) => {
  if (!ticketOf(state)) return undefined
  const floors = [planFloorOf(state, policy), projectFloorOf(state, policy), state.task.stuck?.loan]
  const tier = atLeast(userFloorOf(state, policy), ...floors)

  return {
    reason: 'project rule',
    least: { model: ticketOf(state)?.model && policy.tables.models[tier], effortOf: tier },
  }
}

const ticket: Rule = state => {
  const lines = ticketOf(state)

  return lines && { reason: 'project rule', ...exactly(lines) }
}

const sessionFloor: Rule = (state, policy) => ({ reason: 'at floor', least: { tier: floorOf(state, policy) } })

/** Risk is not difficulty: a short prompt can destroy what no later turn brings back. */
const risk: Rule = (state, { situation }) =>
  state.task.isIrreversible &&
  !markerOf(state) &&
  !pickOf(state) && {
    reason: 'cannot be undone',
    least: { model: situation.ownModel, effort: situation.ownEffort ?? 'medium' },
  }

const loan: Rule = ({ task }) => ({ reason: 'stuck', least: { tier: task.stuck?.loan } })

/** Every rule, in order of precedence. What the account can use comes before them all: see account.ts. */
const RULES: readonly Rule[] = [
  manual,
  untouched,
  fixedModel,
  fixedEffort,
  marker,
  namedModel,
  pick,
  choice,
  acceptedOffer,
  ceiling,
  usageCap,
  dearerModel,
  dearerEffort,
  risk,
  planMode,
  projectFloor,
  stage,
  floorOfTicket,
  ticket,
  sessionFloor,
  loan,
]

/** The second stage: the bounds that are in force, strongest first. */
export function boundsOf(state: RoutingState, policy: Policy): Bound[] {
  const own = RULES.map(rule => rule(state, policy)).filter(bound => typeof bound === 'object')

  return [...(policy.overriding ?? []), ...own, ...(policy.yielding ?? [])]
}
