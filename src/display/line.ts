import { pairOf, type Sent } from '../core/routes'
import type { Decision } from '../routing/events'
import { joined, type Span, span, textOf } from './spans'

export type Shown = {
  decision?: Decision
  /** The model that answered and the effort that was sent; between turns, what the next request will have. */
  running?: Partial<Sent>
  /** That is not what was running before the decision. */
  isMoved?: boolean
}

export type LineParts = Record<'prefix' | 'tier' | 'confidence' | 'arrow' | 'modelEffort' | 'reason', boolean>

const ALL_PARTS: LineParts = {
  prefix: true,
  tier: true,
  confidence: true,
  arrow: true,
  modelEffort: true,
  reason: true,
}

/** `isShadow`: nothing is changed, so the pair is only what would be sent. `isPending`: no request has carried it yet. */
export type LineMode = { isShadow?: boolean; isPending?: boolean }

export function lineSpans(
  { decision, running, isMoved }: Shown,
  parts: LineParts,
  { isShadow, isPending }: LineMode,
): Span[] {
  const start = joined(' · ', span('quiet', parts.prefix && 'tiergear'), span('warning', isShadow && 'shadow'))
  if (!decision) return start
  const verdict = joined(
    ' ',
    span('plain', parts.tier && (decision.tier ?? 'unset')),
    span('quiet', parts.confidence && (decision.chance?.toFixed(2) ?? 'n/d')),
  )
  const text = parts.modelEffort && running && pairOf(running)
  const pair = text && joined(' ', span('quiet', isShadow && 'would send'), span('plain', text))
  // A usage limit comes and goes between decisions, so it has an alert of its own.
  const obstacle = span('warning', parts.reason && decision.obstacle !== 'near usage limit' && decision.obstacle)
  if (isPending) return joined(' · ', start, verdict, pair)
  if (!isMoved) {
    return joined(
      ' · ',
      start,
      verdict,
      pair,
      span('quiet', parts.reason && `unchanged (${decision.reason})`),
      obstacle,
    )
  }

  return joined(
    ' · ',
    start,
    joined(' ', verdict, pair && joined(' ', span('accent', parts.arrow && '→'), pair)),
    span('quiet', parts.reason && !(running && pairOf(running)) && decision.reason),
    obstacle,
  )
}

/** The band's text: `tiergear · deep 0.91 → opus/high`. */
export const lineOf = (shown: Shown, mode: LineMode = {}): string => textOf(lineSpans(shown, ALL_PARTS, mode))
