import { kindOf } from './terms'

/** What each term is scored on. The last is the amount of work that the turn went on to take. */
export const SCORES = ['tier', 'isTrivial', 'isDeep', 'stuck', 'follows', 'newTask', 'work'] as const

/** An open-addressed hash table of the terms seen in training. It holds no text. */
export type Lexicon = {
  /** Sixteen bits of each slot's term, or 0 where the slot is free. */
  marks: Uint16Array
  /** `SCORES.length` weights a slot, in units of `scales`. */
  weights: Int8Array
  scales: readonly number[]
}

/** How much a term of each kind counts, in the order of `KINDS`. */
export const KIND_VALUES: number[] = [1, 1, 0.8, 0.4, 1, 2, 1, 1]

export const markOf = (term: number): number => term >>> 16 || 1

/** The slot that holds `term`, or the free one where it would go. */
export function slotOf(marks: Uint16Array, term: number): number {
  const mark = markOf(term)
  let slot = (term >>> 0) % marks.length
  while (marks[slot] !== 0 && marks[slot] !== mark) slot = (slot + 1) % marks.length

  return slot
}

export const isKnown = (marks: Uint16Array, term: number): boolean => marks[slotOf(marks, term)] !== 0

/** The known terms, each once, as a vector of length 1. */
export function vectorOf(marks: Uint16Array, terms: readonly number[]): { slots: number[]; values: number[] } {
  const seen = new Uint32Array((marks.length >> 5) + 1)
  const slots: number[] = []
  const values: number[] = []
  let squares = 0
  for (const term of terms) {
    const slot = slotOf(marks, term)
    const bits = seen[slot >> 5] ?? 0
    if (marks[slot] === 0 || bits & (1 << slot)) continue
    seen[slot >> 5] = bits | (1 << slot)
    const value = KIND_VALUES[kindOf(term)] ?? 0
    slots.push(slot)
    values.push(value)
    squares += value * value
  }
  const length = Math.sqrt(squares)

  return { slots, values: values.map(value => value / length) }
}

/** One number for each of `SCORES`, where 0 is the average prompt. */
export function scoresOf({ marks, weights, scales }: Lexicon, terms: readonly number[]): number[] {
  const { slots, values } = vectorOf(marks, terms)

  return scales.map((scale, score) => {
    let sum = 0
    for (let at = 0; at < slots.length; at++)
      sum += (values[at] ?? 0) * (weights[(slots[at] ?? 0) * SCORES.length + score] ?? 0)

    return sum * scale
  })
}
