import { TIERS } from '../core/tiers'
import { CHOICES } from './choices'
import type { BandParts } from './fit'

type Controls = Record<'tiers' | 'floor' | 'recent', boolean>
export type BandOptions = { parts: BandParts; controls: Controls }

/** `tiers`: a button each, with or without the word `Tier:`, or one list like the floor's. `controls` are those that fit. */
export type Layout = { tiers: 'labelled' | 'buttons' | 'list'; controls: Controls; lineColumns: number }

const longest = Math.max(...TIERS.map(tier => tier.length))

/** A list keeps the width of its longest value, so that a pick moves nothing. */
export const listColumns = (label: string): number => `${label}: `.length + longest + ' ▾'.length

const BUTTONS = CHOICES.map(choice => `[${choice}]`).join('').length
const TIER_COLUMNS = { labelled: 'Tier:'.length + BUTTONS, buttons: BUTTONS, list: listColumns('Tier') }

const LEAST_LINE = 'standard 0.62 → sonnet/medium · saved $12.34'

// Roomiest first, each with the least that it must leave for the line, and the controls that it goes without.
const LAYOUTS: readonly { tiers: Layout['tiers']; least: string; without?: Partial<Controls> }[] = [
  { tiers: 'labelled', least: `tiergear · ${LEAST_LINE} · unchanged (low confidence)` },
  { tiers: 'buttons', least: `tiergear · ${LEAST_LINE}` },
  { tiers: 'list', least: LEAST_LINE },
  { tiers: 'list', least: LEAST_LINE, without: { floor: false } },
  { tiers: 'list', least: LEAST_LINE, without: { floor: false, tiers: false } },
  { tiers: 'list', least: '', without: { floor: false, tiers: false, recent: false } },
]

/** Each `show…` option is on unless it is set to false. */
export function bandOptionsOf(given: Readonly<Record<string, unknown>>): BandOptions {
  const isOn = (name: string): boolean => given[name] !== false
  const inLine = (name: string): boolean => isOn('showStatusText') && isOn(name)

  return {
    parts: {
      prefix: isOn('showPrefix'),
      tier: inLine('showTier'),
      confidence: inLine('showConfidence'),
      arrow: true,
      modelEffort: inLine('showModelEffort'),
      reason: inLine('showReason'),
      saving: isOn('showStatusText'),
      cache: inLine('showReason'),
      alerts: isOn('showStatusText'),
    },
    controls: { tiers: isOn('showTierButtons'), floor: isOn('showFloor'), recent: isOn('showRecentButton') },
  }
}

export const isBandEmpty = ({ parts, controls }: BandOptions): boolean =>
  !parts.prefix && !parts.alerts && !Object.values(controls).includes(true)

/** Depends on the width and the options alone, so that nothing the session does can move a control. */
export function layoutOf({ parts, controls: wanted }: BandOptions, columns: number): Layout {
  const layouts = LAYOUTS.map(({ tiers, least, without }) => {
    const controls = { ...wanted, ...without }
    const widths = [
      controls.tiers && TIER_COLUMNS[tiers],
      controls.floor && listColumns('Floor'),
      controls.recent && '[ Recent ]'.length,
    ]
    const lineColumns = widths.reduce<number>((left, width) => (width ? left - width - 1 : left), columns)

    return { tiers, controls, lineColumns, fits: lineColumns > (parts.alerts ? least.length : 0) }
  })

  return layouts.reduceRight((narrower, layout) => (layout.fits ? layout : narrower))
}
