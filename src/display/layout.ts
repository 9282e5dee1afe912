import { TIERS } from '../core/tiers'
import { CHOICES } from './choices'
import type { BandParts } from './fit'

type Controls = Record<'tiers' | 'floor' | 'recent', boolean>
export type BandOptions = { parts: BandParts; controls: Controls }

/** `tiers`: a button each, with or without the word `Tier:`, or one list like the floor's. */
export type Layout = { tiers: 'labelled' | 'buttons' | 'list'; isTight: boolean; lineColumns: number }

const longest = Math.max(...TIERS.map(tier => tier.length))

/** A list keeps the width of its longest value, so that a pick moves nothing. */
export const listColumns = (label: string): number => `${label}: `.length + longest + ' ▾'.length

const BUTTONS = CHOICES.map(choice => `[${choice}]`).join('').length
const TIER_COLUMNS = { labelled: 'Tier:'.length + BUTTONS, buttons: BUTTONS, list: listColumns('Tier') }

// Roomiest first, each with the least that it must leave for the line.
const LAYOUTS = [
  { tiers: 'labelled', isTight: false, least: 'tiergear · standard 0.62 · sonnet/medium · unchanged (low confidence)' },
  { tiers: 'buttons', isTight: false, least: 'sonnet/medium' },
  { tiers: 'buttons', isTight: true, least: 'sonnet/medium' },
  { tiers: 'list', isTight: false, least: 'sonnet/medium' },
  { tiers: 'list', isTight: true, least: '' },
] as const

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
      cache: inLine('showCache'),
      alerts: isOn('showStatusText'),
    },
    controls: { tiers: isOn('showTierButtons'), floor: isOn('showFloor'), recent: isOn('showRecentButton') },
  }
}

export const isBandEmpty = ({ parts, controls }: BandOptions): boolean =>
  !parts.prefix && !parts.alerts && !Object.values(controls).includes(true)

/** Depends on the width and the options alone, so that nothing the session does can move a control. */
export function layoutOf({ parts, controls }: BandOptions, columns: number): Layout {
  const layouts = LAYOUTS.map(({ tiers, isTight, least }) => {
    const recent = isTight ? 'Recent' : '[ Recent ]'
    const widths = [
      controls.tiers && TIER_COLUMNS[tiers],
      controls.floor && listColumns('Floor'),
      controls.recent && recent.length,
    ]
    const lineColumns = widths.reduce<number>((left, width) => (width ? left - width - 1 : left), columns)

    return { tiers, isTight, lineColumns, fits: lineColumns >= (parts.alerts ? least.length : 0) }
  })

  return layouts.reduceRight((narrower, layout) => (layout.fits ? layout : narrower))
}
