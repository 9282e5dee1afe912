import type { EngineInterface } from 'claude-code'
import { idleActionOf, idleOf } from '../../src/conversation/between-turns'
import { shortNameOf } from '../../src/core/models'
import { asCachedOn } from '../../src/costs/cache'
import type { IdleAction } from '../../src/costs/idle'
import { thousands } from '../../src/text/counts'
import { save } from '../session/save'
import type { Session } from '../session/state'
import { bridgeTo, readCache } from './bridge'
import { compactNow } from './compact'

/** Time for a run of one prompt to end, which has no use for a summary. */
const LEAST_WAIT_MS = 500

async function ping($: EngineInterface, session: Session): Promise<boolean> {
  const { conversation } = session
  const model = idleOf(conversation)?.home
  if (!model) return false
  await bridgeTo($, session, asCachedOn(conversation.caches, model))
  const outcome = (await readCache($, session, { model, purpose: 'pings' })) ?? 'failed'
  conversation.log({ type: 'ping', at: conversation.setup.clock(), model: shortNameOf(model), outcome })
  const what = outcome === 'cold' ? 'found the cache cold' : 'failed'
  if (outcome !== 'warm') conversation.tell(`A ping ${what}, so the cache is not kept warm until your next prompt.`)
  conversation.logSavings()
  save($, session)

  return outcome === 'warm'
}

async function carryOut($: EngineInterface, session: Session, planned: IdleAction): Promise<void> {
  const { conversation, plugin } = session
  // These calls are optional, so anything out of the ordinary stops them: a timer fires late on a machine that slept.
  if (plugin.session !== session || session.submission || idleActionOf(conversation)?.kind !== planned.kind) return
  if (planned.kind === 'compact') {
    $.ui.log(
      `Compacting, since the conversation has reached ${thousands(conversation.facts.contextTokens ?? 0)} tokens.`,
    )
    await compactNow($, session)
  } else if (await ping($, session)) careForCache($, session)
}

/** Call when a turn of the main loop has been answered. */
export function careForCache($: EngineInterface, session: Session): void {
  const { timers } = session.plugin
  const action = idleActionOf(session.conversation)
  timers.idle?.cancel()
  timers.idle =
    action &&
    $.clock.after(Math.max(LEAST_WAIT_MS, Math.round(action.at - session.conversation.setup.clock())), () => {
      carryOut($, session, action).catch(() => undefined)
    })
}
