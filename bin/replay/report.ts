import { type Alias, FAMILIES, strengthOf } from '../../src/core/models'
import { TIERS } from '../../src/core/tiers'
import { knownSavingOf, sumOf, type Totals } from '../../src/costs/totals'
import { EQUAL_TOKENS, outcomeOf } from '../../src/costs/wording'
import type { JudgeName } from '../../src/judges/judge'
import { plural } from '../../src/text/counts'
import { printable } from '../../src/text/printable'
import type { Replayed } from './run'

/** What `--json` prints. Amounts are US dollars. */
export type Report = {
  judge: JudgeName
  sessions: number
  prompts: number
  /** At the prices of the models that really answered. */
  asRan: number
  totals: Totals
  /** Negative when routing costs more. Null when nothing had a price. */
  saving: number | null
  /** The same on both sides. */
  subagents: number
  /** `best` holds each session on the strongest model that routing gave it. */
  singleModel: Record<Alias | 'best', number>
  /** Prompts by the tier in effect. `none`: the session stayed on its own model and effort. */
  tiers: Record<string, number>
  /** The main loop's requests as routed. */
  models: Record<string, number>
  /** Requests left out, by model. */
  unknownPrices: Record<string, number>
  days: { day: string; own: number; routed: number }[]
  caveat: string
}

export function reportOf({ sums, sessions, tiers }: Replayed, judge: JudgeName): Report {
  const days = [...sums.days].sort(([one], [other]) => one - other)
  const totals = sumOf(days.map(([, day]) => day))

  return {
    judge,
    sessions,
    prompts: [...tiers.values()].reduce((sum, count) => sum + count, 0),
    asRan: sums.asRan,
    totals,
    saving: knownSavingOf(totals),
    subagents: sums.subagents,
    singleModel: { ...sums.alone, best: sums.bestSingle },
    tiers: Object.fromEntries([...TIERS, null].map(tier => [tier ?? 'none', tiers.get(tier) ?? 0])),
    models: Object.fromEntries([...sums.models].sort(([one], [other]) => strengthOf(one) - strengthOf(other))),
    unknownPrices: Object.fromEntries(sums.unpriced),
    days: days.map(([at, { own, routed }]) => ({ day: new Date(at).toISOString().split('T')[0] ?? '', own, routed })),
    caveat: EQUAL_TOKENS,
  }
}

export type Amount = [label: string, amount: number]

/** Some of the history ran on older models, or was routed already. */
const isRepriced = ({ asRan, totals }: Report): boolean => Math.abs(asRan - totals.own) > totals.own * 0.001

export function headlineOf({ totals }: Report): string {
  const outcome = outcomeOf(totals)
  if (outcome === 'unknown') return 'What tiergear would have saved is unknown'

  return `tiergear would have ${outcome === 'no difference' ? 'made ' : ''}${outcome}`
}

export function headingOf({ prompts, sessions, totals, days, judge }: Report): string {
  const period = [...new Set([days[0]?.day, days.at(-1)?.day])].join(' to ')
  const work = `${plural(prompts, 'prompt')} and ${plural(totals.requests + totals.unpriced, 'request')}`

  return `${work} in ${plural(sessions, 'session')}${period && `, ${period}`}, with the ${judge} judge`
}

/** The last two are the ones that are compared. */
export function costsOf(report: Report): Amount[] {
  const { asRan, totals } = report
  const before: Amount[] = isRepriced(report)
    ? [
        ['As it was', asRan],
        ['Today, without tiergear', totals.own],
      ]
    : [['As it was', totals.own]]

  return [...before, ['As routed', totals.routed]]
}

export function singleModelsOf({ singleModel }: Report): Amount[] {
  return [
    ['Best single model', singleModel.best],
    ...FAMILIES.map((family): Amount => [`Always ${family}`, singleModel[family]]),
  ]
}

export function notesOf(report: Report): string[] {
  const unknown = Object.entries(report.unknownPrices).map(
    ([model, count]) => `${printable(model).slice(0, 80)} (${plural(count, 'request')})`,
  )

  return [
    ...(unknown.length > 0 ? [`Price unknown, so left out: ${unknown.join(', ')}.`] : []),
    ...(isRepriced(report)
      ? [
          "Some of this ran on older models or was already routed, so the comparison is with your own model's current version.",
        ]
      : []),
    'The best single model holds each session on the strongest model that routing gave it, as if known in advance.',
    ...(report.subagents > 0 ? ['Subagents are counted, and left on the models that they ran on.'] : []),
    report.caveat,
  ]
}
