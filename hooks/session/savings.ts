import type { EngineInterface, SessionUsage } from 'claude-code'
import { HOUR_MS, MINUTE_MS } from '../../src/core/time'
import { reconciled, withLifetime } from '../../src/costs/ledger'
import type { Session } from './state'

export const LIFETIMES_MS = { '5m': 5 * MINUTE_MS, '1h': HOUR_MS }

/**
 * Squares the ledger with the cost that the host reports. The host counts a request before its step returns, so one
 * that is under way would pass for a side request and then be booked again. Call between the main loop's steps.
 */
export function reconcile(
  { conversation, plugin }: Session,
  { cost, promptCache }: Pick<SessionUsage, 'cost' | 'promptCache'> = {},
): void {
  if (promptCache) conversation.book(ledger => withLifetime(ledger, LIFETIMES_MS[promptCache.ttl]))
  if (!cost || cost.hasUnknownPrice || !conversation.mayAct || plugin.openSteps > 0) return
  conversation.book(ledger => reconciled(ledger, cost.usd, plugin.standIn?.model ?? conversation.facts.ownModel))
}

/** Reads the host's cost, reconciles and logs. True when there is something new to save. */
export async function settle($: EngineInterface, session: Session): Promise<boolean> {
  const usage = await $.session.usage().catch(() => undefined)
  reconcile(session, usage)

  return session.conversation.logSavings()
}
