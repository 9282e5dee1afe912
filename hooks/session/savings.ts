import type { EngineInterface, SessionCost } from 'claude-code'
import { reconciled } from '../../src/costs/ledger'
import type { Session } from './state'

/**
 * Squares the ledger with the cost that the host reports. The host counts a request before its step returns, so one
 * that is under way would pass for a side request and then be booked again. Call between the main loop's steps.
 */
export function reconcile({ conversation, plugin }: Session, cost: SessionCost | undefined): void {
  if (!cost || cost.hasUnknownPrice || !conversation.mayAct || plugin.openSteps > 0) return
  conversation.book(ledger => reconciled(ledger, cost.usd, conversation.facts.ownModel))
}

/** Reads the host's cost, reconciles and logs. True when there is something new to save. */
export async function settle($: EngineInterface, session: Session): Promise<boolean> {
  const usage = await $.session.usage().catch(() => undefined)
  reconcile(session, usage?.cost)

  return session.conversation.logSavings()
}
