/** What some work cost with tiergear, against the session's own model. Amounts are US dollars at list prices. */
export type Totals = {
  requests: number
  /** Without tiergear. */
  own: number
  /** With tiergear, the next three included. */
  routed: number
  /** Writing the conversation to a cache, or bridging to one, where the own model would have read it. */
  rebuilds: number
  /** What compaction and the host's other side requests paid for finding the own model's cache cold. */
  side: number
  /** tiergear's own calls: judges, verifiers, pings and summaries. */
  overhead: number
  /** Requests and calls with no known price. They are in none of the amounts. */
  unpriced: number
  /** The parts of the saving, each net of its own cost. The rest is that of routing the main conversation. */
  bySubagents: number
  byCompaction: number
  byPings: number
  /** An estimate of what the changes of effort, and Haiku's further steps, add to the saving. In none of the amounts. */
  effort: number
}

export const NO_TOTALS: Totals = {
  requests: 0,
  own: 0,
  routed: 0,
  rebuilds: 0,
  side: 0,
  overhead: 0,
  unpriced: 0,
  bySubagents: 0,
  byCompaction: 0,
  byPings: 0,
  effort: 0,
}
export const TOTAL_NAMES = Object.keys(NO_TOTALS) as (keyof Totals)[]

/** `totals` with `more` added, or with `sign` -1, taken away. */
export function plus(totals: Totals, more: Partial<Totals>, sign: 1 | -1 = 1): Totals {
  const sum = { ...totals }
  for (const name in more) if (name in sum) sum[name as keyof Totals] += sign * (more[name as keyof Totals] ?? 0)

  return sum
}

export const sumOf = (all: Iterable<Partial<Totals>>): Totals =>
  [...all].reduce<Totals>((sum, each) => plus(sum, each), NO_TOTALS)

/** Negative when routing cost more. */
export const savingOf = ({ own, routed }: Totals): number => own - routed

/** Null when nothing had a price. */
export const knownSavingOf = (totals: Totals): number | null =>
  totals.requests === 0 && totals.unpriced > 0 ? null : savingOf(totals)

export type Levers<Value = number> = Record<'routing' | 'subagents' | 'compaction' | 'pings', Value>

/** The saving by what made it. */
export function leversOf(totals: Totals): Levers {
  const { bySubagents: subagents, byCompaction: compaction, byPings: pings } = totals

  return { routing: savingOf(totals) - subagents - compaction - pings, subagents, compaction, pings }
}
