/** A word, a Chinese or Japanese character, or a mark. */
export type Token = {
  text: string
  /** The hash of its first letters, which its other forms share. */
  stem: number
  isWord: boolean
}

const STEM_LETTERS = 6
const HANGUL_STEM_SYLLABLES = 2
const FIRST_HANGUL = 0xac00

/** Chinese and Japanese have a token for every character, and would otherwise take several times as long. */
const FIRST_TOKENS = 400
const LAST_TOKENS = 200

// Ranges, since Unicode property classes take milliseconds to compile.
const TOKEN =
  /https?:\/\/\S+|[a-z\u00df-\u1fff]+|[\uac00-\ud7a3]+|[\u30a1-\u30fc]+|[\u3041-\u3096\u3400-\u9fff]|\d+|[?!/@#`:,\n]/g
const ACCENT = /[\u0300-\u036f]/g
const NOT_ASCII = /[^ -~\n]/

/** Which model a person names says nothing of the work, so every name reads as the same word. */
const MODEL_NAMES = new Set(['opus', 'sonnet', 'haiku', 'fable'])

/** Chinese, Japanese or Korean, where a character says as much as several letters. */
export const isSyllabic = ({ text }: Token): boolean => text.charCodeAt(0) > 0x3000

export const mix = (hash: number, next: number): number => Math.imul(((hash << 5) | (hash >>> 27)) ^ next, 0x9e3779b1)

function hashOf(text: string, length: number): number {
  let hash = 0x811c9dc5
  for (let at = 0; at < length && at < text.length; at++) hash = mix(hash, text.charCodeAt(at))

  return hash
}

export function folded(text: string): string {
  const plain = NOT_ASCII.test(text) ? text.normalize('NFKD').replace(ACCENT, '').normalize('NFC') : text

  return plain.toLowerCase()
}

function tokenOf(match: string): Token {
  const first = match.charCodeAt(0)
  const isWord = first >= 0x61
  let text = match
  if (first >= 0x30 && first <= 0x39) text = match.length === 1 ? '0' : '00'
  else if (match.charCodeAt(4) === 0x3a || match.charCodeAt(5) === 0x3a) text = 'url'
  else if (MODEL_NAMES.has(match)) text = 'model'

  return {
    text,
    stem: hashOf(text, first >= FIRST_HANGUL ? HANGUL_STEM_SYLLABLES : STEM_LETTERS),
    isWord,
  }
}

/** Letter case, accents and full-width forms make no difference. */
export function tokensOf(text: string): Token[] {
  const matches: string[] = folded(text).match(TOKEN) ?? []
  matches.splice(FIRST_TOKENS, matches.length - FIRST_TOKENS - LAST_TOKENS)

  return matches.map(tokenOf)
}
