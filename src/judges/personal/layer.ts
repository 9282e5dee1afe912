import { objectIn } from '../../core/json'

/** Change it whenever the same words would fall in other slots, or a cell would mean something else. */
const VERSION = 1

export const SLOTS = 8192
/** A slot has a weight for going past trivial, quick and standard, then a count of the lessons that it was in. */
export const WEIGHTS_IN_SLOT = 3
export const CELLS_IN_SLOT = WEIGHTS_IN_SLOT + 1

/** What one person's prompts have added to the shipped weights. Its size is fixed, and many words share each slot. */
export type Layer = { lessons: number; cells: Readonly<Int16Array> }

export const emptyLayer = (): Layer => ({ lessons: 0, cells: new Int16Array(SLOTS * CELLS_IN_SLOT) })

/** The text of the stored file. */
export function formatLayer({ lessons, cells }: Layer): string {
  const bytes = Array.from(new Uint8Array(cells.buffer), byte => String.fromCharCode(byte)).join('')

  return JSON.stringify({ version: VERSION, lessons, cells: btoa(bytes) })
}

function bytesIn(base64: string): string | undefined {
  try {
    return atob(base64)
  } catch {
    return undefined
  }
}

/** Undefined when the file is damaged or of another version. */
export function parseLayer(text: string): Layer | undefined {
  const { version, lessons, cells } = objectIn(text) ?? {}
  if (version !== VERSION || typeof cells !== 'string') return undefined
  if (typeof lessons !== 'number' || !Number.isSafeInteger(lessons) || lessons < 0) return undefined
  const bytes = bytesIn(cells)
  if (bytes?.length !== SLOTS * CELLS_IN_SLOT * Int16Array.BYTES_PER_ELEMENT) return undefined
  const buffer = new Uint8Array(bytes.length)
  for (let at = 0; at < bytes.length; at++) buffer[at] = bytes.charCodeAt(at)

  return { lessons, cells: new Int16Array(buffer.buffer) }
}
