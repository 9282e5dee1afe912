import { FAMILIES } from '../core/models'
import { oneOf, TIERS } from '../core/tiers'

const MARKERS: readonly string[] = [...TIERS, ...FAMILIES]
const MEANT = new Map([
  ...['easy', 'simple', 'fast', 'cheap', 'low'].map(word => [word, 'quick'] as const),
  ...['normal', 'medium'].map(word => [word, 'standard'] as const),
  ...['hard', 'think', 'high', 'xhigh'].map(word => [word, 'deep'] as const),
])

const OPENING = /^\s{0,20}\[ ?([a-z]{3,9})[\w ./-]{0,12}](?![[(:])/i
const CLOSING = /\s\[ ?([a-z]{3,8}) ?]\s*$/i

/** One letter too many, too few, wrong, or swapped with the next. */
function isOneSlipFrom(typed: string, word: string): boolean {
  const at = [...typed].findIndex((letter, index) => letter !== word[index])
  if (at < 0) return word.length - typed.length <= 1
  const [rest, wanted] = [typed.slice(at), word.slice(at)]
  const swapped = `${rest.charAt(1)}${rest.charAt(0)}${rest.slice(2)}`

  return [rest.slice(1), swapped].includes(wanted) || [rest, rest.slice(1)].includes(wanted.slice(1))
}

/** A note on a bracket that was probably meant as a marker, for a prompt that has none. */
export function nearMarkerNote(prompt: string): string | undefined {
  const [whole, word = ''] = OPENING.exec(prompt) ?? []
  const typed = word.toLowerCase()
  // A marker of three letters is within one slip of too many other words.
  const meant =
    MEANT.get(typed) ?? MARKERS.find(marker => marker === typed || (marker.length > 3 && isOneSlipFrom(typed, marker)))
  if (whole && meant) return `${whole.trim()} is not a marker, so it went to Claude as text. Did you mean [${meant}]?`
  const last = oneOf(MARKERS, CLOSING.exec(prompt.slice(-100))?.[1])

  return last && `[${last}] counts only at the start of a prompt, so it went to Claude as text.`
}
