import { FAMILIES, isStronger, type ModelName, stronger, weaker } from '../core/models'
import { isEffortGiven, isModelGiven } from '../core/tables'
import { type Effort, highestEffort, isAbove, lowestEffort, rankOf, TIERS, type Tier } from '../core/tiers'
import { chanceOfDeep } from '../core/verdict'
import { entryOn, isWarm } from '../costs/cache'
import { forbidsDetour } from './bounds'
import { needOf, type Tolerance, toleranceOf } from './dial'
import type { Latitude, Reason } from './events'
import { cellOf, effortFor, type Policy } from './policy'
import { followsTable, heldModelOf, type RoutingState } from './state'

/** A route that is good enough, before the bounds have had their say. Its effort depends on the model that is left. */
export type Wish = { model: ModelName; effort: (model: ModelName) => Effort | undefined; reason?: Reason }

/** Table A's model where the cache allows a move, and otherwise the one that is held. */
function heldOrNamed(tier: Tier, state: RoutingState, policy: Policy, { isAfresh, isUpward }: Latitude): ModelName {
  const { tables, situation } = policy
  const [held, named] = [heldModelOf(state, policy), tables.models[tier]]
  const isLaunchedAbove = state.session.launch !== undefined && isStronger(named, situation.ownModel)
  const moveTo = (model: ModelName): ModelName => (isUpward ? stronger(held, model) : model)
  if (followsTable(state, policy)) return moveTo(named)
  if (isAfresh) return moveTo(isLaunchedAbove ? named : weaker(named, situation.ownModel))

  return isLaunchedAbove || cellOf(held, tier, policy) === null ? stronger(held, named) : held
}

/** For deep work only the own effort or more is good enough, unless the user's own table says otherwise. */
function tableOrOwnEffort(model: ModelName, tier: Tier, policy: Policy): Effort | undefined {
  const effort = effortFor(model, tier, policy)
  if (!effort || isEffortGiven(policy.tables, model, tier)) return effort

  return highestEffort([effort, policy.situation.ownEffort])
}

/** The tables' route on a held model. Work that is or may be deep goes back to the own model. */
function tableWish(tier: Tier, state: RoutingState, policy: Policy, latitude: Latitude): Wish {
  const { ownModel } = policy.situation
  const isDeep = isAbove(tier, 'standard')
  const needsOwn = state.task.needsOwn === true && !state.turn.marker
  const model = heldOrNamed(tier, state, policy, latitude)
  const isLifted = (needsOwn || isDeep) && isStronger(ownModel, model)

  return {
    model: isLifted ? ownModel : model,
    reason: isLifted ? 'may be deep' : latitude.isAfresh ? 'cold cache' : undefined,
    effort: chosen => (isDeep || needsOwn ? tableOrOwnEffort : effortFor)(chosen, tier, policy),
  }
}

/** The weakest model that is good enough for easy work: Haiku as far as the dial trusts it, and else table A's. */
function weakestFor(tier: Tier, haikuUpTo: Tier, state: RoutingState, policy: Policy): ModelName {
  const { tables, situation } = policy
  const { ownModel, caches, now } = situation
  const named = tables.models[tier]
  if (forbidsDetour(state, policy)) {
    const home = FAMILIES.findLast(model => !isStronger(model, ownModel) && isWarm(caches, model, now))

    return stronger(named, home ?? named)
  }
  const given = TIERS.slice(0, rankOf(tier) + 1).findLast(each => isModelGiven(tables, each))
  if (given === tier) return named
  const trusted = isAbove(tier, haikuUpTo) ? named : 'haiku'

  return given ? stronger(trusted, tables.models[given]) : trusted
}

/** Every route that is good enough for a turn that is not deep, the lowest effort first. */
function easyWishes(tier: Tier, tolerance: Tolerance, state: RoutingState, policy: Policy, latitude: Latitude): Wish[] {
  const { tables, situation } = policy
  const { ownModel, ownEffort, caches } = situation
  const held = heldModelOf(state, policy)
  const good = weaker(weakestFor(tier, tolerance.haikuUpTo, state, policy), ownModel)
  const weakest = latitude.isUpward && state.turn.standing ? stronger(held, good) : good
  const between = isModelGiven(tables, tier) ? [] : [tables.models.standard]
  const models = [weakest, ...between, held, ownModel].filter(
    model => !isStronger(weakest, model) && !isStronger(model, stronger(ownModel, held)),
  )
  const { odds } = state.turn
  const isSurelyNotDeep =
    odds !== undefined && chanceOfDeep(odds) < tolerance.deepAtLowEffort && !forbidsDetour(state, policy)

  const leastEffort = (model: ModelName): Effort | undefined => {
    const effort = effortFor(model, tier, policy)
    if (!effort || isEffortGiven(tables, model, tier) || isStronger(ownModel, model)) return effort
    const standsIn = isSurelyNotDeep && isStronger(model, tables.models.standard)

    return standsIn ? 'low' : lowestEffort([effort, ownEffort])
  }
  // Where a change of effort loses the cache, the effort that the cache was written at may be the cheapest.
  const cachedEffort = (model: ModelName): Effort | undefined =>
    highestEffort([leastEffort(model), entryOn(caches, model)?.effort])

  return [leastEffort, cachedEffort].flatMap(effort => [...new Set(models)].map(model => ({ model, effort })))
}

/** The routes that are good enough for the work. Of several, the resolver takes the cheapest. */
export function wishesFor(
  { tier, tierBound }: { tier: Tier; tierBound?: Reason },
  state: RoutingState,
  policy: Policy,
  latitude: Latitude,
): Wish[] {
  const tolerance = toleranceOf(state, policy)
  if (!tolerance) return [tableWish(tier, state, policy, latitude)]
  const { session, task, turn } = state
  const { ownModel, ownEffort, caches, now } = policy.situation
  const { standing } = turn
  const held = heldModelOf(state, policy)
  if (latitude.isUpward && standing?.tier && !isAbove(tier, standing.tier)) {
    return [{ model: held, effort: () => standing.effort }]
  }
  if (isAbove(tier, 'standard')) {
    const wish = tableWish(tier, state, policy, { isAfresh: !standing && !isWarm(caches, held, now) })
    // Plan mode asks for no less than the own route. More is spent only on the judge's word or a person's.
    const effort = tierBound === 'plan mode' ? (): Effort => ownEffort ?? 'medium' : wish.effort

    return [{ model: wish.model, effort, reason: 'deep work' }]
  }
  const isInDoubt = turn.isJudged && !turn.marker && needOf(turn.odds, tolerance).isInDoubt && !session.pick
  const isStuck = Object.values(task.stuck ?? {}).some(Boolean)
  if (isInDoubt || isStuck || turn.marker?.isLoan || (session.pick && task.needsOwn)) {
    const isWarmAbove = isStronger(held, ownModel) && isWarm(caches, held, now)
    const models = !isWarmAbove ? [ownModel] : isStuck ? [held] : [held, ownModel]

    return models.map(model => ({ model, effort: () => ownEffort ?? 'medium', reason: turn.odds && 'may be deep' }))
  }

  return easyWishes(tier, tolerance, state, policy, latitude)
}
