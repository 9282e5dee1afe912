import { withoutAddedBlocks } from '../routing/marker'
import { printable } from '../text/printable'

const EXCERPT_CHARS = 56

/** The start of a prompt, on one line. */
export function excerptOf(text: string): string {
  const line = printable(withoutAddedBlocks(text).slice(0, 1000).replace(/\s+/g, ' ').trim())

  return line.length > EXCERPT_CHARS ? `${[...line].slice(0, EXCERPT_CHARS - 1).join('')}…` : line
}
