import { rankOf, TIERS, type Tier } from '../core/tiers'
import { chanceAtLeast, reachOf, tiersFrom, type Verdict } from '../core/verdict'

/** How often another judge is assumed to name the right tier, one beside it, and any other. Nobody has measured it. */
const CHANCE_BY_DISTANCE = [0.7, 0.15]
const CHANCE_OF_FAR_MISS = 0.01
const LIKELY_DEEP = 0.35

/** Bayes' rule. However sure the opinion says it is, it counts as one answer from a judge that is often a tier off. */
export function tiersAfter(tiers: Verdict['tiers'], opinion: Verdict['tiers']): Verdict['tiers'] {
  const likelihood = (truth: Tier): number =>
    TIERS.reduce(
      (sum, said) =>
        sum + opinion[said] * (CHANCE_BY_DISTANCE[Math.abs(rankOf(said) - rankOf(truth))] ?? CHANCE_OF_FAR_MISS),
      0,
    )
  const shares = TIERS.map(tier => [tier, tiers[tier] * likelihood(tier)] as const)
  const total = shares.reduce((sum, [, share]) => sum + share, 0)

  return { ...tiers, ...Object.fromEntries(shares.map(([tier, share]) => [tier, share / total])) }
}

/** No opinion of a small model talks such work down. */
export const isLikelyDeep = (own: Verdict): boolean => chanceAtLeast(own, 'deep') >= LIKELY_DEEP

/** The embedded verdict with a second opinion. */
export function combine(own: Verdict, opinion: Verdict): Verdict {
  const least = isLikelyDeep(own) ? reachOf(own.tiers) : []
  const reach = reachOf(tiersAfter(own.tiers, opinion.tiers)).map((chance, at) => Math.max(chance, least[at] ?? 0))

  return {
    ...own,
    tiers: tiersFrom(reach),
    stuck: (own.stuck + opinion.stuck) / 2,
    follows: (own.follows + opinion.follows) / 2,
    newTask: (own.newTask + opinion.newTask) / 2,
  }
}
