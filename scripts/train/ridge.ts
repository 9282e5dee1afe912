import { type Lexicon, slotsIn, type Vocabulary, type vectorOf } from '../../src/judges/embedded/lexicon'
import { repeatableRandom, shuffled } from './random'
import { spreadOf } from './statistics'

export type Vector = ReturnType<typeof vectorOf>

/** A sample with no target is left out. */
type Sample = { vector: Vector; target: number | undefined; weight: number }

export function product(weights: ArrayLike<number>, { slots, values }: Vector): number {
  let sum = 0
  for (let at = 0; at < slots.length; at++) sum += (weights[slots[at] ?? 0] ?? 0) * (values[at] ?? 0)

  return sum
}

/** Ridge regression on standardised targets, by dual coordinate descent. The weights are added to `into`. */
export function addRidge(
  into: Float64Array,
  samples: readonly Sample[],
  penalty: number,
  passes: number,
): Float64Array {
  const rows = samples.flatMap(({ vector, target, weight }) => {
    if (target === undefined || vector.slots.length === 0) return []
    const squares = vector.values.reduce((sum, value) => sum + value * value, 0)

    return [{ vector, target, slack: penalty / weight, size: Math.max(1, squares), dual: 0 }]
  })
  const { mean, deviation } = spreadOf(rows.map(row => row.target))
  const random = repeatableRandom()
  for (let pass = 0; pass < passes; pass++)
    for (const row of shuffled(rows, random)) {
      const { slots, values } = row.vector
      const error = (row.target - mean) / (deviation || 1) - row.slack * row.dual - product(into, row.vector)
      const step = error / (row.size + row.slack)
      row.dual += step
      for (let at = 0; at < slots.length; at++) {
        const slot = slots[at] ?? 0
        into[slot] = (into[slot] ?? 0) + step * (values[at] ?? 0)
      }
    }

  return into
}

/** Rounds to eight bits. A column has one score's weight for each slot of the table. */
export function lexiconOf(vocabulary: Vocabulary, columns: readonly Float64Array[]): Lexicon {
  const weights = new Int8Array(slotsIn(vocabulary.table) * columns.length)
  const scales = columns.map((exact, column) => {
    const scale = exact.reduce((most, weight) => Math.max(most, Math.abs(weight)), Number.EPSILON) / 127
    exact.forEach((weight, slot) => {
      weights[slot * columns.length + column] = Math.round(weight / scale)
    })

    return scale
  })

  return { ...vocabulary, weights: Buffer.from(weights.buffer).toString('latin1'), scales }
}
