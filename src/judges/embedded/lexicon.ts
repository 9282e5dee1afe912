/** What a prompt's terms are scored on. `opens` is opening a conversation or a new task, and `work` what the turn then took. */
export const SCORES = ['tier', 'isTrivial', 'isDeep', 'isEasy', 'stuck', 'follows', 'opens', 'work'] as const
export type Score = (typeof SCORES)[number]

/** A byte in each character, as `atob` gives them. Copying them into an array would cost more than a verdict. */
type Bytes = Pick<string, 'length' | 'charCodeAt'>

/**
 * An open-addressed hash table of the terms seen in training, which holds no text. A slot has sixteen bits of its term
 * (0 where it is free), then how much the term counts in a text, in units of `1 / FULL_STRENGTH`.
 */
export type Vocabulary = { table: string }

export const SLOT_BYTES = 3

export type Lexicon = Vocabulary & {
  /** In each slot, a signed byte for each score, in units of its scale. */
  weights: string
  scales: readonly number[]
}

export const FULL_STRENGTH = 64

/** Counted into every text's length, so that one or two known terms do not speak as loudly as a sentence. */
const UNSAID = 5 * FULL_STRENGTH ** 2

export const markOf = (term: number): number => term >>> 16 || 1

export const slotsIn = (table: Bytes): number => table.length / SLOT_BYTES

const markAt = (table: Bytes, slot: number): number =>
  table.charCodeAt(slot * SLOT_BYTES) | (table.charCodeAt(slot * SLOT_BYTES + 1) << 8)

const strengthAt = (table: Bytes, slot: number): number => table.charCodeAt(slot * SLOT_BYTES + 2)

/** The slot that holds `term`, or the free one where it would go. */
export function slotOf(table: Bytes, term: number): number {
  const mark = markOf(term)
  const count = slotsIn(table)
  let slot = (term & 0x3fffffff) % count
  for (let found = markAt(table, slot); found !== 0 && found !== mark; found = markAt(table, slot)) {
    slot = slot + 1 < count ? slot + 1 : 0
  }

  return slot
}

export const isKnown = ({ table }: Vocabulary, term: number): boolean => markAt(table, slotOf(table, term)) !== 0

/** The known terms, each once, as a vector no longer than 1. */
export function vectorOf({ table }: Vocabulary, terms: readonly number[]): { slots: number[]; values: number[] } {
  const seen = new Int32Array((slotsIn(table) >> 5) + 1)
  const slots: number[] = []
  let squares = UNSAID
  for (const term of terms) {
    const slot = slotOf(table, term)
    const bits = seen[slot >> 5] ?? 0
    if (markAt(table, slot) === 0 || bits & (1 << slot)) continue
    seen[slot >> 5] = bits | (1 << slot)
    slots.push(slot)
    squares += strengthAt(table, slot) ** 2
  }
  const length = Math.sqrt(squares)

  return { slots, values: slots.map(slot => strengthAt(table, slot) / length) }
}

/** One number for each score, in standard deviations from the average text. */
export function scoresOf(lexicon: Lexicon, terms: readonly number[]): number[] {
  const { weights, scales } = lexicon
  const { slots, values } = vectorOf(lexicon, terms)

  return scales.map((scale, score) => {
    let sum = 0
    for (let at = 0; at < slots.length; at++)
      sum += (values[at] ?? 0) * ((weights.charCodeAt((slots[at] ?? 0) * scales.length + score) << 24) >> 24)

    return sum * scale
  })
}
