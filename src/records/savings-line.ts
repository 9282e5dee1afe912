import { isObject } from '../core/json'
import { TOTAL_NAMES, type Totals } from '../costs/totals'
import type { LogLine } from './log'

/** Logged when a turn ends. It holds the session's running totals, so they outlive the lines that a log drops. */
export type SavingsLine = LogLine & {
  type: 'savings'
  /** When the totals began. */
  since: number
  totals: Totals
  /** What they have grown by since the line before. */
  added: Totals
}

/** A line of format 1 has no parts of the saving, so totals are read through `sumOf`. */
export const isTotals = (value: unknown): boolean =>
  isObject(value) && Number.isFinite(value.own) && TOTAL_NAMES.every(name => Number.isFinite(value[name] ?? 0))

export function isSavingsLine(line: LogLine | undefined): line is SavingsLine {
  const { type, since, totals, added } = (line ?? {}) as Partial<SavingsLine>

  return type === 'savings' && typeof since === 'number' && isTotals(totals) && isTotals(added)
}
