import { DAY_MS } from '../core/time'

const RECORD_LIFE_MS = 7 * DAY_MS
const RECORDS_KEPT = 200

export const isExpired = (savedAt: number, now: number): boolean => now - savedAt >= RECORD_LIFE_MS

/** The session records to delete, given when each was saved: those over a week old, and all but the newest 200. */
export function staleKeys(savedAt: Readonly<Record<string, number>>, now: number): string[] {
  return Object.entries(savedAt)
    .sort(([, one], [, other]) => other - one)
    .filter(([, at], index) => index >= RECORDS_KEPT || isExpired(at, now))
    .map(([key]) => key)
}
