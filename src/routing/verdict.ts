import { rankOf, TIERS, type Tier } from './tiers'

/** What a judge makes of a prompt. Every number is a probability, and `tiers` sums to 1. */
export type Verdict = {
  tiers: Record<Tier, number>
  /** The person says that the last attempt failed or was wrong. */
  stuck: number
  /** The message alone does not show the work: an approval, "continue", an answer to a question. */
  follows: number
  /** The message starts work unrelated to what came before. */
  newTask: number
  /** The judge's single best guess, where it has a better one than the most probable tier. */
  guess?: Tier
  /** The embedded judge's calibration is known, so the rules have thresholds of their own for it. */
  isEmbedded?: boolean
}

export function chanceAtLeast(verdict: Verdict, tier: Tier): number {
  return TIERS.slice(rankOf(tier)).reduce((sum, each) => sum + verdict.tiers[each], 0)
}

export function chanceAtMost(verdict: Verdict, tier: Tier): number {
  return TIERS.slice(0, rankOf(tier) + 1).reduce((sum, each) => sum + verdict.tiers[each], 0)
}

/** The lowest of the tiers that score highest. */
export const topTier = (scores: Record<Tier, number>): Tier =>
  TIERS.reduce((best, tier) => (scores[tier] > scores[best] ? tier : best))

export const bestGuess = (verdict: Verdict): Tier => verdict.guess ?? topTier(verdict.tiers)
