import { type Cues, familiesIn } from './cues'
import { mix, type Token, tokensOf } from './tokens'

/** A term is a hash whose lowest bits say what kind it is. */
export const KINDS = { stem: 0, pair: 1, edge: 2, cue: 3, placedCue: 4, cuePair: 5, replyStem: 6, offer: 7 } as const
export const kindOf = (term: number): number => term & 7
// The kind is mixed in too: one stem in a prompt and in a reply must not share a mark.
const termOf = (kind: number, hash: number): number => (mix(mix(hash, kind), hash >>> 15) & ~7) | kind

/** A text as the model sees it. */
export type Passage = {
  tokens: readonly Token[]
  families: readonly number[]
  /** May hold repeats, which count once. */
  terms: readonly number[]
}

const OPENING_TOKENS = 3
const EARLY_TOKENS = 8
const MOST_CUES = 3
const MOST_PAIRED_FAMILIES = 10

export const stemTermOf = (token: Token): number => termOf(KINDS.stem, token.stem)

/** The second and third cue of a family are terms of their own. */
function addCues(terms: number[], families: readonly number[], kind: number): void {
  const counts = new Map<number, number>()
  for (const family of families) {
    const nth = counts.get(family) ?? 0
    if (nth < MOST_CUES) terms.push(termOf(kind, mix(mix(1, family), nth)))
    counts.set(family, nth + 1)
  }
}

/** A cue means one thing in a question and another in an order, at the opening, or beside another cue. */
function addCuesInContext(
  terms: number[],
  families: readonly number[],
  opening: readonly number[],
  isQuestion: boolean,
): void {
  const distinct = [...new Set(families)]
  for (const family of opening) terms.push(termOf(KINDS.placedCue, mix(mix(1, family), 2)))
  for (const family of distinct) terms.push(termOf(KINDS.placedCue, mix(mix(1, family), Number(isQuestion))))
  if (distinct.length > MOST_PAIRED_FAMILIES) return
  for (const one of distinct)
    for (const other of distinct) if (one < other) terms.push(termOf(KINDS.cuePair, mix(mix(1, one), other)))
}

export function promptPassage(text: string, cues: Cues): Passage {
  const tokens = tokensOf(text)
  const families = familiesIn(tokens, cues)
  const terms: number[] = []
  let [previous, opening] = [0, 1]
  tokens.forEach((token, at) => {
    terms.push(stemTermOf(token))
    if (at > 0) terms.push(termOf(KINDS.pair, mix(previous, token.stem)))
    if (at < OPENING_TOKENS) {
      opening = mix(opening, token.stem)
      terms.push(termOf(KINDS.edge, opening))
    }
    if (at < EARLY_TOKENS) terms.push(termOf(KINDS.edge, mix(4, token.stem)))
    previous = token.stem
  })
  terms.push(termOf(KINDS.edge, mix(2, previous)), termOf(KINDS.edge, mix(3, Math.round(Math.log2(tokens.length + 1)))))
  addCues(terms, families, KINDS.cue)
  const isQuestion = tokens.some(token => token.text === '?')
  addCuesInContext(terms, families, familiesIn(tokens.slice(0, OPENING_TOKENS), cues), isQuestion)

  return { tokens, families, terms }
}

/** The words of the `offer` that the reply ends on count again, and in pairs. */
export function replyPassage(text: string, cues: Cues, offer: readonly Token[] = []): Passage {
  const tokens = tokensOf(text)
  const families = familiesIn(tokens, cues)
  const terms = tokens.map(token => termOf(KINDS.replyStem, token.stem))
  offer.forEach(({ stem }, at) => {
    terms.push(termOf(KINDS.offer, stem), termOf(KINDS.offer, mix(offer[at - 1]?.stem ?? 1, stem)))
  })
  addCues(terms, families, KINDS.replyStem)
  addCues(terms, familiesIn(offer, cues), KINDS.offer)

  return { tokens, families, terms }
}

/** A reply's words as if a person had typed them: what marks hard work in a prompt marks it in a reply too. */
export function subjectOf({ tokens, families }: Passage): number[] {
  const terms = tokens.map(stemTermOf)
  addCues(terms, families, KINDS.cue)

  return terms
}

/** A brief's title has terms of its own, so that one table can weigh a word there apart from the same in the body. */
export const titleTermsOf = (title: Passage): number[] => subjectOf(title).map(term => termOf(kindOf(term), term))
