import type { EngineInterface } from 'claude-code'
import { type ModelName, shortNameOf, titleOf } from '../../src/core/models'
import { DAY_MS } from '../../src/core/time'
import {
  type LimitNotes,
  liftNotice,
  limitNotice,
  nearLimitIn,
  timeLeftUntil,
  type UsageWindow,
} from '../../src/host/usage-limit'
import { parseLimitNotes } from '../../src/records/limits-file'
import { pathsIn } from '../../src/records/paths'
import { readSettingsFile, replaceFile, withLock } from './files'
import { enqueue } from './save'
import type { Session } from './state'

/** Takes a reading of the usage windows. Tells the user when the cap comes on, and when it lifts. */
export function noteLimits($: EngineInterface, session: Session, reading: readonly UsageWindow[]): void {
  const { plugin, conversation } = session
  // A reading from before the first response is empty, and may arrive after a later one.
  const windows = reading.length > 0 ? reading : (conversation.facts.windows ?? [])
  const now = Date.now()
  const limit = nearLimitIn(windows, now)
  const isNear = limit !== undefined
  Object.assign(conversation.facts, { isNearLimit: isNear, windows })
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

export async function readLimitNotes(
  $: EngineInterface,
  { home, conversation }: Session,
): Promise<LimitNotes | undefined> {
  if (!home) return conversation.facts.limitNotes

  return (await readSettingsFile($, pathsIn(home).limits, text => ({ value: parseLimitNotes(text) })))?.value
}

/** Changes the notes at once for this session, and in the file that the others read at each prompt. */
export function shareLimitNotes($: EngineInterface, session: Session, change: (notes: LimitNotes) => LimitNotes): void {
  const { id, home, conversation } = session
  conversation.facts.limitNotes = change(conversation.facts.limitNotes ?? { spent: {} })
  if (!home) return
  const path = pathsIn(home).limits
  const write = async (): Promise<void> =>
    replaceFile($, path, JSON.stringify(change((await readLimitNotes($, session)) ?? { spent: {} })), id)
  session.written.limitNotes = enqueue($, session, () => withLock($, path, write))
}

export function noteSpent($: EngineInterface, session: Session, model: ModelName, until: number): void {
  shareLimitNotes($, session, notes => ({ ...notes, spent: { ...notes.spent, [shortNameOf(model)]: until } }))
  session.conversation.tell(
    `${titleOf(model)} has reached its usage limit, so your own model answered. No session uses it until it resets${timeLeftUntil(until, Date.now())}.`,
  )
}
