import { reachOf, tiersFrom, type Verdict } from '../../core/verdict'
import { tiersAfter } from '../combine'
import type { Question } from '../judge'
import { movedReach, UNITS } from './adjust'
import { type Features, featuresOf } from './features'
import { CELLS_IN_SLOT, type Layer, WEIGHTS_IN_SLOT } from './layer'

export type Teacher = 'judge' | 'person'

/** It holds no text and nothing of a layer, so it applies to whichever layer is stored by the time it is learnt. */
export type Lesson = { features: Features; base: Verdict['tiers']; taught: Verdict['tiers']; source: Teacher }

const RATES: Record<Teacher, number> = { judge: 1.5, person: 2.5 }
/** Work that is harder than was thought is harder at every step, so each step takes this much of all three's errors. */
const SHARED_ERROR = 0.7
/** A slot's steps shrink as it is used, and then stay the same so that it can follow a change of habit. */
const SETTLING_USES = 10
const MOST_USES = 160
const LARGEST_WEIGHT = 2 ** 15 - 1

/** `base` is the shipped model's verdict on the question, with no layer. */
export function lessonOf(question: Question, base: Verdict, taught: Verdict, source: Teacher): Lesson {
  return { features: featuresOf(question, base.follows), base: base.tiers, taught: taught.tiers, source }
}

/** How much more often than expected the work took each step. A person is believed, and a judge may be a tier off. */
function errorsOf(cells: Int16Array, { features, base, taught, source }: Lesson): number[] {
  const expected = movedReach(cells, features, reachOf(base))
  const found = reachOf(source === 'person' ? taught : tiersAfter(tiersFrom(expected), taught))
  const errors = expected.slice(0, WEIGHTS_IN_SLOT).map((chance, step) => {
    const chanceOfStep = chance / ((expected[step - 1] ?? 1) || 1)

    return (found[step] ?? 0) - (found[step - 1] ?? 1) * chanceOfStep
  })
  const shared = SHARED_ERROR * errors.reduce((sum, error) => sum + error, 0)

  return errors.map(error => error + shared)
}

/** One step of gradient descent for each lesson, on what the shipped model and the layer together get wrong. */
export function learn(layer: Layer, lessons: readonly Lesson[]): Layer {
  const cells = layer.cells.slice()
  for (const lesson of lessons) {
    const errors = errorsOf(cells, lesson)
    for (const [slot, value] of lesson.features) {
      const first = slot * CELLS_IN_SLOT
      const uses = Math.max(0, cells[first + WEIGHTS_IN_SLOT] ?? 0)
      const rate = (UNITS * RATES[lesson.source] * value) / Math.sqrt(1 + uses / SETTLING_USES)
      errors.forEach((error, step) => {
        const weight = (cells[first + step] ?? 0) + Math.round(rate * error)
        cells[first + step] = Math.max(-LARGEST_WEIGHT, Math.min(LARGEST_WEIGHT, weight))
      })
      cells[first + WEIGHTS_IN_SLOT] = Math.min(MOST_USES, uses + 1)
    }
  }

  return { lessons: layer.lessons + lessons.length, cells }
}
