import type { ShortName } from '../core/models'
import type { Tier } from '../core/tiers'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../core/time'
import { plural } from '../text/counts'

const NEAR_LIMIT_PERCENT = 90
/** Early in a window, one busy stretch would pass for the pace of all of it. */
const PACE_FROM_PERCENT = 50

/** A usage window as Claude Code reports it. */
export type UsageWindow = { kind: string; percentUsed: number; resetsAt?: string }
/** `until` is Infinity when the window names no reset. */
export type OpenWindow = { kind: string; percentUsed: number; until: number }

/** What one session learns of the account's limits and the others must know. Each value is the time at which it ends. */
export type LimitNotes = {
  /** Models whose own usage limit is spent. */
  spent: Partial<Record<ShortName, number>>
  /** The user took the offer of `frugal`. */
  frugalUntil?: number
  /** The user has answered that offer, either way. */
  answeredUntil?: number
}

const KINDS = new Map([
  ['five_hour', { name: 'five-hour window', ms: 5 * HOUR_MS }],
  ['seven_day', { name: 'weekly window', ms: 7 * DAY_MS }],
  ['spend_limit', { name: 'spend limit', ms: Number.NaN }],
])

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const LIMIT_HIT = /You've (?:hit|reached) your [^"]{0,40}limit/
const RESET = /resets (?:([a-z]{3}) (\d{1,2}),? (?:\d{4},? )?(?:at )?)?(\d{1,2})(?::(\d\d))?\s?([ap])m/i

/** The one that resets last comes first. A reading outlives its reset until the next response. */
export function openWindowsIn(windows: readonly UsageWindow[], now: number): OpenWindow[] {
  return windows
    .map(({ kind, percentUsed, resetsAt }) => ({ kind, percentUsed, until: Date.parse(resetsAt ?? '') || Infinity }))
    .filter(({ until }) => until > now)
    .sort((one, other) => other.until - one.until)
}

const isNearlySpent = ({ percentUsed }: OpenWindow): boolean => percentUsed >= NEAR_LIMIT_PERCENT

/** More of the window is spent than has passed. */
function isOutpaced({ kind, percentUsed, until }: OpenWindow, now: number): boolean {
  const passed = 1 - (until - now) / (KINDS.get(kind)?.ms ?? Number.NaN)

  return percentUsed >= PACE_FROM_PERCENT && Number.isFinite(passed) && percentUsed / 100 > passed
}

export const nearLimitIn = (windows: readonly UsageWindow[], now: number): OpenWindow | undefined =>
  openWindowsIn(windows, now).find(isNearlySpent)

/** A window that is nearly spent, or that at this pace runs out before its reset. */
export const pressingIn = (windows: readonly UsageWindow[], now: number): OpenWindow | undefined =>
  openWindowsIn(windows, now).find(window => isNearlySpent(window) || isOutpaced(window, now))

/**
 * When a spent limit resets, if Claude Code's message tells of one. Only its wording carries the time, in the local zone
 * and to the minute. A time that cannot be read is taken to be a day away.
 */
export function resetIn(message: string, now: number): number | undefined {
  if (!LIMIT_HIT.test(message)) return undefined
  const [, month, day, hour, minute = '0', half] = RESET.exec(message) ?? []
  if (!hour) return now + DAY_MS
  const reset = new Date(now)
  if (month) reset.setMonth(MONTHS.indexOf(month.toLowerCase()), Number(day))
  reset.setHours((Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0), Number(minute) + 1, 0, 0)
  if (reset.getTime() > now) return reset.getTime()

  return month ? reset.setFullYear(reset.getFullYear() + 1) : reset.setDate(reset.getDate() + 1)
}

/** ` in 40 minutes`, or nothing for a time that is not known. */
export function timeLeftUntil(until: number, now: number): string {
  const minutes = Math.ceil((until - now) / MINUTE_MS)
  if (!Number.isFinite(minutes)) return ''
  if (minutes < 120) return ` in ${plural(minutes, 'minute')}`

  return minutes < 48 * 60 ? ` in ${Math.round(minutes / 60)} hours` : ` in ${Math.round(minutes / 60 / 24)} days`
}

/** `Your five-hour window is 92% spent` */
export const spentOf = ({ kind, percentUsed }: OpenWindow): string =>
  `Your ${KINDS.get(kind)?.name ?? 'usage window'} is ${Math.floor(percentUsed)}% spent`

export function windowLine(window: OpenWindow, now: number): string {
  const reset = Number.isFinite(window.until) ? `, and resets${timeLeftUntil(window.until, now)}` : ''

  return `${spentOf(window)}${reset}.${isOutpaced(window, now) ? ' At this pace it runs out first.' : ''}`
}

export function limitNotice(window: OpenWindow, ceiling: Tier | undefined, now: number): string {
  const bound = ceiling ? `the ceiling is ${ceiling}` : 'nothing is raised above your own model and effort'

  return `${spentOf(window)}. Until it resets${timeLeftUntil(window.until, now)}, ${bound}, unless you pick a tier.`
}

export const liftNotice = (ceiling: Tier | undefined): string =>
  `Your usage is no longer near a limit, so ${ceiling ? `the ceiling of ${ceiling} is lifted` : 'routing is back to normal'}.`
