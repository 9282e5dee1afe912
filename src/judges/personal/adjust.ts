import { reachOf, tiersFrom, type Verdict } from '../../core/verdict'
import { embeddedAnswer, rate } from '../embedded/judge'
import type { Judge, Question } from '../judge'
import { type Features, featuresOf } from './features'
import { CELLS_IN_SLOT, type Layer, WEIGHTS_IN_SLOT } from './layer'

/** A weight of this many units changes the log of the odds by 1. */
export const UNITS = 2048

/** How many times a layer can multiply the odds of reaching a tier, and divide them: for quick, standard, deep and max. */
const MOST_RAISED = 12
const MOST_LOWERED = [12, 12, 5, 5]

function withOddsTimes(chance: number, factor: number): number {
  return (chance * factor) / (chance * factor + Math.max(0, 1 - chance))
}

/** The chances of reaching each tier, after the layer has moved each step from one tier to the next. No bound applies. */
export function movedReach(cells: Layer['cells'], features: Features, reach: readonly number[]): number[] {
  let moved = 1

  return reach.map((chance, step) => {
    const weightIn = (slot: number): number => (step < WEIGHTS_IN_SLOT ? (cells[slot * CELLS_IN_SLOT + step] ?? 0) : 0)
    const shift = features.reduce((sum, [slot, value]) => sum + weightIn(slot) * value, 0) / UNITS
    // Past this the chance is 0 or 1 anyway, and the factor could overflow.
    const factor = Math.exp(Math.max(-30, Math.min(30, shift)))
    moved *= withOddsTimes(chance / ((reach[step - 1] ?? 1) || 1), factor)

    return moved
  })
}

/** `base` is the shipped model's verdict on the question. The flags are left as they are. */
export function adjust(layer: Layer, question: Question, base: Verdict): Verdict {
  if (layer.lessons === 0) return base
  const before = reachOf(base.tiers)
  const floors = before.map((was, step) => withOddsTimes(was, 1 / (MOST_LOWERED[step] ?? 1)))
  const reach = movedReach(layer.cells, featuresOf(question, base.follows), before).map((chance, step) =>
    Math.min(Math.max(chance, ...floors.slice(step)), withOddsTimes(before[step] ?? 0, MOST_RAISED)),
  )

  return { ...base, tiers: tiersFrom(reach) }
}

/** The embedded judge's verdict for this person. It abstains whenever the shipped model does. */
export function personalJudge(layer: Layer | undefined): Judge {
  return async question => {
    const base = rate(question)

    return embeddedAnswer(base && layer ? adjust(layer, question, base) : base)
  }
}
