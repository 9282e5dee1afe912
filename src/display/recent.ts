import { pairOf } from '../core/routes'
import { TIERS } from '../core/tiers'
import { type DecisionLine, isDecisionLine, parseLogLine } from '../records/log'
import { printable } from '../text/printable'
import { joined, type Span, span } from './spans'

const BAR_CELLS = 20
const TEXTS = ['by', 'judge', 'judgedTier', 'failure', 'tier', 'model', 'own', 'effort', 'obstacle'] as const

// A log is a file that anything may have edited.
const isWhole = (line: DecisionLine): boolean =>
  line.by !== undefined && TEXTS.every(name => ['string', 'undefined'].includes(typeof line[name]))

/** The newest decisions of a log, newest first. Only as many lines are parsed as it takes. */
export function recentDecisions(log: readonly string[], limit: number): DecisionLine[] {
  const decisions: DecisionLine[] = []
  for (let index = log.length - 1; index >= 0 && decisions.length < limit; index -= 1) {
    const line = parseLogLine(log[index] ?? '')
    if (line && isDecisionLine(line) && isWhole(line)) decisions.push(line)
  }

  return decisions
}

/** `09:05`, in local time. */
export const timeOf = (at: number): string => new Date(at).toTimeString().slice(0, 5)

const figureOf = (value: unknown): string => (typeof value === 'number' ? value.toFixed(2) : 'n/d')

function causeOf({ by, judge, judgedTier, confidence, probabilities, failure }: DecisionLine): string {
  if (by !== 'judge') return by
  if (failure) return `judge ${failure}`
  if (judgedTier) return `judge ${judgedTier} ${figureOf(confidence ?? probabilities?.[judgedTier])}`

  return judge ? 'judge abstained' : 'judge skipped'
}

function appliedOf({ model, effort, own, isShadow }: DecisionLine): string {
  const applied = model || effort ? pairOf({ model: model ?? own ?? 'session', effort }) : 'session'

  return isShadow ? `would send ${applied}` : applied
}

/** `judge deep 0.52 → up deep (harder step) · opus/high` */
export function decisionSpans(line: DecisionLine): Span[] {
  const tier = line.reason === 'manual' ? 'manual' : (line.tier ?? 'unset')
  const outcome = joined(
    ' ',
    span(line.change === 'hold' ? 'quiet' : 'accent', printable(`${line.change} ${tier}`)),
    span('quiet', printable(`(${line.reason})`)),
  )

  return joined(
    ' · ',
    joined(' → ', span(line.failure ? 'warning' : 'plain', printable(causeOf(line))), outcome),
    span('plain', printable(appliedOf(line))),
    span('warning', line.obstacle && printable(line.obstacle)),
  )
}

type Odds = { tier: string; figure: string; bar: string; isBest: boolean }

/** The judge's probability for each tier. */
export function oddsOf({ probabilities, judgedTier }: DecisionLine): Odds[] {
  return TIERS.map(tier => {
    const given = probabilities?.[tier]
    const share = typeof given === 'number' ? Math.min(1, Math.max(0, given)) : 0

    return {
      tier,
      figure: figureOf(share),
      bar: '━'.repeat(Math.round(share * BAR_CELLS)),
      isBest: tier === judgedTier,
    }
  })
}

export const judgeNameOf = ({ judge }: DecisionLine): string => printable(judge ?? 'unknown')
