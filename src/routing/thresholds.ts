import type { Tier } from './tiers'
import type { Verdict } from './verdict'

type Thresholds = {
  /** A fresh choice is the lowest tier that covers this much of the probability. Nothing under deep is chosen unless standard does. */
  cover: Record<Tier, number>
  /** Work this likely to be deep does not run below the session's own model. */
  mayBeDeep: number
  follows: number
  newTask: number
}

const UNMEASURED: Thresholds = {
  cover: { trivial: 0.75, quick: 0.75, standard: 0.75, deep: 0.75, max: 0 },
  mayBeDeep: 0.3,
  follows: 0.5,
  newTask: 0.85,
}

/** The probabilities that the rules act on, apart from those that are plugin options. */
export const THRESHOLDS: Record<'embedded' | 'others', Thresholds> = {
  // Chosen by cross-validation: see docs/savings.md. Quick against standard is only a matter of effort, so it takes less.
  embedded: { ...UNMEASURED, cover: { ...UNMEASURED.cover, quick: 0.6, standard: 0.85 }, mayBeDeep: 0.35 },
  others: UNMEASURED,
}

export const thresholdsFor = (verdict: Verdict): Thresholds => THRESHOLDS[verdict.isEmbedded ? 'embedded' : 'others']
