import { type ModelName, type ShortName, shortNameOf, traitsOf } from '../core/models'
import type { Sent } from '../core/routes'
import type { Effort } from '../core/tiers'
import { HOUR_MS, MINUTE_MS } from '../core/time'
import { cachedSize, estimatedPriceOf, NO_TOKENS, type Tokens } from './tokens'

/** A request that reads this much of what was waiting for it has found the conversation unchanged. */
const HIT_SHARE = 0.85
/** Below this the API may not cache at all, so a miss proves nothing. */
const MIN_CACHED_TOKENS = 4096

/** The API looks 20 positions back for an entry, which is this many requests with text, a tool call and its result. */
export const LOOKBACK_REQUESTS = 4
/** The user waits for each call of a bridge, so there are few, and each has to save this many dollars. */
const MAX_BRIDGES = 12
const LEAST_SAVED_BY_BRIDGE = 0.005

export type SentRequest = Sent & { at: number; tokens: Tokens }

/** What the last request on a model left behind. `behind` counts the requests that have since gone to other models. */
export type CacheEntry = { at: number; tokens: number; effort?: Effort; behind?: number; isBridged?: boolean }

/** One conversation's prompt caches. Each model has its own. */
export type Caches = {
  entries: Partial<Record<ShortName, CacheEntry>>
  ttlMs: number
  /** A change of effort was seen to miss, as it does behind some gateways. */
  hasEffortMissed?: boolean
  hasBridgeMissed?: boolean
}

/** The longer lifetime holds until a response shows one, since taking a warm cache for cold is the costly mistake. */
export const NO_CACHES: Caches = { entries: {}, ttlMs: HOUR_MS }

export const entryOn = ({ entries }: Caches, model: string): CacheEntry | undefined => entries[shortNameOf(model)]

/** A request to `model` at the effort that its cache was written at, which is sure not to miss for its effort. */
export const asCachedOn = (caches: Caches, model: ModelName): Sent => ({
  model,
  effort: entryOn(caches, model)?.effort,
})

/** The conversation's size, as far as any of its caches shows. */
export const largestEntryIn = ({ entries }: Caches): number =>
  Math.max(0, ...Object.values(entries).map(entry => entry?.tokens ?? 0))

/** Undefined for a model that has not answered. */
export function expiryOn(caches: Caches, model: string): number | undefined {
  const entry = entryOn(caches, model)

  return entry && entry.at + caches.ttlMs
}

export const isWarm = (caches: Caches, model: string, now: number): boolean => (expiryOn(caches, model) ?? 0) > now

export const isEffortCostly = (caches: Caches, model: string): boolean =>
  caches.hasEffortMissed === true || !traitsOf(model).hasEffortPerMessage

/** How many reads it takes to carry a model's entry up to the end of the conversation. */
export const bridgesTo = (caches: Caches, model: string): number =>
  Math.max(0, Math.ceil((entryOn(caches, model)?.behind ?? 0) / LOOKBACK_REQUESTS) - 1)

function keptFor(caches: Caches, { model, effort }: Sent, size: number, now: number): number {
  const entry = entryOn(caches, model)
  if (!entry || !isWarm(caches, model, now) || entry.tokens > size) return 0

  return entry.effort !== effort && isEffortCostly(caches, model) ? 0 : entry.tokens
}

/** How much of a conversation of `size` tokens the cache would serve to a request, with no bridge. */
export const readableOn = (caches: Caches, sent: Sent, size: number, now: number): number =>
  bridgesTo(caches, sent.model) > 0 ? 0 : keptFor(caches, sent, size, now)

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

export const readPriceOf = (model: ModelName, size: number): number =>
  estimatedPriceOf(model, { ...NO_TOKENS, cacheRead: size })

export const rebuildPriceOf = (model: ModelName, size: number, ttlMs: number): number =>
  estimatedPriceOf(model, coldPrompt(size, ttlMs))

