import { TIERS } from '../core/tiers'
import { leversOf, sumOf } from '../costs/totals'
import { type DecisionLine, isDecisionLine, opensTurn, parseLogLine } from '../records/log'
import { isSavingsLine } from '../records/savings-line'
import { printable } from '../text/printable'

const BAR_CELLS = 20
const TEXTS = [
  'by',
  'judge',
  'judgedTier',
  'failure',
  'tier',
  'model',
  'own',
  'effort',
  'obstacle',
  'row',
  'rule',
] as const

/** `saving` is what routing made of the turn that the decision opened, once that has ended. */
export type RecentDecision = { line: DecisionLine; saving?: number }

// A log is a file that anything may have edited.
const isWhole = (line: DecisionLine): boolean =>
  line.by !== undefined &&
  ['number', 'undefined'].includes(typeof line.gain) &&
  TEXTS.every(name => ['string', 'undefined'].includes(typeof line[name]))

/** The newest decisions of a log, newest first. Only as many lines are parsed as it takes. */
export function recentDecisions(log: readonly string[], limit: number): RecentDecision[] {
  const decisions: RecentDecision[] = []
  let saving: number | undefined
  for (let index = log.length - 1; index >= 0 && decisions.length < limit; index -= 1) {
    const line = parseLogLine(log[index] ?? '')
    if (isSavingsLine(line)) saving = (saving ?? 0) + leversOf(sumOf([line.added])).routing
    if (!line || !isDecisionLine(line) || !isWhole(line)) continue
    decisions.push(opensTurn(line) ? { line, saving } : { line })
    if (opensTurn(line)) saving = undefined
  }

  return decisions
}

/** `09:05`, in local time. */
export const timeOf = (at: number): string => new Date(at).toTimeString().slice(0, 5)

type OddsRow = { tier: string; figure: string; bar: string; isBest: boolean }

/** The judge's probability for each tier. */
export function oddsOf({ probabilities, judgedTier }: DecisionLine): OddsRow[] {
  return TIERS.map(tier => {
    const given = probabilities?.[tier]
    const share = typeof given === 'number' ? Math.min(1, Math.max(0, given)) : 0

    return {
      tier,
      figure: share.toFixed(2),
      bar: '━'.repeat(Math.round(share * BAR_CELLS)),
      isBest: tier === judgedTier,
    }
  })
}

export const judgeNameOf = ({ judge }: DecisionLine): string => printable(judge ?? 'unknown')
