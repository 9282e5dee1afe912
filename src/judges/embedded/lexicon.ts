/** What each term is scored on. The last is the amount of work that the turn went on to take. */
export const SCORES = ['tier', 'isTrivial', 'isDeep', 'isEasy', 'stuck', 'follows', 'newTask', 'work'] as const
export type Score = (typeof SCORES)[number]

/** An open-addressed hash table of the terms seen in training. It holds no text. */
export type Vocabulary = {
  /** Sixteen bits of each slot's term, or 0 where the slot is free. */
  marks: Uint16Array
  /** How much each slot's term counts in a text, in units of `1 / FULL_STRENGTH`. A rare term counts for more. */
  strengths: Uint8Array
}

export type Lexicon = Vocabulary & {
  /** `SCORES.length` weights a slot, in units of `scales`. */
  weights: Int8Array
  scales: readonly number[]
}

export const FULL_STRENGTH = 64

/** Counted into every text's length, so that one or two known terms do not speak as loudly as a sentence. */
const UNSAID = 10 * FULL_STRENGTH ** 2

export const markOf = (term: number): number => term >>> 16 || 1

/** The slot that holds `term`, or the free one where it would go. */
export function slotOf(marks: Uint16Array, term: number): number {
  const mark = markOf(term)
  let slot = (term & 0x3fffffff) % marks.length
  while (marks[slot] !== 0 && marks[slot] !== mark) slot = slot + 1 < marks.length ? slot + 1 : 0

  return slot
}

export const isKnown = ({ marks }: Vocabulary, term: number): boolean => marks[slotOf(marks, term)] !== 0

/** The known terms, each once, as a vector no longer than 1. */
export function vectorOf(
  { marks, strengths }: Vocabulary,
  terms: readonly number[],
): { slots: number[]; values: number[] } {
  const seen = new Int32Array((marks.length >> 5) + 1)
  const slots: number[] = []
  let squares = UNSAID
  for (const term of terms) {
    const slot = slotOf(marks, term)
    const bits = seen[slot >> 5] ?? 0
    if (marks[slot] === 0 || bits & (1 << slot)) continue
    seen[slot >> 5] = bits | (1 << slot)
    slots.push(slot)
    squares += (strengths[slot] ?? 0) ** 2
  }
  const length = Math.sqrt(squares)

  return { slots, values: slots.map(slot => (strengths[slot] ?? 0) / length) }
}

/** One number for each of `SCORES`, in standard deviations from the average prompt. */
export function scoresOf(lexicon: Lexicon, terms: readonly number[]): number[] {
  const { weights, scales } = lexicon
  const { slots, values } = vectorOf(lexicon, terms)

  return scales.map((scale, score) => {
    let sum = 0
    for (let at = 0; at < slots.length; at++)
      sum += (values[at] ?? 0) * (weights[(slots[at] ?? 0) * SCORES.length + score] ?? 0)

    return sum * scale
  })
}
