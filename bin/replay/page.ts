import { DAY_MS } from '../../src/core/time'
import { chargesOf, dollars } from '../../src/costs/wording'
import { percent } from '../style'
import {
  type Amount,
  type Breakdown,
  breakdownsOf,
  costsOf,
  headingOf,
  headlineOf,
  notesOf,
  type Report,
  singleModelsOf,
} from './report'

const STYLE = `
:root { color-scheme: light dark; --ink: #1c2127; --soft: #5c6670; --page: #f6f7f8; --card: #fff; --rule: #dfe3e7;
  --routed: #0b7a75; --own: #9aa4ae; --loss: #b3261e }
@media (prefers-color-scheme: dark) { :root { --ink: #e8ebee; --soft: #a3adb7; --page: #14171a; --card: #1e2328;
  --rule: #333b43; --routed: #4cc9c0; --own: #6b7681; --loss: #ff8a80 } }
body { max-width: 60rem; margin: 0 auto; padding: 2rem 1rem; font: 15px/1.5 system-ui, sans-serif; color: var(--ink);
  background: var(--page) }
h1 { margin: 0; font-size: 2rem; line-height: 1.2; color: var(--routed) } h1.loss { color: var(--loss) }
h2 { margin: 0 0 .75rem; font-size: 1rem }
p { margin: .4rem 0; color: var(--soft) }
main { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); margin: 1.5rem 0 }
section { padding: 1rem 1.25rem; border: 1px solid var(--rule); border-radius: 8px; background: var(--card) }
section.wide { grid-column: 1 / -1 }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th { font-weight: 400; text-align: left; overflow-wrap: anywhere } th, td { padding: .2rem .75rem .2rem 0 }
td { text-align: right; white-space: nowrap } td:last-child { width: 28%; padding-right: 0 }
td div { height: .9rem; border-radius: 2px; background: var(--own) } td div.routed { background: var(--routed) }
td div.loss { background: var(--loss) }
svg { display: block; width: 100%; height: 14rem; border: solid var(--rule); border-width: 1px 0; overflow: visible }
polyline { fill: none; stroke: var(--own); stroke-width: 2.5; vector-effect: non-scaling-stroke; stroke-linejoin: round }
polyline.routed { stroke: var(--routed) } polyline.own { stroke-dasharray: 6 4 }
.ends { display: flex; justify-content: space-between; gap: 1rem; font-size: .85rem } b.routed { color: var(--routed) }`

const escaped = (text: string): string => text.replace(/[&<>"']/g, mark => `&#${mark.charCodeAt(0)};`)

const paragraphs = (lines: string[]): string => lines.map(line => `<p>${escaped(line)}</p>`).join('\n')

const barRow = (label: string, figure: string, share: number, kind: string): string =>
  `<tr><th scope="row">${escaped(label)}</th><td>${figure}</td>` +
  `<td><div class="${kind}" style="width:${(Math.min(1, share) * 100).toFixed(1)}%"></div></td></tr>`

function bars(rows: Amount[], word: (value: number) => string, isRouted: (label: string) => boolean): string {
  const highest = Math.max(...rows.map(([, value]) => value)) || 1
  const row = ([label, value]: Amount): string =>
    barRow(label, word(value), value / highest, isRouted(label) ? 'routed' : '')

  return `<table>${rows.map(row).join('\n')}</table>`
}

const costBars = (rows: Amount[]): string => bars(rows, dollars, label => label === 'As routed')

function breakdownBars({ rows }: Breakdown): string {
  const row = ([label, amount, whole]: Breakdown['rows'][number]): string =>
    barRow(
      label,
      `${dollars(amount)} · ${percent(amount / (whole || 1))}`,
      Math.abs(amount) / (whole || 1),
      amount < 0 ? 'loss' : 'routed',
    )

  return `<table>${rows.map(row).join('\n')}</table>`
}

function shareBars(counts: Record<string, number>): string {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0) || 1

  return bars(
    Object.entries(counts),
    count => `${count.toLocaleString('en')} · ${percent(count / total)}`,
    label => label !== 'none',
  )
}

/** Both costs added up over time, each day's rising across that day. */
function timeline({ days, totals }: Report): string {
  const [first = '', last = ''] = [days[0]?.day, days.at(-1)?.day]
  const dayOf = (day: string): number => (Date.parse(day) - Date.parse(first)) / DAY_MS
  const highest = Math.max(totals.own, totals.routed)
  const line = (side: 'own' | 'routed'): string => {
    let height = 100
    const points = days.flatMap(each => {
      const before = height
      height -= (each[side] / highest) * 100

      return [`${dayOf(each.day)},${before.toFixed(2)}`, `${dayOf(each.day) + 1},${height.toFixed(2)}`]
    })

    return `<polyline class="${side}" points="${points.join(' ')}"/>`
  }

  return `<p class="ends"><span>${dollars(highest)}</span><span><b>╌ without tiergear</b> &nbsp; <b class="routed">━ as routed</b></span></p>
<svg viewBox="0 0 ${dayOf(last) + 1} 100" preserveAspectRatio="none" role="img" aria-label="Cost over time, without tiergear and as routed">${line('own')}${line('routed')}</svg>
<p class="ends"><span>$0 on ${first}</span><span>${last}</span></p>`
}

const section = (title: string, body: string, kind = ''): string =>
  `<section class="${kind}"><h2>${title}</h2>\n${body}</section>`

/** One page that loads nothing and runs no script. It holds no prompt or path, but names projects' folders. */
export function pageOf(report: Report): string {
  const { totals, saving } = report
  const charges = chargesOf(totals).map(([label, amount]) => `As routed includes ${dollars(amount)} of ${label}.`)
  const isPriced = totals.requests > 0
  const sections = [
    isPriced && section('Cost', costBars(costsOf(report)) + paragraphs(charges)),
    isPriced && section('Against one model', costBars([['As routed', totals.routed], ...singleModelsOf(report)])),
    isPriced && report.days.length > 1 && section('Cost over time', timeline(report), 'wide'),
    ...(isPriced ? breakdownsOf(report) : []).map(breakdown => section(breakdown.title, breakdownBars(breakdown))),
    section('Prompts by tier', shareBars(report.tiers)),
    isPriced && section('Requests by model', shareBars(report.models)),
  ]

  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>tiergear replay</title>
<style>${STYLE}</style>
<h1 class="${(saving ?? 0) < 0 ? 'loss' : ''}">${headlineOf(report)}</h1>
${paragraphs([headingOf(report)])}
<main>${sections.filter(Boolean).join('\n')}</main>
<footer>${paragraphs(notesOf(report))}</footer>
</html>
`
}
