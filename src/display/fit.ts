import { cents } from '../costs/wording'
import { type LineMode, type LineParts, lineSpans, type Shown } from './line'
import { joined, type Span, span, textOf } from './spans'

/** The line's parts, and the notes that follow it. */
export type BandParts = LineParts & Record<'alerts' | 'saving' | 'cache', boolean>

export type BandLine = {
  shown: Shown
  mode: LineMode
  /** What is going on now, most urgent first. */
  alerts: Span[][]
  saving?: number
  cache?: string
}

const MOST_USEFUL_FIRST = ['arrow', 'confidence', 'prefix', 'reason', 'cache'] as const

const savingSpans = (saving: number): Span[] =>
  saving <= -0.005 ? span('warning', `lost ${cents(-saving)}`) : span('plain', `saved ${cents(saving)}`)

function spansOf({ shown, mode, alerts, saving, cache }: BandLine, parts: BandParts): Span[] {
  return joined(
    ' · ',
    lineSpans(shown, parts, mode),
    parts.saving && saving !== undefined && savingSpans(saving),
    ...(parts.alerts ? alerts : []),
    span('quiet', parts.cache && cache),
  )
}

/** As many of the `wanted` parts as fit in `columns`. The tier, what was sent and the saving always stay. */
function fitLine(line: BandLine, wanted: BandParts, columns: number): Span[] {
  const fits = (candidate: BandLine, parts: BandParts): boolean => textOf(spansOf(candidate, parts)).length <= columns
  let parts: BandParts = { ...wanted, ...Object.fromEntries(MOST_USEFUL_FIRST.map(name => [name, false])) }
  for (const name of MOST_USEFUL_FIRST)
    if (wanted[name] && fits(line, { ...parts, [name]: true })) parts = { ...parts, [name]: true }

  return spansOf(line, parts)
}

/** The line, and apart from it the alerts where they have no room beside what always stays. */
export function fitRows(line: BandLine, wanted: BandParts, columns: number): { line: Span[]; alerts: Span[] } {
  const whole = fitLine(line, wanted, columns)
  if (textOf(whole).length <= columns || !wanted.alerts) return { line: whole, alerts: [] }

  return { line: fitLine({ ...line, alerts: [] }, wanted, columns), alerts: joined(' · ', ...line.alerts) }
}
