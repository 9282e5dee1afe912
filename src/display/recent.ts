import { type DecisionLine, isDecisionLine, parseLogLine } from '../records/log'
import { TIERS } from '../routing/tiers'
import { printable } from '../text/printable'
import { pairOf } from './line'
import { joined, type Span, span } from './spans'

const BAR_CELLS = 20

/** The newest decisions of a log, newest first. Only as many lines are parsed as it takes. */
export function recentDecisions(log: readonly string[], limit: number): DecisionLine[] {
  const decisions: DecisionLine[] = []
  for (let index = log.length - 1; index >= 0 && decisions.length < limit; index -= 1) {
    const line = parseLogLine(log[index] ?? '')
    if (line && isDecisionLine(line)) decisions.push(line)
  }

  return decisions
}

/** `09:05`, in local time. */
export const timeOf = (at: number): string => new Date(at).toTimeString().slice(0, 5)

// A log is a file that anything may have edited, so none of its fields is trusted to have its type.
const shown = (value: unknown): string => printable(String(value))
const figureOf = (value: unknown): string => (typeof value === 'number' ? value.toFixed(2) : 'n/d')

function causeOf({ by, judge, judgedTier, confidence, probabilities, failure }: DecisionLine): string {
  if (by !== 'judge') return by
  if (failure) return `judge ${failure}`
  if (judgedTier) return `judge ${judgedTier} ${figureOf(confidence ?? probabilities?.[judgedTier])}`

  return judge ? 'judge abstained' : 'judge skipped'
}

function appliedOf({ model, effort, own, isShadow }: DecisionLine): string {
  const applied = model || effort ? pairOf({ model: String(model ?? own ?? 'session'), effort }) : 'session'

  return isShadow ? `would send ${applied}` : applied
}

/** `judge deep 0.52 → up deep (harder step) · opus/high` */
export function decisionSpans(line: DecisionLine): Span[] {
  const tier = line.reason === 'manual' ? 'manual' : (line.tier ?? 'unset')
  const outcome = joined(
    ' ',
    span(line.change === 'hold' ? 'quiet' : 'accent', shown(`${line.change} ${tier}`)),
    span('quiet', shown(`(${line.reason})`)),
  )

  return joined(
    ' · ',
    joined(' → ', span(line.failure ? 'warning' : 'plain', shown(causeOf(line))), outcome),
    span('plain', shown(appliedOf(line))),
    span('warning', line.obstacle && shown(line.obstacle)),
  )
}

export type Odds = { tier: string; figure: string; bar: string; isBest: boolean }

/** The judge's probability for each tier. */
export function oddsOf({ probabilities, judgedTier }: DecisionLine): Odds[] {
  return TIERS.map(tier => {
    const share = Math.min(1, Math.max(0, Number(probabilities?.[tier]) || 0))

    return {
      tier,
      figure: figureOf(share),
      bar: '━'.repeat(Math.round(share * BAR_CELLS)),
      isBest: tier === judgedTier,
    }
  })
}

export const judgeNameOf = ({ judge }: DecisionLine): string => shown(judge ?? 'unknown')
