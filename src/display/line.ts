import { shortNameOf } from '../costs/models'
import type { Decision, Reason } from '../routing/events'
import type { Effort } from '../routing/tiers'

/** What a request goes out with. */
export type Sent = { model: string; effort?: Effort }

export type Shown = {
  decision?: Decision
  /** The model that answered and the effort that was sent; between turns, what the next request will have. */
  running?: Partial<Sent>
}

export type LineParts = Record<'prefix' | 'tier' | 'confidence' | 'modelEffort' | 'reason', boolean>

const ALL_PARTS: LineParts = { prefix: true, tier: true, confidence: true, modelEffort: true, reason: true }

/** Reasons that move the model while the tier holds. */
const MODEL_MOVES: readonly Reason[] = ['may be deep', 'cold cache', 'offer accepted', 'plan mode', 'project rule']

function isApplied({ change, reason, model, effort }: Decision): boolean {
  return (model !== undefined || effort !== undefined) && (change !== 'hold' || MODEL_MOVES.includes(reason))
}

/** `opus/high`; `haiku/-` for a model without effort; the effort alone while the model is not known. */
export function pairOf({ model, effort }: Partial<Sent>): string {
  return model ? `${shortNameOf(model)}/${effort ?? '-'}` : (effort ?? '')
}

/** The band's text: `tiergear · deep 0.91 → opus/high`. */
export function lineOf({ decision, running }: Shown, parts: LineParts = ALL_PARTS): string {
  const joined = (separator: string, ...texts: (string | false | undefined)[]): string =>
    texts.filter(Boolean).join(separator)
  const prefix = parts.prefix && 'tiergear'
  if (!decision) return prefix || ''
  const verdict = joined(
    ' ',
    parts.tier && (decision.tier ?? 'unset'),
    parts.confidence && (decision.confidence?.toFixed(2) ?? 'n/d'),
  )
  const pair = parts.modelEffort && running && pairOf(running)
  const obstacle = parts.reason && decision.obstacle

  return isApplied(decision)
    ? joined(' · ', prefix, joined(' ', verdict, pair && `→ ${pair}`), obstacle)
    : joined(' · ', prefix, verdict, pair, parts.reason && `unchanged (${decision.reason})`, obstacle)
}
