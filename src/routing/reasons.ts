import { atLeast, isAbove } from '../core/tiers'
import { isLiftedByProject, isOnOwnValues, requirementOf, tierInEffect } from './bounds'
import type { Reason } from './events'
import { isBelowOwn } from './model-rules'
import type { Policy } from './policy'
import type { RoutingState } from './state'

/** Reasons that say little, and give way to any other cause. */
const QUIET: readonly Reason[] = ['same tier', 'low confidence', 'first turn', 'first decision', 'follow-up', 'command']
const OF_THE_BASE_TIER = /^(?:harder step|easier step|instant switch|cold cache|no answer|keeping the cache)/

function isLiftedByPlan(state: RoutingState, policy: Policy): boolean {
  const tier = tierInEffect({ ...state, marker: undefined }, policy)

  return state.isPlanning === true && tier !== undefined && isAbove(tier, atLeast(state.tier ?? 'trivial', state.loan))
}

/** A ruling's own reason, unless something that outranks the base tier decided what the step runs on. */
export function reasonFor(before: RoutingState, after: RoutingState, ruled: Reason, policy: Policy): Reason {
  const isQuiet = QUIET.includes(ruled)
  const mayGiveWay = isQuiet || OF_THE_BASE_TIER.test(ruled)
  const { model, effort } = requirementOf(after)
  const hasLeftPlan = before.isPlanning && !after.isPlanning && isAbove('deep', tierInEffect(after, policy) ?? 'deep')
  // A launched session's own values are the launch's, which nobody changed by hand.
  if (isQuiet && isOnOwnValues(after, policy) && !after.launch) return 'manual change'
  if (isQuiet && before.loan && !after.loan && before.tier === after.tier) return 'no longer stuck'
  if (mayGiveWay && (isLiftedByProject(after, policy) || (model ?? effort) !== undefined)) return 'project rule'
  const mayGiveWayToPlan = mayGiveWay || ruled === 'at floor'
  if (mayGiveWayToPlan && isLiftedByPlan(after, policy)) return 'plan mode'
  if (mayGiveWayToPlan && hasLeftPlan) return 'plan mode ended'
  if (!isQuiet || before.model === after.model) return ruled
  if (before.requirement?.model) return 'project rule'
  if (!before.hasSent || before.tier !== after.tier || ruled === 'command') return ruled

  return isBelowOwn(before, policy) && after.model === undefined ? 'may be deep' : 'cold cache'
}

/** The judge's number says nothing of a decision that one of these made. */
export const isUnjudged = (reason: Reason): boolean => reason === 'project rule' || reason.startsWith('plan mode')
