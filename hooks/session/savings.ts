import type { EngineInterface, SessionUsage } from 'claude-code'
import type { ModelName } from '../../src/core/models'
import { HOUR_MS, MINUTE_MS } from '../../src/core/time'
import { withLifetime } from '../../src/costs/ledger'
import { type Occasion, reconciled } from '../../src/costs/reconcile'
import type { Session } from './state'

const LIFETIMES_MS = { '5m': 5 * MINUTE_MS, '1h': HOUR_MS }

export const sideModelOf = ({ plugin, conversation }: Session): ModelName =>
  plugin.standIn?.model ?? conversation.facts.ownModel

/** During a turn, a cost that nothing explains is not routing's, unless the user has asked a side question. */
function occasionNow(session: Session): Occasion {
  const { ownModel } = session.conversation.facts

  return session.turn && !session.isSideAsked
    ? { kind: 'turn', ownModel }
    : { kind: 'side', sideModel: sideModelOf(session) }
}

/**
 * Squares the ledger with the cost that the host reports. The host counts a request before its step returns, so one
 * that is under way would pass for a side request and then be booked again. Call between the main loop's steps.
 */
export function reconcile(
  session: Session,
  { cost, promptCache }: Pick<SessionUsage, 'cost' | 'promptCache'> = {},
  occasion = occasionNow(session),
): void {
  const { conversation, plugin } = session
  if (promptCache) conversation.book(ledger => withLifetime(ledger, LIFETIMES_MS[promptCache.ttl]))
  if (!cost || cost.hasUnknownPrice || !conversation.mayAct || plugin.openSteps > 0) return
  session.isSideAsked = false
  conversation.book(ledger => reconciled(ledger, cost.usd, occasion))
}

/** Reads the host's cost, reconciles and logs. True when there is something new to save. */
export async function settle($: EngineInterface, session: Session, occasion = occasionNow(session)): Promise<boolean> {
  reconcile(session, await $.session.usage().catch(() => undefined), occasion)

  return session.conversation.logSavings()
}
