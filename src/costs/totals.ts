import { priceOf, type Tokens } from './tokens'

/** What some work cost with routing, against the session's own model. Amounts are US dollars at list prices. */
export type Totals = {
  requests: number
  /** Without tiergear. */
  own: number
  /** With tiergear, the next three included. */
  routed: number
  /** Writing the conversation to a cache where the own model would have read it. */
  rebuilds: number
  /** What compaction and the host's other side requests paid for finding the own model's cache cold. */
  side: number
  /** tiergear's own calls: judges, verifiers and pings. */
  overhead: number
  /** Requests and calls with no known price. They are in none of the amounts. */
  unpriced: number
}

export const NO_TOTALS: Totals = { requests: 0, own: 0, routed: 0, rebuilds: 0, side: 0, overhead: 0, unpriced: 0 }
export const TOTAL_NAMES = Object.keys(NO_TOTALS) as (keyof Totals)[]

/** `totals` with `more` added, or with `sign` -1, taken away. */
export function plus(totals: Totals, more: Partial<Totals>, sign: 1 | -1 = 1): Totals {
  const sum = { ...totals }
  for (const name of TOTAL_NAMES) sum[name] += sign * (more[name] ?? 0)

  return sum
}

export const sumOf = (all: Iterable<Totals>): Totals => [...all].reduce((sum, each) => plus(sum, each), NO_TOTALS)

export type Run = { model: string; tokens: Tokens }

/** One request, as routed and on the own model. */
export function compare(routed: Run, own: Run): Totals {
  const [routedCost, ownCost] = [priceOf(routed.model, routed.tokens), priceOf(own.model, own.tokens)]
  if (routedCost === undefined || ownCost === undefined) return { ...NO_TOTALS, unpriced: 1 }
  const rebuilds = Math.max(0, routedCost - (priceOf(routed.model, own.tokens) ?? routedCost))

  return { ...NO_TOTALS, requests: 1, own: ownCost, routed: routedCost, rebuilds }
}

/** Negative when routing cost more. */
export const savingOf = ({ own, routed }: Totals): number => own - routed

/** Null when nothing had a price. */
export const knownSavingOf = (totals: Totals): number | null =>
  totals.requests === 0 && totals.unpriced > 0 ? null : savingOf(totals)
