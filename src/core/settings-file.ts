import { isObject } from './json'
import { oneOf } from './tiers'

/** A file that people write is used whole or not at all. `problem` names the place and what belongs there. */
export type Parsed<Value> = { value: Value; problem?: undefined } | { value?: undefined; problem: string }

const MAX_SETTINGS_CHARS = 100_000

class Problem extends Error {}

/** Text from a file, safe in one line of a terminal. What cannot be seen may be the fault, so it shows as `?`. */
const shown = (text: string, length: number): string => text.slice(0, length).replace(/\p{C}|[^\P{Z} ]/gu, '?')

const quoted = (value: unknown): string => shown(JSON.stringify(value) ?? 'nothing', 60)

/** Stops the `parseSettingsFile` that is running, with a problem at `place`. */
export function reject(place: string, wanted: string, found: unknown): never {
  throw new Problem(`${shown(place, 120) || 'the file'} must be ${wanted}, not ${quoted(found)}`)
}

export function choiceAt<Name extends string>(place: string, names: readonly Name[], found: unknown): Name {
  return oneOf(names, found) ?? reject(place, `one of ${names.join(', ')}`, found)
}

/** An object's entries, with each key trimmed and in lower case. Two spellings of one key are refused. */
export function entriesAt(place: string, found: unknown): [key: string, value: unknown][] {
  if (!isObject(found)) reject(place, 'an object', found)
  const entries = new Map<string, unknown>()
  for (const [typed, value] of Object.entries(found)) {
    const key = typed.trim().toLowerCase()
    if (entries.has(key)) reject(`each key of ${place || 'the file'}`, 'given once', typed)
    entries.set(key, value)
  }

  return [...entries]
}

/** An object whose keys are all among `names`, under those spellings. */
export function fieldsAt<Name extends string>(
  place: string,
  names: readonly Name[],
  found: unknown,
): Partial<Record<Name, unknown>> {
  const fields: Partial<Record<Name, unknown>> = {}
  for (const [key, value] of entriesAt(place, found)) {
    fields[choiceAt(`the key ${place ? `${place}.` : ''}${key}`, names, key)] = value
  }

  return fields
}

/** Parses JSON as an editor saves it and hands it to `read`, which calls `reject` at the first fault. */
export function parseSettingsFile<Value>(text: string, read: (json: unknown) => Value): Parsed<Value> {
  if (text.length > MAX_SETTINGS_CHARS) return { problem: `the file is longer than ${MAX_SETTINGS_CHARS} characters` }
  if (text.includes('\0')) return { problem: 'the file is not UTF-8 text; save it as UTF-8' }
  try {
    // trim() also removes a byte-order mark.
    return { value: read(JSON.parse(text.trim() || '{}')) }
  } catch (error) {
    if (error instanceof Problem) return { problem: error.message }

    // The parser goes on to quote the file, which may hold a secret and would end up in a pasted report.
    const cause = (error as Error).message.replace(/[, .]*".*/s, '')

    return { problem: `the file is not valid JSON (${shown(cause, 120)})` }
  }
}
