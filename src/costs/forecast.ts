import type { Sent } from '../core/routes'
import { TIERS, type Tier } from '../core/tiers'
import { MINUTE_MS } from '../core/time'
import type { Odds } from '../core/verdict'
import { type Caches, entryPriceOf, expiryOn, readPriceOf, rebuildPriceOf, withEntry, withRead } from './cache'
import { estimatedPriceOf, NO_TOKENS } from './tokens'

/** What a turn takes. `growth` is the tokens that it adds to the conversation. */
export type Workload = { requests: number; output: number; growth: number; ms: number }

const workload = (requests: number, output: number, growth: number, seconds: number): Workload => ({
  requests,
  output,
  growth,
  ms: seconds * 1000,
})

/** Means over the training set's turns, and the median duration. `scripts/tune/forecast.ts` prints them. */
const WORKLOADS: Record<Tier, Workload> = {
  trivial: workload(5, 1700, 4500, 30),
  quick: workload(6.5, 3000, 6100, 30),
  standard: workload(14, 8600, 18_600, 120),
  deep: workload(26, 20_300, 42_000, 250),
  max: workload(26, 20_300, 42_000, 250),
}

/** The share of the training sessions' turns that another followed within so many minutes. */
const RETURNS: readonly (readonly [minutes: number, share: number])[] = [
  [0, 0],
  [0.5, 0.22],
  [1, 0.338],
  [2, 0.489],
  [3, 0.579],
  [5, 0.667],
  [10, 0.747],
  [15, 0.772],
  [30, 0.802],
  [60, 0.822],
  [120, 0.836],
  [240, 0.846],
  [480, 0.853],
  [1440, 0.865],
]

/** Not every next turn needs the own model again. Chosen on the training sessions. */
const SHARE_COMING_BACK = 0.4

export function workloadOf(odds: Odds): Workload {
  const mean = (part: keyof Workload): number =>
    TIERS.reduce((sum, tier) => sum + odds[tier] * WORKLOADS[tier][part], 0)

  return { requests: mean('requests'), output: mean('output'), growth: mean('growth'), ms: mean('ms') }
}

/** The chance that the next prompt comes within `ms` of a turn's end. Some never come. */
export function chanceOfReturn(ms: number): number {
  const minutes = Math.max(0, ms / MINUTE_MS)
  const [from, before] = RETURNS.findLast(([at]) => at <= minutes) ?? [0, 0]
  const [to, after = before] = RETURNS.find(([at]) => at > minutes) ?? []

  return to === undefined ? before : before + ((after - before) * (minutes - from)) / (to - from)
}

/** A conversation of `size` tokens at `now`, whose later turns, if it has any, come back to `home`. */
export type Outlook = { caches: Caches; size: number; now: number; home?: Sent }

/** What `sent` adds to the next turn on the own route, by leaving that cache behind: to be bridged, or to run out. */
function priceOfComingBack(sent: Sent, work: Workload, { caches, size, now, home: own }: Outlook): number {
  if (!own) return 0
  const [end, grown] = [now + work.ms, size + work.growth]
  const after = withEntry(caches, sent, { at: end, tokens: grown }, Math.round(work.requests))
  const inTime = chanceOfReturn((expiryOn(after, own.model) ?? end) - end)
  const atAll = chanceOfReturn(caches.ttlMs)
  const warm = entryPriceOf(after, own, grown, end).price
  const cold = rebuildPriceOf(own.model, grown, caches.ttlMs)
  const read = readPriceOf(own.model, grown)

  return SHARE_COMING_BACK * (inTime * warm + (atAll - inTime) * cold - atAll * read)
}

/** The expected cost of a turn on `sent` from the caches as they stand, with the cost of coming back. */
export function priceOfTurn(sent: Sent, work: Workload, outlook: Outlook): number {
  const { caches, size, now } = outlook
  const later = work.requests - 1
  const step = { ...NO_TOKENS, cacheRead: size + work.growth / 2 + work.growth / later, output: work.output / later }
  const steps = later * estimatedPriceOf(sent.model, withRead(step, size + work.growth / 2, caches.ttlMs))

  return entryPriceOf(caches, sent, size, now).price + steps + priceOfComingBack(sent, work, outlook)
}
