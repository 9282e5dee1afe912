import { TIERS } from '../../src/core/tiers'
import type { LogLine } from '../../src/records/log'

/** One section of `stats`. It is shown every line in the period, and counts those that are its own. */
export type StatsSection = {
  /** `log` is the path of the session's log. One session's lines come together and in order. */
  add: (line: LogLine, log: string) => void
  /** `json` is merged into the output of `--json`. A section with no `text` is left out. */
  report: () => { json: Record<string, unknown>; text: string[] }
}

export const largestFirst = <Key>(counts: Map<Key, number>): [Key, number][] => [...counts].sort((a, b) => b[1] - a[1])

export const inTierOrder = (counts: Map<string, number>): [string, number][] =>
  [...TIERS, 'unset'].map(tier => [tier, counts.get(tier) ?? 0])
