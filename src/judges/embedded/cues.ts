import { mix, type Token } from './tokens'

/** The families of like meaning that a word or a pair of words belongs to, by its key. */
export type Cues = ReadonlyMap<number, readonly number[]>

/** The family of words that change the subject. */
export const ELSEWHERE = 0
const ANNOUNCING_TOKENS = 4

// Thirty bits stay a small integer in the engine, which keeps the map fast.
export const keyOf = (first: Token, second?: Token): number => (second ? mix(first.stem, second.stem) : first.stem) >> 2

/** A family is listed once for each different cue of it that the tokens hold. */
export function familiesIn(tokens: readonly Token[], cues: Cues): number[] {
  const found = new Set<readonly number[] | undefined>()
  tokens.forEach((token, at) => {
    found.add(cues.get(keyOf(token))).add(cues.get(keyOf(token, tokens[at + 1])))
  })

  return [...found].flatMap(families => families ?? [])
}

/** "Unrelated: ..." changes the subject. The same words later in a sentence seldom do. */
export function announcesNewTask(tokens: readonly Token[], cues: Cues): boolean {
  return familiesIn(tokens.slice(0, ANNOUNCING_TOKENS), cues).includes(ELSEWHERE)
}
