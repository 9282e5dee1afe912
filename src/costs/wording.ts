import { plural } from '../text/counts'
import { knownSavingOf, type Levers, leversOf, savingOf, type Totals } from './totals'

/** Goes wherever a saving is shown. */
export const EQUAL_TOKENS =
  'List prices, with token counts held equal: the effect of effort and any change in quality are not in it.'

/** A smaller amount rounds to nothing. */
const LEAST_SHOWN = 0.00005

/** `$1,234.50`, with more decimals under ten cents so that a small amount does not read as nothing. */
export function dollars(amount: number): string {
  const size = Math.abs(amount)
  const finest = size < 0.01 ? 4 : 3
  const figure = size.toFixed(size >= 0.1 || size < LEAST_SHOWN ? 2 : finest).replace(/\B(?=(\d{3})+\.)/g, ',')

  return `${amount <= -LEAST_SHOWN ? '-' : ''}$${figure}`
}

/** To the cent, for a figure that has to keep its width. */
export const cents = (amount: number): string => `${amount <= -0.005 ? '-' : ''}$${Math.abs(amount).toFixed(2)}`

/** `saved $1.20 (31%)`, `lost $0.40 (8%)`, `no difference`, or `unknown` when nothing had a price. */
export function outcomeOf(totals: Totals): string {
  const saving = knownSavingOf(totals)
  if (saving === null) return 'unknown'
  if (Math.abs(saving) < LEAST_SHOWN) return 'no difference'
  const share = totals.own > 0 ? ` (${Math.round((Math.abs(saving) / totals.own) * 100)}%)` : ''

  return `${saving > 0 ? 'saved' : 'lost'} ${dollars(Math.abs(saving))}${share}`
}

/** What routing itself cost, as label and amount, leaving out what came to nothing. */
export function chargesOf({ rebuilds, side, overhead }: Totals): [label: string, amount: number][] {
  const charges: [string, number][] = [
    ['cache rebuilds and bridges', rebuilds],
    ['uncached side requests', side],
    ['judges, verifiers, pings and summaries', overhead],
  ]

  return charges.filter(([, amount]) => amount > 0)
}

const headlineOf = (totals: Totals): string =>
  `${outcomeOf(totals)}, ${dollars(totals.routed)} against ${dollars(totals.own)} on your own model`

export function lossNotice(totals: Totals): string {
  const [largest] = chargesOf(totals).sort(([, one], [, other]) => other - one)
  const isCharge = largest !== undefined && largest[1] >= -savingOf(totals) / 2
  const cause = isCharge ? `${largest[0]} took ${dollars(largest[1])}` : 'it has run on a dearer model'

  return `Routing is costing more than it saves in this session (${headlineOf(totals)}): ${cause}. Choose manual to stop it. ${EQUAL_TOKENS}`
}

/** A session's savings in a line or two, then the caveat. Empty before its first request. */
export function savingsLines(totals: Totals, isShadow = false): string[] {
  if (isShadow) return ['Shadow mode changes no request, so nothing is saved. tiergear replay shows what would be.']
  if (totals.requests + totals.unpriced === 0) return []
  if (totals.requests === 0) return ['Savings unknown: no price is known for this model.']
  const charges = chargesOf(totals).map(([label, amount]) => `${dollars(amount)} of ${label}`)
  const [headline, levers] = [headlineOf(totals), leverAmountsOf(totals)]
  const notes = [
    ...(levers.length > 1 ? [`${levers.map(([label, amount]) => `${label}: ${dollars(amount)}`).join('. ')}.`] : []),
    ...(charges.length > 0 ? [`That includes ${charges.join(', ')}.`] : []),
    ...(totals.unpriced > 0 ? [`Left out: ${plural(totals.unpriced, 'call')} of unknown price.`] : []),
  ]

  return [
    `${headline.charAt(0).toUpperCase()}${headline.slice(1)}.`,
    ...(notes.length > 0 ? [notes.join(' ')] : []),
    EQUAL_TOKENS,
    ...effortLines(totals),
  ]
}

const LEVERS: Levers<string> = {
  routing: 'Routing',
  subagents: 'Routing subagents',
  compaction: 'Compaction',
  pings: 'Keeping the cache warm',
}

/** The saving by what made it, leaving out what came to nothing. */
export function leverAmountsOf(totals: Totals): [label: string, amount: number][] {
  const levers = leversOf(totals)
  const amounts = Object.entries(LEVERS).map(([name, label]): [string, number] => [label, levers[name as keyof Levers]])

  return amounts.filter(([, amount]) => Math.abs(amount) >= LEAST_SHOWN)
}

/** The second figure. Empty when effort made no difference. */
export function effortLines(totals: Totals): string[] {
  if (Math.abs(totals.effort) < LEAST_SHOWN) return []
  const withEffort = outcomeOf({ ...totals, routed: totals.routed - totals.effort })

  return [`Counting the effect of effort, which is an estimate: ${withEffort}.`]
}
