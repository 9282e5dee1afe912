import { countCues } from './cues'
import { isSyllabic, mix, type Token, tokensOf } from './tokens'

/** A term is a hash whose lowest bits say what kind it is. */
export const KINDS = { word: 0, stem: 1, pair: 2, letters: 3, edge: 4, cue: 5, replyStem: 6, replyEnd: 7 } as const
export const kindOf = (term: number): number => term & 7
// The kind is mixed in too: a short word is its own stem, and the two terms must not share a mark.
const termOf = (kind: number, hash: number): number => (mix(mix(hash, kind), hash >>> 15) & ~7) | kind

/** A text as the model sees it. */
export type Passage = {
  tokens: readonly Token[]
  cues: readonly number[]
  /** May hold repeats, which count once. */
  terms: readonly number[]
}

const SPELLED_TOKENS = 60
const OPENING_TOKENS = 3
const REPLY_END_TOKENS = 15
const MOST_CUES = 3
const SPACE = 32

export const stemTermOf = (token: Token): number => termOf(KINDS.stem, token.stem)

/** Runs of letters, so that a misspelt or inflected word is not lost. One Hangul syllable is about three letters. */
function addSpelling(terms: number[], token: Token): void {
  const { text } = token
  const run = isSyllabic(token) ? 2 : 4
  for (let start = -1; start + run <= text.length + 1 && start < 16; start++) {
    let hash = run
    for (let at = start; at < start + run; at++)
      hash = mix(hash, at < 0 || at >= text.length ? SPACE : text.charCodeAt(at))
    terms.push(termOf(KINDS.letters, hash))
  }
}

function addCues(terms: number[], cues: readonly number[], kind: number): void {
  cues.forEach((count, family) => {
    for (let nth = 0; nth < Math.min(count, MOST_CUES); nth++) terms.push(termOf(kind, mix(mix(1, family), nth)))
  })
}

export function promptPassage(text: string): Passage {
  const tokens = tokensOf(text)
  const cues = countCues(tokens)
  const terms: number[] = []
  let [previous, opening] = [0, 1]
  tokens.forEach((token, at) => {
    terms.push(termOf(KINDS.word, token.hash), stemTermOf(token))
    if (at > 0) terms.push(termOf(KINDS.pair, mix(previous, token.stem)))
    if (at < SPELLED_TOKENS && token.text.length > 2) addSpelling(terms, token)
    if (at < OPENING_TOKENS) {
      opening = mix(opening, token.stem)
      terms.push(termOf(KINDS.edge, opening))
    }
    previous = token.stem
  })
  terms.push(termOf(KINDS.edge, mix(2, previous)), termOf(KINDS.edge, mix(3, Math.round(Math.log2(tokens.length + 1)))))
  addCues(terms, cues, KINDS.cue)

  return { tokens, cues, terms }
}

/** The last words count twice, since that is where a reply offers the next piece of work. */
export function replyPassage(text: string): Passage {
  const tokens = tokensOf(text)
  const cues = countCues(tokens)
  const terms = tokens.map(token => termOf(KINDS.replyStem, token.stem))
  for (const token of tokens.slice(-REPLY_END_TOKENS)) terms.push(termOf(KINDS.replyEnd, token.stem))
  addCues(terms, cues, KINDS.replyEnd)

  return { tokens, cues, terms }
}
