import { FAMILIES, strengthOf } from '../../src/core/models'
import { TIERS } from '../../src/core/tiers'
import {
  knownSavingOf,
  type Levers,
  leversOf,
  NO_TOTALS,
  plus,
  savingOf,
  sumOf,
  type Totals,
} from '../../src/costs/totals'
import { dollars, EQUAL_TOKENS, effortLines, leverAmountsOf, outcomeOf } from '../../src/costs/wording'
import type { JudgeName } from '../../src/judges/judge'
import type { SingleModels, Spending } from '../../src/replay/sums'
import { plural } from '../../src/text/counts'
import { printable } from '../../src/text/printable'
import type { Replayed } from './run'
import type { WhatIf } from './what-ifs'

export type ReportRow = { name: string; own: number; routed: number }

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
  /** The saving by what made it. */
  levers: Levers
  /** What other options would have saved in all. */
  whatIfs: { label: string; saving: number }[]
  spending: Spending
  /** By what they cost without tiergear, the most first. */
  projects: ReportRow[]
  costliestSessions: ReportRow[]
  /** What subagents cost without tiergear. */
  subagents: number
  hostCompactions: number
  singleModel: SingleModels
  /** Prompts by the tier in effect. `none`: the session stayed on its own model and effort. */
  tiers: Record<string, number>
  /** The main loop's requests as routed. */
  models: Record<string, number>
  /** Requests left out, by model. */
  unknownPrices: Record<string, number>
  days: { day: string; own: number; routed: number }[]
  caveat: string
}

const SESSIONS_LISTED = 5
const PROJECTS_LISTED = 10
const ID_CHARS = 8

const rowsOf = (totals: Iterable<[string, Totals]>): ReportRow[] =>
  Array.from(totals, ([name, { own, routed }]) => ({ name, own, routed })).sort((one, other) => other.own - one.own)

export function reportOf({ sums, projects, tiers }: Replayed, judge: JudgeName, whatIfs: readonly WhatIf[]): Report {
  const days = [...sums.days].sort(([one], [other]) => one - other)
  const totals = sumOf(days.map(([, day]) => day))
  // Only a folder's own name, since a page gets passed on.
  const projectOf = (session: string): string => projects.get(session)?.split(/[\\/]/).findLast(Boolean) ?? 'unknown'
  const byProject = new Map<string, Totals>()
  for (const [session, each] of sums.sessions)
    byProject.set(projectOf(session), plus(byProject.get(projectOf(session)) ?? NO_TOTALS, each))

  return {
    judge,
    sessions: projects.size,
    prompts: [...tiers.values()].reduce((sum, count) => sum + count, 0),
    asRan: sums.asRan,
    totals,
    saving: knownSavingOf(totals),
    levers: leversOf(totals),
    whatIfs: whatIfs.map(({ label }, index) => ({ label, saving: savingOf(sums.whatIfs[index] ?? NO_TOTALS) })),
    spending: sums.spending,
    projects: rowsOf(byProject),
    costliestSessions: rowsOf(sums.sessions)
      .slice(0, SESSIONS_LISTED)
      .map(row => ({ ...row, name: `${row.name.slice(0, ID_CHARS)} in ${projectOf(row.name)}` })),
    subagents: sums.subagents,
    hostCompactions: sums.hostCompactions,
    singleModel: sums.singleModel,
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
          "The comparison is with today's Claude Code on your own model's current version, which is not how all of this ran.",
        ]
      : []),
    'The best single model holds each session on the strongest model that routing gave it, as if known in advance.',
    ...(report.hostCompactions > 0
      ? [
          `Claude Code would itself have compacted an idle conversation ${plural(report.hostCompactions, 'time')}. What that saves is not counted as tiergear's.`,
        ]
      : []),
    ...effortLines(report.totals),
    report.caveat,
  ]
}

/** A titled table whose amounts are shown with their share of `whole`. */
export type Breakdown = { title: string; rows: [label: string, amount: number, whole: number][] }

const SPENDING: Record<keyof Spending, string> = {
  reads: 'Reading the conversation from its cache',
  newInput: 'New input',
  rewrites: 'Writing a lost cache again',
  output: 'Output',
  other: 'Summaries, advisors and searches',
  pastLarge: 'Of all that, requests past 200K tokens',
  untyped: 'Of all that, commands and notifications',
}

export function breakdownsOf(report: Report): Breakdown[] {
  const { totals, spending, whatIfs, projects, costliestSessions } = report
  const ofBill = (rows: Amount[]): Breakdown['rows'] => rows.map(([label, amount]) => [label, amount, totals.own])
  const saved = ({ name, own, routed }: ReportRow): Breakdown['rows'][number] => [
    `${printable(name).slice(0, 50)} (${dollars(own)})`,
    own - routed,
    own,
  ]
  const parts = Object.entries(SPENDING).map(([part, label]): Amount => [label, spending[part as keyof Spending]])
  const losing = projects.slice(PROJECTS_LISTED).filter(({ own, routed }) => routed > own)

  return [
    { title: 'Where the bill goes, without tiergear', rows: ofBill(parts.filter(([, amount]) => amount > 0)) },
    { title: 'Saved by', rows: ofBill(leverAmountsOf(totals)) },
    { title: 'Saved with other options', rows: ofBill(whatIfs.map(({ label, saving }) => [label, saving])) },
    { title: 'Saved by project', rows: [...projects.slice(0, PROJECTS_LISTED), ...losing].map(saved) },
    { title: 'Saved in the costliest sessions', rows: costliestSessions.map(saved) },
  ].filter(({ rows }) => rows.length > 0)
}
