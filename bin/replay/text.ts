import { chargesOf, dollars } from '../../src/costs/wording'
import { printable } from '../../src/text/printable'
import { bar, barChart, columns, paint, percent } from '../style'
import {
  type Amount,
  breakdownsOf,
  costsOf,
  headingOf,
  headlineOf,
  notesOf,
  type Report,
  singleModelsOf,
} from './report'

function costLines(report: Report): string[] {
  const [costs, singles] = [costsOf(report), singleModelsOf(report)]
  const highest = Math.max(...[...costs, ...singles].map(([, amount]) => amount))
  const row = ([label, amount]: Amount): string[] => [
    label,
    dollars(amount),
    bar(amount / highest, label === 'As routed' ? 'cyan' : 'dim'),
  ]
  const charges = chargesOf(report.totals).map(([label, amount]) => [`  of which ${label}`, dollars(amount)])

  return columns([...costs.map(row), ...charges, [], ...singles.map(row)], 'lr')
}

/** The report for a terminal. */
export function textOf(report: Report): string[] {
  const { totals, saving } = report
  const models = Object.entries(report.models).map(([model, count]) => [printable(model), count] as const)
  const breakdowns = breakdownsOf(report).flatMap(({ title, rows }) => [
    paint('bold', title),
    ...columns(
      rows.map(([label, amount, whole]) => [
        label,
        dollars(amount),
        percent(amount / (whole || 1)),
        bar(amount / whole),
      ]),
      'lrr',
    ),
    '',
  ])
  const priced = [...costLines(report), '', ...breakdowns, paint('bold', 'Requests by model'), ...barChart(models), '']

  return [
    headingOf(report),
    '',
    paint('bold', paint((saving ?? 0) < 0 ? 'red' : 'green', headlineOf(report))),
    ...(totals.requests > 0 ? priced : ['']),
    paint('bold', 'Prompts by tier'),
    ...barChart(Object.entries(report.tiers)),
    '',
    ...notesOf(report).map(note => paint('dim', note)),
  ]
}
