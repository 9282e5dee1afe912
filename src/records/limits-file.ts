import { isObject, objectIn } from '../core/json'
import type { LimitNotes } from '../host/usage-limit'

const timeIn = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined)

/** A damaged or missing file has no notes. */
export function parseLimitNotes(text: string): LimitNotes {
  const found = objectIn(text)
  const spent = Object.entries(isObject(found?.spent) ? found.spent : {}).map(([model, until]) => [
    model,
    timeIn(until),
  ])

  return {
    spent: Object.fromEntries(spent),
    frugalUntil: timeIn(found?.frugalUntil),
    answeredUntil: timeIn(found?.answeredUntil),
  }
}
