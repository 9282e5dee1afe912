import { type Alias, FAMILIES } from '../core/models'
import { oneOf, parseTier, type Tier } from '../core/tiers'
import { matchAt } from '../text/match-at'

/** What an editor or Claude Code puts before the typed text: `<ide_opened_file>…</ide_opened_file>`. */
const ADDED_BLOCK = /\s*<(ide_[a-z_]{1,30}|system-reminder)>/y
// A bracket or parenthesis straight after it makes a Markdown link, not a marker.
const MARKER = /(\s{0,20})\[ ?([a-z]{3,8}) ?](?![[(:])\s*/iy

/** Where the part that the user typed begins. */
function typedFrom(prompt: string): number {
  for (let start = 0; ; ) {
    const tag = matchAt(ADDED_BLOCK, prompt, start)?.[1]
    const end = tag ? prompt.indexOf(`</${tag}>`, start) : -1
    if (end < 0) return start
    start = end + `</${tag}>`.length
  }
}

export const withoutAddedBlocks = (prompt: string): string => prompt.slice(typedFrom(prompt))

/** The `[tier]` or `[model]` that opens what the user typed, and the prompt without it. */
export function splitMarker(prompt: string): { marker?: Tier; model?: Alias; text: string } {
  const start = typedFrom(prompt)
  const [whole = '', gap = '', word] = matchAt(MARKER, prompt, start) ?? []
  const [marker, model] = [parseTier(word), oneOf(FAMILIES, word)]
  const added = start > 0 ? prompt.slice(0, start) + gap : ''

  return marker || model
    ? { marker, model, text: added + prompt.slice(start + whole.length) || prompt }
    : { text: prompt }
}
