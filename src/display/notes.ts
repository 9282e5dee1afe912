import { pairOf, type Sent } from '../core/routes'
import { MINUTE_MS } from '../core/time'
import { expiryOn } from '../costs/cache'
import type { Policy } from '../routing/policy'
import { heldModelOf, type RoutingState } from '../routing/state'
import { type Span, span } from './spans'

type Happening = {
  isJudging: boolean
  failedChecks: number
  /** A change by hand that waits for the turn's next request. */
  next?: Partial<Sent>
}

/** Most urgent first. */
export function alertsOf({ isJudging, failedChecks, next }: Happening, { options, situation }: Policy): Span[][] {
  const ceiling = options.nearLimitTier ? `: at most ${options.nearLimitTier}` : ''

  return [
    span('accent', isJudging && 'judging…'),
    span('accent', next && `next ${pairOf(next) || 'session'}`),
    span('warning', failedChecks > 0 && `check failed ${failedChecks}/${options.stuckFailures}`),
    span('warning', situation.isNearLimit && `near usage limit${ceiling}`),
  ].filter(alert => alert.length > 0)
}

/** `cache 12m` or `cache cold`, and how long until it reads otherwise. Nothing until a response has told of a cache. */
export function cacheNote(state: RoutingState, policy: Policy): { text: string; changesInMs?: number } | undefined {
  const { caches } = policy.situation
  const until = expiryOn(caches, heldModelOf(state, policy))
  if (until === undefined || Object.values(caches.entries).every(entry => !entry?.tokens)) return undefined
  const left = until - policy.situation.now
  if (left <= 0) return { text: 'cache cold' }

  return { text: `cache ${Math.ceil(left / MINUTE_MS)}m`, changesInMs: left % MINUTE_MS || MINUTE_MS }
}
