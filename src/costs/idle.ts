import type { ModelName } from '../core/models'
import { MINUTE_MS } from '../core/time'
import {
  asCachedOn,
  type Caches,
  entryPriceOf,
  expiryOn,
  isWarm,
  readPriceOf,
  rebuildPriceOf,
  withEntryChanged,
} from './cache'
import { sizeAfterCompaction, summaryPriceOn } from './compaction'
import { chanceOfReturn } from './forecast'
import { estimatedPriceOf, NO_TOKENS, type Tokens } from './tokens'

/** A cache is acted on at 4.5 minutes of 5, or 57 of 60, by when Claude Code has made any compaction of its own. */
const marginOf = (ttlMs: number): number => Math.min(ttlMs / 10, 3 * MINUTE_MS)
/** What a ping adds to the conversation that it reads. */
export const PING_TOKENS: Partial<Tokens> = { input: 30, output: 16 }
/** How many requests a long conversation is taken to have left. In the training sessions the median is 65. */
const REQUESTS_AHEAD = 60
/** Of `compactAt`: the size from which a finished task is compacted, and from which a cache that is about to go cold is. */
const SHARE_AT_TASK_END = 0.8
const SHARE_BEFORE_COLD = 0.6

/** A conversation between turns. `home` is the model whose cache is worth keeping, and `writer` would write a summary. */
export type Idle = {
  caches: Caches
  size: number
  home: ModelName
  writer: ModelName
  /** When the last turn ended. */
  since: number
  now: number
  compactAt: number
  isAtTaskEnd: boolean
}

export type IdleAction = { kind: 'ping' | 'compact'; at: number }

/** What one more request costs for the conversation that it carries, now and after a compaction. */
export const stepPricesOf = ({ home, size }: Idle): { now: number; after: number } => ({
  now: readPriceOf(home, size),
  after: readPriceOf(home, sizeAfterCompaction()),
})

/** The chance that the user, who is still away at `at`, is back by `until`. The terminal is taken to stay open. */
function chanceOfComingBack({ since }: Idle, at: number, until: number): number {
  const already = chanceOfReturn(at - since)

  return (chanceOfReturn(until - since) - already) / (1 - already)
}

/** The expected gain of compacting at `at`, against a return to a cache that is warm, or by then cold. */
function compactionGain(idle: Idle, at: number, isColdAtReturn: boolean): number {
  const { caches, size, home, writer } = idle
  const kept = sizeAfterCompaction()
  const rebuild = (tokens: number): number => rebuildPriceOf(home, tokens, caches.ttlMs)
  const { bridges } = entryPriceOf(caches, asCachedOn(caches, writer), size, at)
  const reached = bridges > 0 ? withEntryChanged(caches, writer, { behind: 0 }) : caches
  const summary = summaryPriceOn(reached, writer, size, at, true) + bridges * readPriceOf(writer, size)
  const later = REQUESTS_AHEAD * readPriceOf(home, size - kept) + (isColdAtReturn ? rebuild(size) : 0) - rebuild(kept)

  return chanceOfComingBack(idle, at, Number.POSITIVE_INFINITY) * later - summary
}

/** The expected gain of a ping at `at`, which keeps the cache from `expiry` for one more life. */
function pingGain(idle: Idle, at: number, expiry: number): number {
  const { caches, size, home } = idle
  const { price } = entryPriceOf(caches, asCachedOn(caches, home), size, at)
  const chance = chanceOfComingBack(idle, at, at + caches.ttlMs) - chanceOfComingBack(idle, at, expiry)
  const avoided = rebuildPriceOf(home, size, caches.ttlMs) - readPriceOf(home, size)

  return chance * avoided - price - estimatedPriceOf(home, { ...NO_TOKENS, ...PING_TOKENS })
}

/** Whether a compaction now is expected to pay: for the conversation's size, or because its cache is cold already. */
export function isWorthCompacting(idle: Idle): boolean {
  const { caches, size, home, now, compactAt, isAtTaskEnd } = idle
  const isCold = !isWarm(caches, home, now)
  const least = compactAt * (isCold ? SHARE_BEFORE_COLD : isAtTaskEnd ? SHARE_AT_TASK_END : 1)

  // Whoever sees a cold cache's offer is back.
  return size > least && compactionGain(isCold ? { ...idle, since: now } : idle, now, isCold) > 0
}

/** The one place where a ping, a compaction and doing nothing are weighed. Undefined: nothing more pays. */
export function nextIdleAction(idle: Idle, may: { ping: boolean; compact: boolean }): IdleAction | undefined {
  const { caches, size, home, now, compactAt } = idle
  const expiry = expiryOn(caches, home)
  if (expiry === undefined || expiry <= now) return undefined
  if (may.compact && isWorthCompacting(idle)) return { kind: 'compact', at: now }
  const at = Math.max(now, expiry - marginOf(caches.ttlMs))
  const ping = may.ping ? pingGain(idle, at, expiry) : 0
  const compact = may.compact && size > compactAt * SHARE_BEFORE_COLD ? compactionGain(idle, at, true) : 0

  return Math.max(ping, compact) > 0 ? { kind: compact > ping ? 'compact' : 'ping', at } : undefined
}
