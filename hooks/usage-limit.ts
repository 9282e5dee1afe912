import type { EngineInterface, Timer } from 'claude-code'
import { liftNotice, limitNotice, nearLimitIn, type UsageWindow } from '../src/host/usage-limit'
import type { Session } from './session'

// A timer cannot hold a month, which is how long a spend limit can last.
const LONGEST_WAIT_MS = 24 * 3_600_000

// The windows are the account's, so these outlast a `/clear`.
let isAnnounced = false
let atReset: Timer | undefined

/** Takes a reading of the usage windows. Tells the user when the cap comes on, and when it lifts. */
export function noteLimits($: EngineInterface, session: Session, windows: readonly UsageWindow[]): void {
  const now = Date.now()
  const limit = nearLimitIn(windows, now)
  const isNear = limit !== undefined
  session.facts.isNearLimit = isNear
  atReset?.cancel()
  atReset = limit && $.clock.after(Math.min(limit.until - now, LONGEST_WAIT_MS), () => noteLimits($, session, windows))
  if (isNear === isAnnounced || (isNear && (session.isShadow || session.routing.isManual))) return
  isAnnounced = isNear
  const ceiling = session.rules.options.nearLimitTier
  $.ui.log(limit ? limitNotice(limit, ceiling, now) : liftNotice(ceiling))
  $.ui.invalidate('ui.render')
}
