import { highestOf, type Tier } from '../core/tiers'
import { chanceOfDeep, meets, type Odds } from '../core/verdict'
import type { Dial, RoutingOptions } from './options'
import type { Policy } from './policy'
import type { RoutingState } from './state'

/** How much doubt a dial accepts. Each limit is on the chance that a turn needs more than its route gives. */
export type Tolerance = {
  /** Of deep work, for any route below the own model and effort. */
  deep: number
  /** Of standard or harder work, for a turn to count as quick. */
  standard: number
  /** Of deep work, for a stronger model at low effort to stand in for standard's route. */
  deepAtLowEffort: number
  /** The hardest work that Haiku is good enough for. */
  haikuUpTo: Tier
  /** What it is taken to cost, in dollars, if standard work on a weaker model proves deep: no risk is run for pennies. */
  mishap: number
}

/** Chosen on the training set, each prompt judged by a model that never saw its owner: see docs/savings.md. */
export const TOLERANCES: Record<Exclude<Dial, 'careful'>, Tolerance> = {
  balanced: { deep: 0.15, standard: 0.32, deepAtLowEffort: 0.05, haikuUpTo: 'quick', mishap: 0 },
  frugal: { deep: 0.26, standard: 0.4, deepAtLowEffort: 0.1, haikuUpTo: 'standard', mishap: 3.8 },
}

/** More than the own effort is spent only on a tier that is this likely. From here up, 87% of training verdicts were right. */
const SURE = 0.8
/** Trivial against quick is only a matter of Haiku's effort. */
const TRIVIAL = 0.5

/** The option that says when the model moves is a choice of `careful`, whose rule that is. */
export const configuredDialOf = (options: RoutingOptions): Dial =>
  options.switchModelMidSession ? 'careful' : options.savings

export function dialOf({ session }: RoutingState, { options, situation }: Policy): Dial {
  const isFrugalForNow = (situation.limitNotes?.frugalUntil ?? 0) > situation.now

  // A launched session's own model is only the first that its tier was given, so there is none to come back to.
  if (session.launch) return session.dial ?? 'careful'

  return session.dial ?? (isFrugalForNow ? 'frugal' : configuredDialOf(options))
}

/** Undefined under `careful`, which prices nothing. */
export function toleranceOf(state: RoutingState, policy: Policy): Tolerance | undefined {
  const dial = dialOf(state, policy)

  return dial === 'careful' ? undefined : TOLERANCES[dial]
}

/** The tier that a turn is routed for. In doubt, or with no verdict, that is standard on the own model and effort. */
export function needOf(odds: Odds | undefined, tolerance: Tolerance): { tier: Tier; isInDoubt?: boolean } {
  if (!odds) return { tier: 'standard', isInDoubt: true }
  const deep = chanceOfDeep(odds)
  if (meets(deep, SURE)) return { tier: meets(odds.max, SURE) ? 'max' : 'deep' }
  if (deep >= tolerance.deep) return { tier: 'standard', isInDoubt: true }
  if (deep + odds.standard >= tolerance.standard) return { tier: 'standard' }

  return { tier: meets(odds.trivial, TRIVIAL) ? 'trivial' : 'quick' }
}

/** The tier that work rests on before any bound: the session's under `careful` or a pick, and else the turn's own, if it has a verdict. */
export function restingTierOf(state: RoutingState, policy: Policy): Tier | undefined {
  const { session, turn } = state
  const tolerance = toleranceOf(state, policy)
  if (!tolerance || session.pick || !turn.isJudged) return highestOf([session.tier, turn.marker?.tier])

  return turn.marker?.tier ?? (turn.odds && needOf(turn.odds, tolerance).tier)
}
