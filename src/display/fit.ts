import { type LineMode, type LineParts, lineSpans, type Shown } from './line'
import { joined, type Span, span, textOf } from './spans'

/** The line's parts, and the notes that follow it. */
export type BandParts = LineParts & Record<'alerts' | 'cache', boolean>

export type BandLine = {
  shown: Shown
  mode: LineMode
  /** What is going on now, most urgent first. */
  alerts: Span[][]
  cache?: string
}

const MOST_USEFUL_FIRST = ['arrow', 'tier', 'prefix', 'confidence', 'reason', 'cache'] as const

function spansOf({ shown, mode, alerts, cache }: BandLine, parts: BandParts): Span[] {
  return joined(
    ' · ',
    lineSpans(shown, parts, mode),
    ...(parts.alerts ? alerts : []),
    span('quiet', parts.cache && cache),
  )
}

/** As many of the `wanted` parts as fit in `columns`. The model and effort go last of all, and only for an alert. */
export function fitLine(line: BandLine, wanted: BandParts, columns: number): Span[] {
  const fits = (candidate: BandLine, parts: BandParts): boolean => textOf(spansOf(candidate, parts)).length <= columns
  let parts: BandParts = { ...wanted, ...Object.fromEntries(MOST_USEFUL_FIRST.map(name => [name, false])) }
  const kept = fits(line, parts) ? line : { ...line, alerts: line.alerts.slice(0, 1) }
  if (!fits(kept, parts) && parts.alerts && kept.alerts.length > 0) parts.modelEffort = false
  for (const name of MOST_USEFUL_FIRST) {
    // A confidence says nothing without the tier that it is of, unless the user asked for it alone.
    const isOrphan = name === 'confidence' && wanted.tier && !parts.tier
    if (wanted[name] && !isOrphan && fits(kept, { ...parts, [name]: true })) parts = { ...parts, [name]: true }
  }

  return spansOf(kept, parts)
}
