import { strengthOf } from '../core/models'
import type { Requirement } from '../core/routes'
import { effortRank, highestOf } from '../core/tiers'
import { isFollowUp } from '../core/verdict'
import { tierInEffect } from './bounds'
import type { PromptEvent } from './events'
import type { Policy } from './policy'
import { unlessOwn } from './reach'
import { routeOf } from './route'
import type { RoutingState } from './state'

const unlessEmpty = (requirement: Requirement): Requirement | undefined =>
  Object.values(requirement).some(Boolean) ? requirement : undefined

/** A follow-up carries on under the last prompt's rules. With no verdict to tell, only their floors are kept. */
function requirementFor(last: Requirement, { verdict, isCommand, requirement = {} }: PromptEvent): Requirement {
  const isCarriedOn = typeof verdict !== 'string' && isFollowUp(verdict)
  const isUnknown = verdict === 'abstained' || verdict === 'failed'
  if (isCommand || !(isCarriedOn || isUnknown)) return requirement
  const { model, effort } = isCarriedOn && !requirement.model && !requirement.effort ? last : requirement

  return { tier: highestOf([requirement.tier, last.tier]), stage: requirement.stage ?? last.stage, model, effort }
}

/** A ticket's model was for the ticket, so the work after it gets at least its own tier's. */
function modelAfterTicket(state: RoutingState, policy: Policy): string | undefined {
  const { tables, situation } = policy
  const tier = tierInEffect(state, policy)
  const wanted = tier ? tables.models[tier] : situation.ownModel
  const held = strengthOf(state.model ?? situation.ownModel)
  if (held >= Math.min(strengthOf(wanted), strengthOf(situation.ownModel))) return state.model

  return strengthOf(wanted) < strengthOf(situation.ownModel) ? unlessOwn(wanted, situation) : undefined
}

/** The state under the rules that a prompt meets. */
export function underPromptRules(before: RoutingState, event: PromptEvent, policy: Policy): RoutingState {
  const state = { ...before, requirement: unlessEmpty(requirementFor(before.requirement ?? {}, event)) }
  const hasLeftTicket = before.requirement?.model !== undefined && state.requirement?.model === undefined

  return hasLeftTicket ? { ...state, model: modelAfterTicket(state, policy) } : state
}

/** A rule met in the middle of a turn only raises: a ticket that Claude opens may not be the one it works on. */
export function underTurnRule(state: RoutingState, met: Requirement, policy: Policy): RoutingState {
  const { ownModel, ownEffort } = policy.situation
  const { model = ownModel, effort = ownEffort ?? 'medium' } = routeOf(state, policy)
  const last = state.requirement ?? {}
  const requirement = {
    tier: highestOf([met.tier, last.tier]),
    stage: highestOf([met.stage, last.stage]),
    model: met.model && strengthOf(met.model) > strengthOf(model) ? met.model : last.model,
    effort: met.effort && effortRank(met.effort) > effortRank(effort) ? met.effort : last.effort,
  }

  return { ...state, requirement: unlessEmpty(requirement) }
}
