import { findCredentials } from './credentials'
import { GAP } from './cut'
import { MARKER } from './words'

/** How much of each end of a long text is kept: more than anything stores or sends. */
const END_LENGTH = 4000
/** How far past a kept end the search looks: the length of the longest credential, a private key. */
const CONTEXT_LENGTH = 7200

/** `text` from `from` to `to`, where a credential that only reaches into that part is hidden too. */
function maskPart(text: string, from: number, to: number): string {
  const offset = Math.max(0, from - CONTEXT_LENGTH)
  let masked = ''
  let position = from
  for (const [start, end] of findCredentials(text.slice(offset, to + CONTEXT_LENGTH))) {
    if (offset + start >= to || offset + end <= position) continue
    if (offset + start > position || masked === '') masked += text.slice(position, offset + start) + MARKER
    position = offset + end
  }

  return masked + text.slice(position, to)
}

/**
 * `text` with its credentials hidden. Of a text over 8,000 characters only the first and last 4,000 come back, so the
 * time taken is bounded. Mask first and cut second, `cut(mask(text), budget)`: half a credential is not recognised.
 */
export function mask(text: string): string {
  if (text.length <= 2 * END_LENGTH) return maskPart(text, 0, text.length)

  return maskPart(text, 0, END_LENGTH) + GAP + maskPart(text, text.length - END_LENGTH, text.length)
}
