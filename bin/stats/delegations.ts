import { knownSavingOf, NO_TOTALS, plus } from '../../src/costs/totals'
import { dollars, outcomeOf } from '../../src/costs/wording'
import { isDelegationLine } from '../../src/records/delegation-lines'
import { isTotals } from '../../src/records/savings-line'
import { countIn, plural } from '../../src/text/counts'
import { printable } from '../../src/text/printable'
import { barChart, paint } from '../style'
import { inTierOrder, largestFirst, type StatsSection } from './section'

const sumOf = (counts: Map<string, number>): number => [...counts.values()].reduce((sum, count) => sum + count, 0)

function listed(counts: Map<string, number>): string {
  const parts = largestFirst(counts).map(([name, count]) => `${printable(name)} ${count}`)

  return parts.length > 0 ? ` (${parts.join(', ')})` : ''
}

/** The subagents by starting tier and by type, what the verifier made of them, their escalations and their savings. */
export function delegationSection(): StatsSection {
  const tiers = new Map<string, number>()
  const agents = new Map<string, number>()
  const escalations = new Map<string, number>()
  const lastVerdicts = new Map<string, string>()
  let rejections = 0
  let totals = NO_TOTALS

  return {
    add(line, log) {
      if (!isDelegationLine(line)) return
      if (line.type === 'delegation') {
        countIn(tiers, line.tier ?? 'unset')
        countIn(agents, line.agent)
      }
      if (line.type === 'escalation') countIn(escalations, line.cause)
      if (line.type === 'verdict') lastVerdicts.set(`${log} ${line.id}`, line.verdict)
      if (line.type === 'verdict' && line.verdict === 'rejected') rejections++
      if (line.type === 'delegationEnd' && !line.isShadow && isTotals(line.totals)) totals = plus(totals, line.totals)
    },
    report() {
      const count = sumOf(agents)
      const byTier = inTierOrder(tiers)
      const [approved = 0, rejected = 0, unverified = 0] = ['approved', 'rejected', 'unverified'].map(
        verdict => [...lastVerdicts.values()].filter(last => last === verdict).length,
      )
      const verified = approved + rejected
      const text = [
        `${paint('bold', 'Subagents')}: ${count}`,
        ...barChart(byTier),
        '',
        ...barChart(largestFirst(agents).map(([agent, runs]) => [printable(agent), runs])),
        '',
        `  Verified: ${verified} (${approved} approved, ${rejected} rejected), with ${plural(rejections, 'rejection')} in all. Unverified: ${unverified}.`,
        `  Escalations: ${sumOf(escalations)}${listed(escalations)}.`,
        `  Their part of the savings: ${outcomeOf(totals)}, after ${dollars(totals.overhead)} for judges and the verifier.`,
      ]
      const delegations = {
        count,
        tiers: Object.fromEntries(byTier),
        agents: Object.fromEntries(largestFirst(agents)),
        verifier: { verified, approved, rejected, unverified, rejections },
        escalations: Object.fromEntries(escalations),
        savings: { ...totals, saving: knownSavingOf(totals) },
      }

      return { json: { delegations }, text: count > 0 ? text : [] }
    },
  }
}
