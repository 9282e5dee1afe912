import type { Tier } from '../core/tiers'
import { MINUTE_MS } from '../core/time'
import { plural } from '../text/counts'

const NEAR_LIMIT_PERCENT = 90

/** A usage window as Claude Code reports it. */
export type UsageWindow = { kind: string; percentUsed: number; resetsAt?: string }
/** `until` is Infinity when the window names no reset. */
type NearLimit = { kind: string; percentUsed: number; until: number }

const NAMES = new Map([
  ['five_hour', 'five-hour usage window'],
  ['seven_day', 'weekly usage window'],
  ['spend_limit', 'spend limit'],
])

/** Of the windows that are nearly spent, the one that resets last. A reading outlives its reset until the next response. */
export function nearLimitIn(windows: readonly UsageWindow[], now: number): NearLimit | undefined {
  return windows
    .map(({ kind, percentUsed, resetsAt }) => ({ kind, percentUsed, until: Date.parse(resetsAt ?? '') || Infinity }))
    .filter(({ percentUsed, until }) => percentUsed >= NEAR_LIMIT_PERCENT && until > now)
    .sort((one, other) => other.until - one.until)[0]
}

function spanOf(ms: number): string {
  const minutes = Math.ceil(ms / MINUTE_MS)
  if (minutes < 120) return plural(minutes, 'minute')

  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} hours` : `${Math.round(minutes / 60 / 24)} days`
}

export function limitNotice({ kind, percentUsed, until }: NearLimit, ceiling: Tier | undefined, now: number): string {
  const reset = Number.isFinite(until) ? `Until it resets in ${spanOf(until - now)}` : 'Until it resets'
  const bound = ceiling ? `the ceiling is ${ceiling}` : 'nothing is raised above your own model and effort'

  return `Your ${NAMES.get(kind) ?? 'usage window'} is ${Math.floor(percentUsed)}% spent. ${reset}, ${bound}, unless you pick a tier.`
}

export const liftNotice = (ceiling: Tier | undefined): string =>
  `Your usage is no longer near a limit, so ${ceiling ? `the ceiling of ${ceiling} is lifted` : 'routing is back to normal'}.`
