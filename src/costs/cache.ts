import { type ShortName, shortNameOf, traitsOf } from '../core/models'
import type { Sent } from '../core/routes'
import type { Effort } from '../core/tiers'
import { HOUR_MS, MINUTE_MS } from '../core/time'
import { cachedSize, NO_TOKENS, type Tokens } from './tokens'

/** A request that reads this much of what was waiting for it has found the conversation unchanged. */
const HIT_SHARE = 0.85
/** Below this the API may not cache at all, so a miss proves nothing. */
const MIN_CACHED_TOKENS = 4096

export type SentRequest = Sent & { at: number; tokens: Tokens }

/** What the last request on a model left behind. */
export type CacheEntry = { at: number; tokens: number; effort?: Effort }

/** One conversation's prompt caches. Each model has its own. */
export type Caches = {
  entries: Partial<Record<ShortName, CacheEntry>>
  ttlMs: number
  /** A change of effort was seen to miss, as it does behind some gateways. */
  hasEffortMissed?: boolean
}

/** The longer lifetime holds until a response shows one, since taking a warm cache for cold is the costly mistake. */
export const NO_CACHES: Caches = { entries: {}, ttlMs: HOUR_MS }

export const entryOn = ({ entries }: Caches, model: string): CacheEntry | undefined => entries[shortNameOf(model)]

/** Undefined for a model that has not answered. */
export function expiryOn(caches: Caches, model: string): number | undefined {
  const entry = entryOn(caches, model)

  return entry && entry.at + caches.ttlMs
}

export const isWarm = (caches: Caches, model: string, now: number): boolean => (expiryOn(caches, model) ?? 0) > now

export const isEffortCostly = (caches: Caches, model: string): boolean =>
  caches.hasEffortMissed === true || !traitsOf(model).hasEffortPerMessage

/** How much of a conversation of `size` tokens the cache would serve to a request. */
export function readableOn(caches: Caches, { model, effort }: Sent, size: number, now: number): number {
  const entry = entryOn(caches, model)
  if (!entry || !isWarm(caches, model, now) || entry.tokens > size) return 0

  return entry.effort !== effort && isEffortCostly(caches, model) ? 0 : entry.tokens
}

/** The same prompt and answer, with `read` tokens served by the cache and the rest written to it. */
export function withRead(tokens: Tokens, read: number, ttlMs: number): Tokens {
  const cacheRead = Math.min(read, cachedSize(tokens))
  if (cacheRead === tokens.cacheRead) return tokens
  const written = cachedSize(tokens) - cacheRead
  const write1h = ttlMs === HOUR_MS ? written : 0

  return { ...tokens, cacheRead, write5m: written - write1h, write1h }
}

/** The prompt of a request that sends `size` tokens of the conversation, from the caches as they stand. */
export function promptOn(caches: Caches, sent: Sent, size: number, now: number): Tokens {
  return withRead({ ...NO_TOKENS, cacheRead: size }, readableOn(caches, sent, size, now), caches.ttlMs)
}

/** A prompt of `size` tokens that are all written to the cache. */
export const coldPrompt = (size: number, ttlMs: number): Tokens => withRead({ ...NO_TOKENS, cacheRead: size }, 0, ttlMs)

/** What a request shows of its model's cache: that there was none, that it served, or why it did not. */
export function findingOf(caches: Caches, request: SentRequest): 'cold' | 'hit' | 'effort miss' | 'miss' {
  const { model, effort, at, tokens } = request
  const entry = entryOn(caches, model)
  if (entry && tokens.cacheRead >= entry.tokens * HIT_SHARE) return 'hit'
  if (!entry || !isWarm(caches, model, at)) return 'cold'
  const isWhole = entry.tokens >= MIN_CACHED_TOKENS && cachedSize(tokens) >= entry.tokens

  return isWhole && entry.effort !== undefined && entry.effort !== effort ? 'effort miss' : 'miss'
}

function ttlOf({ write5m, write1h }: Tokens): number | undefined {
  if (write5m + write1h === 0) return undefined

  return write1h >= write5m ? HOUR_MS : 5 * MINUTE_MS
}

export function afterRequest(caches: Caches, request: SentRequest): Caches {
  const { model, effort, at, tokens } = request

  return {
    entries: { ...caches.entries, [shortNameOf(model)]: { at, tokens: cachedSize(tokens), effort } },
    ttlMs: ttlOf(tokens) ?? caches.ttlMs,
    hasEffortMissed: caches.hasEffortMissed || findingOf(caches, request) === 'effort miss',
  }
}

/** The caches once the conversation has changed from its `limit`th token on. */
export function cutTo(caches: Caches, limit: number): Caches {
  const cut = Object.entries(caches.entries).map(([name, entry]) => [
    name,
    entry && { ...entry, tokens: Math.min(entry.tokens, limit) },
  ])

  return { ...caches, entries: Object.fromEntries(cut) }
}

export const emptied = (caches: Caches): Caches => ({ ...caches, entries: {} })

/** A conversation that nothing is known of may have a warm cache all the same. */
export const assumedWarm = (model: string, now: number): Caches => ({
  ...NO_CACHES,
  entries: { [shortNameOf(model)]: { at: now, tokens: 0 } },
})
