import type { EngineInterface } from 'claude-code'
import { DAY_MS } from '../../src/core/time'
import { liftNotice, limitNotice, nearLimitIn, type UsageWindow } from '../../src/host/usage-limit'
import type { Session } from './state'

/** Takes a reading of the usage windows. Tells the user when the cap comes on, and when it lifts. */
export function noteLimits($: EngineInterface, session: Session, windows: readonly UsageWindow[]): void {
  const { plugin, conversation } = session
  const now = Date.now()
  const limit = nearLimitIn(windows, now)
  const isNear = limit !== undefined
  conversation.facts.isNearLimit = isNear
  plugin.timers.limit?.cancel()
  // A timer cannot hold a month, which is how long a spend limit can last.
  plugin.timers.limit =
    limit && $.clock.after(Math.min(limit.until - now, DAY_MS), () => noteLimits($, plugin.session ?? session, windows))
  if (isNear === (plugin.isLimitAnnounced ?? false) || (isNear && !(conversation.mayAct && conversation.isDeciding)))
    return
  plugin.isLimitAnnounced = isNear
  const ceiling = conversation.setup.rules.options.nearLimitTier
  $.ui.log(limit ? limitNotice(limit, ceiling, now) : liftNotice(ceiling))
  $.ui.invalidate('ui.render')
}
