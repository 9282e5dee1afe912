import { rankOf, TIERS, type Tier } from './tiers'

/** The chance of each tier. */
export type Odds = Record<Tier, number>

/** What a judge makes of a prompt. Every number is a probability, and `tiers` sums to 1. */
export type Verdict = {
  tiers: Odds
  /** The person says that the last attempt failed or was wrong. */
  stuck: number
  /** The message alone does not show the work: an approval, "continue", an answer to a question. */
  follows: number
  /** The message starts work unrelated to what came before. */
  newTask: number
  /** The embedded judge's calibration is known, so the rules have thresholds of their own for it. */
  isEmbedded?: boolean
}

export function chanceAtLeast(verdict: Pick<Verdict, 'tiers'>, tier: Tier): number {
  return TIERS.slice(rankOf(tier)).reduce((sum, each) => sum + verdict.tiers[each], 0)
}

export const chanceOfDeep = ({ deep, max }: Odds): number => deep + max

export function chanceAtMost(verdict: Verdict, tier: Tier): number {
  return TIERS.slice(0, rankOf(tier) + 1).reduce((sum, each) => sum + verdict.tiers[each], 0)
}

/** The chance that the work reaches quick, standard, deep and max. */
export const reachOf = (tiers: Verdict['tiers']): number[] => TIERS.slice(1).map(tier => chanceAtLeast({ tiers }, tier))

export function tiersFrom([quick = 0, standard = 0, deep = 0, max = 0]: readonly number[]): Verdict['tiers'] {
  // Rounding can leave a difference a hair under zero.
  const between = (reached: number, passed: number): number => Math.max(0, reached - passed)

  return {
    trivial: between(1, quick),
    quick: between(quick, standard),
    standard: between(standard, deep),
    deep: between(deep, max),
    max,
  }
}

/** The lowest of the tiers that score highest. */
export const topTier = (scores: Record<Tier, number>): Tier =>
  TIERS.reduce((best, tier) => (scores[tier] > scores[best] ? tier : best))

/** The verdict for work whose tier is given. */
export function certainOf(tier: Tier): Verdict {
  const tiers = { trivial: 0, quick: 0, standard: 0, deep: 0, max: 0, [tier]: 1 }

  return { tiers, stuck: 0, follows: 0, newTask: 0 }
}

type Thresholds = {
  /** A fresh choice is the lowest tier that covers this much of the probability. Nothing under deep is chosen unless standard does. */
  cover: Record<Tier, number>
  /** Work this likely to be deep does not run below the session's own model. */
  mayBeDeep: number
  follows: number
  /** Enough to end what a person chose. */
  newTask: number
  /** Enough to end only what tiergear set by itself. */
  mayBeNewTask: number
}

const UNMEASURED: Thresholds = {
  cover: { trivial: 0.75, quick: 0.75, standard: 0.75, deep: 0.75, max: 0 },
  mayBeDeep: 0.3,
  follows: 0.5,
  newTask: 0.85,
  mayBeNewTask: 0.85,
}

/** The probabilities that the rules act on, apart from those that are plugin options. */
export const THRESHOLDS: Record<'embedded' | 'others', Thresholds> = {
  // Chosen by cross-validation: see docs/savings.md. Quick against standard is only a matter of effort, so it takes less.
  embedded: {
    ...UNMEASURED,
    cover: { ...UNMEASURED.cover, quick: 0.6, standard: 0.9 },
    mayBeDeep: 0.16,
    newTask: 0.5,
    mayBeNewTask: 0.2,
  },
  others: UNMEASURED,
}

export const thresholdsFor = (verdict: Verdict): Thresholds => THRESHOLDS[verdict.isEmbedded ? 'embedded' : 'others']

// Sums of rounded probabilities can fall a hair short of a threshold that they meet.
export const meets = (chance: number, threshold: number): boolean => chance >= threshold - 1e-9

export const isFollowUp = (verdict: Verdict): boolean => meets(verdict.follows, thresholdsFor(verdict).follows)
/** For what is costly to miss, half the evidence will do. */
export const mayFollow = (verdict: Verdict): boolean => meets(verdict.follows, thresholdsFor(verdict).follows / 2)
export const isNewTask = (verdict: Verdict): boolean => meets(verdict.newTask, thresholdsFor(verdict).newTask)
export const mayBeNewTask = (verdict: Verdict): boolean => meets(verdict.newTask, thresholdsFor(verdict).mayBeNewTask)
export const mayBeDeep = (verdict: Verdict): boolean =>
  meets(chanceAtLeast(verdict, 'deep'), thresholdsFor(verdict).mayBeDeep)
