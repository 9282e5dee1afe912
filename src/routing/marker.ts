import { parseTier, type Tier } from '../core/tiers'

// A bracket or parenthesis straight after it makes a Markdown link, not a marker.
const MARKER = /^\s{0,20}\[ ?([a-z]{3,8}) ?](?![[(:])\s*/i

/** A prompt's leading `[tier]`, and the prompt without it. */
export function splitMarker(prompt: string): { marker?: Tier; text: string } {
  const [whole = '', word] = MARKER.exec(prompt) ?? []
  const marker = parseTier(word)

  return marker ? { marker, text: prompt.slice(whole.length) || prompt } : { text: prompt }
}
