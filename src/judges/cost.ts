import { type Ledger, type Purpose, withOverhead } from '../costs/ledger'
import { priceOf, tokensOf } from '../costs/tokens'
import type { JudgeCall } from '../judges/judge'

/** A request of 1,500 tokens at Jev's list price of $0.042 a million. */
const JEV_CALL = 0.000063

/** US dollars. A judge on the user's own machine is free. Undefined when a model with no known price answered. */
export function judgeCost({ judge, outcome, model, usage }: Omit<JudgeCall, 'ms'>): number | undefined {
  if (usage) return priceOf(model ?? judge, tokensOf(usage))

  return judge === 'jev' && outcome === 'verdict' ? JEV_CALL : 0
}

export function withJudgeCalls(ledger: Ledger, calls: readonly JudgeCall[], purpose: Purpose): Ledger {
  return calls.reduce(
    (booked, call) => withOverhead(booked, judgeCost(call), purpose, call.usage !== undefined),
    ledger,
  )
}
