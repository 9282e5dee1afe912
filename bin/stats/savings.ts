import { knownSavingOf, leversOf, NO_TOTALS, plus, savingOf, sumOf, type Totals } from '../../src/costs/totals'
import { chargesOf, dollars, EQUAL_TOKENS, effortLines, leverAmountsOf, outcomeOf } from '../../src/costs/wording'
import { isSavingsLine } from '../../src/records/savings-line'
import { plural } from '../../src/text/counts'
import { bar, columns, paint } from '../style'
import type { StatsSection } from './section'

function textOf(totals: Totals, sessions: number, losing: number): string[] {
  const highest = Math.max(totals.own, totals.routed)
  const costs = [
    ['On your own model', dollars(totals.own), bar(totals.own / highest, 'dim')],
    ['With tiergear', dollars(totals.routed), bar(totals.routed / highest)],
    ...chargesOf(totals).map(([label, amount]) => [`  of which ${label}`, dollars(amount)]),
    ...leverAmountsOf(totals).map(([label, amount]) => [`Saved by ${label.toLowerCase()}`, dollars(amount)]),
  ]
  const outcome = paint(savingOf(totals) < 0 ? 'red' : 'green', outcomeOf(totals))

  return [
    `${paint('bold', 'Savings')}: ${outcome}`,
    ...(highest > 0 ? columns(costs, 'lr') : []),
    ...(losing > 0 ? [`  Routing cost more in ${losing} of ${plural(sessions, 'session')}.`] : []),
    ...(totals.unpriced > 0 ? [`  Left out: ${plural(totals.unpriced, 'call')} of unknown price.`] : []),
    ...[EQUAL_TOKENS, ...effortLines(totals)].map(note => paint('dim', `  ${note}`)),
  ]
}

/** What routing saved from `since` on. */
export function savingsSection(since: number): StatsSection {
  const sessions = new Map<string, { before: Totals; last: Totals }>()

  return {
    add(line, log) {
      if (!isSavingsLine(line)) return
      const key = `${log} ${line.since}`
      // Totals that began within the period count whole, even where the log has dropped their first lines.
      const before =
        sessions.get(key)?.before ?? (line.since >= since ? NO_TOTALS : plus(sumOf([line.totals]), line.added, -1))
      sessions.set(key, { before, last: sumOf([line.totals]) })
    },
    report() {
      const each = [...sessions.values()].map(({ before, last }) => plus(last, before, -1))
      const totals = sumOf(each)
      const losing = each.filter(session => outcomeOf(session).startsWith('lost')).length
      const saving = knownSavingOf(totals)

      return {
        json: {
          savings: {
            ...totals,
            saving,
            levers: leversOf(totals),
            sessions: each.length,
            losingSessions: losing,
            caveat: EQUAL_TOKENS,
          },
        },
        text: each.length > 0 ? textOf(totals, each.length, losing) : [],
      }
    },
  }
}
