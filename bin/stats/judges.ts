import type { JudgeCall } from '../../src/judges/judge'
import { countIn } from '../../src/text/counts'
import { printable } from '../../src/text/printable'
import { bar, columns, paint, percent } from '../style'
import { largestFirst, type StatsSection } from './section'

/** Latencies are logged to a tenth of a millisecond, so counting each value keeps memory flat and loses nothing. */
type Calls = { answered: number; abstained: number; failures: Map<string, number>; tenths: Map<number, number> }

type Summary = Record<'calls' | 'answered' | 'abstained' | 'failed' | 'answerRate', number> & {
  latencyMs: Record<'mean' | 'median' | 'p95', number>
  failures: Record<string, number>
}

const FAILURES_SHOWN = 3

const isCall = (call: Partial<JudgeCall> | null): boolean =>
  typeof call?.judge === 'string' && typeof call.ms === 'number'

function summaryOf({ answered, abstained, failures, tenths }: Calls): Summary {
  const sorted = [...tenths].sort(([a], [b]) => a - b)
  const calls = sorted.reduce((sum, [, count]) => sum + count, 0)
  const mean = Math.round(sorted.reduce((sum, [value, count]) => sum + value * count, 0) / calls) / 10
  const nearestRank = (share: number): number => {
    let seen = 0
    for (const [value, count] of sorted) {
      seen += count
      if (seen >= share * calls) return value / 10
    }

    return 0
  }

  return {
    calls,
    answered,
    abstained,
    failed: calls - answered - abstained,
    answerRate: answered / calls,
    latencyMs: { mean, median: nearestRank(0.5), p95: nearestRank(0.95) },
    failures: Object.fromEntries(largestFirst(failures)),
  }
}

function textOf(summaries: (readonly [string, Summary])[]): string[] {
  const heading = ['', 'calls', 'mean', 'median', '95th', 'answered'].map(title => paint('dim', title))
  const rows = summaries.map(([judge, { calls, answerRate, latencyMs }]) => [
    printable(judge),
    `${calls}`,
    ...Object.values(latencyMs).map(ms => `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`),
    percent(answerRate),
    bar(answerRate, 'green', 12),
  ])
  const failures = summaries.flatMap(([judge, summary]) =>
    Object.entries(summary.failures)
      .slice(0, FAILURES_SHOWN)
      .map(([reason, count]) => `  ${count}× ${printable(`${judge} ${reason}`)}`),
  )

  return [paint('bold', 'Judges'), ...columns([heading, ...rows], 'lrrrrr'), ...failures]
}

/** Each judge's answer rate and latency, over every call: a timeout is part of what the user waited. */
export function judgeSection(): StatsSection {
  const judges = new Map<string, Calls>()

  function count({ judge, ms, outcome, reason }: JudgeCall): void {
    let calls = judges.get(judge)
    if (!calls) {
      calls = { answered: 0, abstained: 0, failures: new Map(), tenths: new Map() }
      judges.set(judge, calls)
    }
    countIn(calls.tenths, Math.round(ms * 10))
    if (outcome === 'verdict') calls.answered++
    else if (outcome === 'abstained') calls.abstained++
    else countIn(calls.failures, String(reason ?? 'failed'))
  }

  return {
    add(line) {
      if ('calls' in line && Array.isArray(line.calls)) for (const call of line.calls) if (isCall(call)) count(call)
    },
    report() {
      const summaries = [...judges].map(([judge, calls]) => [judge, summaryOf(calls)] as const)
      summaries.sort(([, a], [, b]) => b.calls - a.calls)

      return { json: { judges: Object.fromEntries(summaries) }, text: summaries.length > 0 ? textOf(summaries) : [] }
    },
  }
}
