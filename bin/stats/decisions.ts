import { isDecisionLine } from '../../src/records/log'
import { countIn, plural } from '../../src/text/counts'
import { barChart, paint } from '../style'
import { inTierOrder, type StatsSection } from './section'

const CHANGES = ['set', 'up', 'down', 'hold']

/** How many decisions there were, by their change and by the tier that they left in effect. */
export function decisionSection(): StatsSection {
  const changes = new Map<string, number>()
  const tiers = new Map<string, number>()
  const logs = new Set<string>()
  let decisions = 0

  return {
    add(line, log) {
      if (!isDecisionLine(line)) return
      decisions++
      logs.add(log)
      countIn(changes, line.change)
      countIn(tiers, line.tier ?? 'unset')
    },
    report() {
      const byChange = CHANGES.map(change => [change, changes.get(change) ?? 0] as const)
      const byTier = inTierOrder(tiers)
      const total = `${plural(decisions, 'decision')} in ${plural(logs.size, 'session')}`
      const charts = [
        '',
        paint('bold', 'Changes'),
        ...barChart(byChange),
        '',
        paint('bold', 'Tiers'),
        ...barChart(byTier),
      ]

      return {
        json: {
          decisions,
          sessions: logs.size,
          changes: Object.fromEntries(byChange),
          tiers: Object.fromEntries(byTier),
        },
        text: decisions > 0 ? [total, ...charts] : ['No decisions are recorded.'],
      }
    },
  }
}
