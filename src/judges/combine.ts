import { rankOf, TIERS, type Tier } from '../core/tiers'
import { chanceAtLeast, isNewTask, reachOf, tiersFrom, type Verdict } from '../core/verdict'

/** How often another judge is assumed to name the right tier, one beside it, and any other. Nobody has measured it. */
const CHANCE_BY_DISTANCE = [0.7, 0.15]
const CHANCE_OF_FAR_MISS = 0.01
const LIKELY_DEEP = 0.35
/** The share of the way that an opinion takes a verdict down. With more, the dials exceed their limits on risk in training. */
const LOWERING = 0.5
/** How often another judge is assumed to see a new task where there is one, and where there is none. Also unmeasured. */
const SEES_NEW_TASK = { rightly: 0.7, wrongly: 0.05 }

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

/** New tasks are rare, so neither judge's word is enough alone: Bayes' rule for a yes and a no, as far as each is meant. */
function newTaskAfter(own: number, said: number): number {
  const { rightly, wrongly } = SEES_NEW_TASK
  const given = (ifNew: number, ifNot: number): number => (own * ifNew) / (own * ifNew + (1 - own) * ifNot)

  return said * given(rightly, wrongly) + (1 - said) * given(1 - rightly, 1 - wrongly)
}

/** The embedded verdict with a second opinion, which raises it more readily than it lowers it. */
export function combine(own: Verdict, opinion: Verdict): Verdict {
  const lowering = isLikelyDeep(own) ? 0 : LOWERING
  const after = reachOf(tiersAfter(own.tiers, opinion.tiers))
  const reach = reachOf(own.tiers).map((was, at) => {
    const change = (after[at] ?? 0) - was

    return was + (change < 0 ? lowering * change : change)
  })

  return {
    ...own,
    tiers: tiersFrom(reach),
    stuck: (own.stuck + opinion.stuck) / 2,
    follows: (own.follows + opinion.follows) / 2,
    newTask: newTaskAfter(own.newTask, opinion.newTask),
  }
}

/** True when a second opinion's yes would make this a new task, and its no would not. */
export function isNewTaskInDoubt(own: Verdict): boolean {
  const isNewIf = (said: number): boolean => isNewTask({ ...own, newTask: newTaskAfter(own.newTask, said) })

  return isNewIf(1) !== isNewIf(0)
}
