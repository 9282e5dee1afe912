/** Stands where the middle of a text was left out. */
export const GAP = ' … '

/** `toWellFormed` is newer than the library that the host checks a plugin against. */
const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, '\uFFFD')

const isPairSplitAt = (text: string, index: number): boolean => (text.codePointAt(index - 1) ?? 0) > 0xffff

/**
 * `text` in at most `budget` UTF-16 units: its start (`startShare` of the room) and its end. The result is well-formed
 * Unicode, since Jev refuses a request with half an emoji in it. The time taken depends on `budget` alone.
 */
export function cut(text: string, budget: number, startShare = 0.5): string {
  if (text.length <= budget) return wellFormed(text)
  const room = budget - GAP.length
  if (room <= 0) return ''

  const startLength = Math.round(room * startShare)
  const endIndex = text.length - (room - startLength)
  const start = text.slice(0, isPairSplitAt(text, startLength) ? startLength - 1 : startLength)
  const end = text.slice(isPairSplitAt(text, endIndex) ? endIndex + 1 : endIndex)

  return wellFormed(start + GAP + end)
}
