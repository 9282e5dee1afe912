import { isLosing, type Ledger, NEW_LEDGER } from '../costs/ledger'
import { NO_TOTALS, sumOf, type Totals } from '../costs/totals'
import { parseLogLine } from '../records/log'
import { isSavingsLine } from '../records/savings-line'

/** `logged` is the totals as the log last had them. */
export type Savings = { ledger: Ledger; since: number; logged: Totals; isLossTold: boolean }

export function savingsSince(since: number, totals: Totals = NO_TOTALS): Savings {
  return { ledger: { ...NEW_LEDGER, totals }, since, logged: totals, isLossTold: isLosing(totals) }
}

/** A resumed session carries on from the totals in its log. */
export function savingsIn(log: readonly string[], now: number): Savings {
  const line = parseLogLine(log.findLast(text => text.includes('"type":"savings"')) ?? '')

  return isSavingsLine(line) ? savingsSince(line.since, sumOf([line.totals])) : savingsSince(now)
}