/** What a bridge sends past its breakpoint, uncached: the last tool result, taken to be of the stretch's mean size. */
export function bridgeInputOn(caches: Caches, model: string, size: number): number {
  const { tokens = size, behind = 1 } = entryOn(caches, model) ?? {}

  return Math.round(Math.max(0, size - tokens) / Math.max(1, behind))
}

/** The cheapest way to put a conversation of `size` tokens before a model: over so many bridges, or with none. */
export function entryPriceOf(
  caches: Caches,
  sent: Sent,
  size: number,
  now: number,
): { price: number; bridges: number } {
  const whole = { ...NO_TOKENS, cacheRead: size }
  const direct = { price: estimatedPriceOf(sent.model, promptOn(caches, sent, size, now)), bridges: 0 }
  const bridges = bridgesTo(caches, sent.model)
  if (bridges === 0 || bridges > MAX_BRIDGES || caches.hasBridgeMissed) return direct
  const last = withRead(whole, keptFor(caches, sent, size, now), caches.ttlMs)
  const price =
    bridges * estimatedPriceOf(sent.model, { ...whole, input: bridgeInputOn(caches, sent.model, size) }) +
    estimatedPriceOf(sent.model, last)

  return direct.price - price >= bridges * LEAST_SAVED_BY_BRIDGE ? { price, bridges } : direct
}

/** What a request shows of its model's cache: that there was none in reach, that it served, or why it did not. */
export function findingOf(caches: Caches, request: SentRequest): 'cold' | 'hit' | 'effort miss' | 'miss' {
  const { model, effort, at, tokens } = request
  const entry = entryOn(caches, model)
  if (entry && tokens.cacheRead >= entry.tokens * HIT_SHARE) return 'hit'
  // After a turn elsewhere, a miss is routing's doing until shown otherwise.
  if (!entry || entry.behind || !isWarm(caches, model, at)) return 'cold'
  const isWhole = entry.tokens >= MIN_CACHED_TOKENS && cachedSize(tokens) >= entry.tokens

  return isWhole && entry.effort !== undefined && entry.effort !== effort ? 'effort miss' : 'miss'
}

/** The lifetime that a request's cache write shows. Undefined when it wrote nothing. */
export function ttlOf({ write5m, write1h }: Tokens): number | undefined {
  if (write5m + write1h === 0) return undefined

  return write1h >= write5m ? HOUR_MS : 5 * MINUTE_MS
}

/** The caches after so many `requests` in a row to one model. */
export function withEntry(
  caches: Caches,
  { model, effort }: Sent,
  { at, tokens }: Pick<CacheEntry, 'at' | 'tokens'>,
  requests = 1,
): Caches {
  const entries: Caches['entries'] = {}
  for (const [name, entry] of Object.entries(caches.entries)) {
    entries[name as ShortName] = entry && { ...entry, behind: (entry.behind ?? 0) + requests }
  }
  entries[shortNameOf(model)] = { at, tokens, effort }

  return { ...caches, entries }
}

export function afterRequest(caches: Caches, request: SentRequest): Caches {
  const { at, tokens, model } = request
  const finding = findingOf(caches, request)
  const after = withEntry(finding === 'miss' ? cutTo(caches, tokens.cacheRead) : caches, request, {
    at,
    tokens: cachedSize(tokens),
  })
  after.ttlMs = ttlOf(tokens) ?? caches.ttlMs
  if (finding === 'effort miss') after.hasEffortMissed = true
  if (finding !== 'hit' && entryOn(caches, model)?.isBridged && isWarm(caches, model, at)) after.hasBridgeMissed = true

  return after
}

/** The caches after a call of tiergear's own that read a model's entry, and left it with these `changes`. */
export function withEntryChanged(caches: Caches, model: string, changes: Partial<CacheEntry>): Caches {
  const entry = entryOn(caches, model)

  return entry ? { ...caches, entries: { ...caches.entries, [shortNameOf(model)]: { ...entry, ...changes } } } : caches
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
