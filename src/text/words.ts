import { type Label, labelIn, PHRASE } from './labels'
import { CODING_WORDS, JOINING_WORDS, STATE_WORDS } from './ordinary-words'

export const MARKER = '[REDACTED]'

export type Stretch = readonly [start: number, end: number]

/** What stands between spaces, quotes, brackets and separators, without the punctuation of a sentence around it. */
export type PlacedWord = { text: string; start: number; end: number; label?: Label }

/** Scripts in which a run of letters is a clause, not a word. */
const UNSPACED = String.raw`\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af`
const BREAKS = String.raw`\s"'\x60()[\]{}<>,;=:|\\\u2010-\u206f«»\u2190-\u27bf\u3000-\u303f\uff00-\uff20`
const INNER = `[^${BREAKS}${UNSPACED}]`
const EDGE = `[^${BREAKS}${UNSPACED}*.?-]`
/** Longer runs are read as several words. */
const LONGEST = 200
const WORD = new RegExp(
  String.raw`\[REDACTED]|(?:${PHRASE})(?![a-z])|[${UNSPACED}]{1,${LONGEST}}|${EDGE}(?:${INNER}{0,${LONGEST}}${EDGE})?(?:['’](?:s|t|m|re|ve|ll)(?!${INNER}))?`,
  'gi',
)
const ENDING = /(?:s|es|d|ed|ing|ly)$/
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`)

export function wordsOf(text: string): PlacedWord[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    text: word,
    start: index,
    end: index + word.length,
    label: labelIn(word),
  }))
}

export const isJoining = (word: string): boolean => JOINING_WORDS.has(word.toLowerCase().replace('’', "'"))

export const isUnspaced = (word: string): boolean => IS_UNSPACED.test(word)

export const isState = (word: string): boolean => STATE_WORDS.has(word.toLowerCase())

function isListed(word: string): boolean {
  const lower = word.toLowerCase()
  const stem = lower.replace(ENDING, '')
  const forms = [lower, stem, `${stem}e`, lower.replace(/ie[sd]$/, 'y')]

  return isJoining(word) || isState(word) || forms.some(form => CODING_WORDS.has(form))
}

/** Whether a word may stay beside a label: a listed one, a member such as `user.email`, a small number or a sign. */
export function isOrdinary(word: string): boolean {
  return (
    word === MARKER ||
    isUnspaced(word) ||
    /^(?:\d{1,3}|[^\p{L}\d]{1,3})$/u.test(word) ||
    word.split('.').every(isListed)
  )
}
