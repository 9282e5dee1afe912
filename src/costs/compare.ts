import { familyOf } from '../core/models'
import type { Sent } from '../core/routes'
import type { Effort } from '../core/tiers'
import { HOUR_MS } from '../core/time'
import { ttlOf, withRead } from './cache'
import { cachedSize, NO_TOKENS, priceOf, type Tokens } from './tokens'
import type { Totals } from './totals'
import type { Twin } from './twin'

/** The work that a turn takes at each effort against medium, and on Haiku against a larger model: see docs/savings.md. */
const EFFORT_WORK: Record<Effort, number> = { low: 0.48, medium: 1, high: 1.43, xhigh: 2.4, max: 4.6 }
const HAIKU_WORK = 2

export type Run = Sent & { tokens: Tokens }

/** `seen` is the side whose token counts are real. The twin says what tiergear did to the cache before this request. */
export type Circumstances = Pick<Twin, 'compactedFrom' | 'isPinged'> & { seen: 'routed' | 'own'; isOpening?: boolean }

const workOf = ({ model, effort = 'medium' }: Sent): number =>
  EFFORT_WORK[effort] * (familyOf(model) === 'haiku' ? HAIKU_WORK : 1)

/** What the turn itself brought, which effort scales: its output and its later requests, but not its first read. */
function ownWorkOf({ model, tokens }: Run, isOpening = false): number {
  return priceOf(model, isOpening ? { ...NO_TOKENS, output: tokens.output } : { ...tokens, extra: 0 }) ?? 0
}

/** `tokens` in a conversation of another `size`, which differs at its start. */
function shortenedTo(tokens: Tokens, size: number): Tokens {
  const excess = cachedSize(tokens) - size
  if (excess === 0) return tokens
  const isWarm = tokens.cacheRead > cachedSize(tokens) / 2
  const read = isWarm ? Math.max(0, tokens.cacheRead - excess) : tokens.cacheRead

  return withRead({ ...tokens, cacheRead: size, write5m: 0, write1h: 0 }, read, ttlOf(tokens) ?? HOUR_MS)
}

/** One request, with tiergear and without. Replay and the ledger both count by this. */
export function compare(
  routed: Run,
  own: Run,
  { seen, isOpening, compactedFrom, isPinged }: Circumstances,
): Partial<Totals> {
  const [routedCost, ownCost] = [priceOf(routed.model, routed.tokens), priceOf(own.model, own.tokens)]
  if (routedCost === undefined || ownCost === undefined) return { unpriced: 1 }
  const short = shortenedTo(own.tokens, cachedSize(routed.tokens))
  const shortCost = short === own.tokens ? ownCost : (priceOf(own.model, short) ?? ownCost)
  const missed = Math.max(0, routedCost - (priceOf(routed.model, short) ?? routedCost))
  const ratio = workOf(routed) / workOf(own)
  const effort =
    ratio === 1
      ? 0
      : seen === 'own'
        ? ownWorkOf(routed, isOpening) * (1 - ratio)
        : ownWorkOf(own, isOpening) * (1 / ratio - 1)

  return {
    requests: 1,
    own: ownCost,
    routed: routedCost,
    rebuilds: missed,
    byCompaction: ownCost - shortCost - (compactedFrom === undefined ? 0 : missed),
    byPings: isPinged ? Math.max(0, (priceOf(routed.model, short) ?? 0) - routedCost) : 0,
    effort,
  }
}
