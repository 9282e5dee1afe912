import { shortNameOf, traitsOf } from '../core/models'
import type { Sent } from '../core/routes'
import type { Cache } from '../routing/state'
import { cachedSize, NO_TOKENS, type Tokens } from './tokens'

const FIVE_MINUTES_MS = 5 * 60_000
const ONE_HOUR_MS = 3_600_000
/** A request that reads this much of what the one before it cached has found the conversation unchanged. */
const HIT_SHARE = 0.9

export type Request = Sent & { at: number; tokens: Tokens }

type Caches = Record<string, Cache>

/** One conversation's prompt caches, by model: as it really ran, and as it would have run on other models. */
export type Twin = { real: Caches; imagined: Caches; ttlMs: number }

export const NEW_TWIN: Twin = { real: {}, imagined: {}, ttlMs: FIVE_MINUTES_MS }

/** The lifetime that a request's cache write shows. Undefined when it wrote nothing. */
export function ttlOf({ write5m, write1h }: Tokens): number | undefined {
  if (write5m + write1h === 0) return undefined

  return write1h >= write5m ? ONE_HOUR_MS : FIVE_MINUTES_MS
}

/** The same prompt and answer, with `read` tokens served by the cache and the rest written to it. */
export function withRead(tokens: Tokens, read: number, ttlMs: number): Tokens {
  const cacheRead = Math.min(read, cachedSize(tokens))
  if (cacheRead === tokens.cacheRead) return tokens
  const written = cachedSize(tokens) - cacheRead
  const write1h = ttlMs === ONE_HOUR_MS ? written : 0

  return { input: tokens.input, output: tokens.output, cacheRead, write5m: written - write1h, write1h }
}

/** A prompt of `size` tokens that are all written to the cache. */
export const coldPrompt = (size: number, ttlMs: number): Tokens => withRead({ ...NO_TOKENS, cacheRead: size }, 0, ttlMs)

const isAlive = (cache: Cache | undefined, at: number, ttlMs: number): cache is Cache =>
  cache !== undefined && at - cache.at < ttlMs

function cutTo(caches: Caches, limit: number): Caches {
  const cut = Object.entries(caches).map(([name, cache]) => [name, { ...cache, tokens: Math.min(cache.tokens, limit) }])

  return Object.fromEntries(cut)
}

/**
 * The tokens that `request` would have taken on `target`. Only the split between cache reads and writes can differ, and
 * wherever the two caches stand alike it is the real one, so misses that routing did not cause fall on both sides.
 */
export function imagine(twin: Twin, request: Request, target: Sent): { twin: Twin; tokens: Tokens } {
  const { at, tokens } = request
  const [realName, name] = [shortNameOf(request.model), shortNameOf(target.model)]
  const size = cachedSize(tokens)
  const last = twin.real[realName]
  const isHit = last !== undefined && tokens.cacheRead >= last.tokens * HIT_SHARE
  const isMiss = !isHit && isAlive(last, at, twin.ttlMs)
  const isEffortMiss = isMiss && last.effort !== request.effort && size >= last.tokens
  // Any other miss means that the start of the conversation changed, which no model's cache survives.
  const isRewritten = isMiss && !isEffortMiss
  const real = isRewritten ? cutTo(twin.real, tokens.cacheRead) : twin.real
  const imagined = isRewritten ? cutTo(twin.imagined, tokens.cacheRead) : twin.imagined

  const readOnTarget = (cache: Cache | undefined): number => {
    const isNewEffort = cache !== undefined && cache.effort !== target.effort
    const isSameChange =
      isEffortMiss || (name === realName && cache?.at === last?.at && last?.effort !== request.effort)
    if (isNewEffort && isSameChange) return tokens.cacheRead
    if (isNewEffort && !traitsOf(target.model).hasEffortPerMessage) return isHit ? 0 : tokens.cacheRead
    if (cache && cache.at === last?.at && !isEffortMiss) return tokens.cacheRead
    if (isAlive(cache, at, twin.ttlMs) && cache.tokens <= size) return cache.tokens

    // Cold on both sides, the real read is what other conversations keep warm: the system prompt and tools.
    return isHit || isRewritten ? 0 : tokens.cacheRead
  }
  const ttlMs = ttlOf(tokens) ?? twin.ttlMs

  return {
    tokens: withRead(tokens, readOnTarget(imagined[name]), ttlMs),
    twin: {
      real: { ...real, [realName]: { at, tokens: size, effort: request.effort } },
      imagined: { ...imagined, [name]: { at, tokens: size, effort: target.effort } },
      ttlMs,
    },
  }
}

/** The prompt of a request that sends `size` tokens of the conversation to `model` past the router, as compaction does. */
export function sidePrompt(caches: Caches, model: string, size: number, at: number, ttlMs: number): Tokens {
  const cache = caches[shortNameOf(model)]

  return withRead({ ...NO_TOKENS, cacheRead: size }, isAlive(cache, at, ttlMs) ? cache.tokens : 0, ttlMs)
}

/** A compacted conversation starts its caches afresh. */
export const compacted = (twin: Twin): Twin => ({ ...NEW_TWIN, ttlMs: twin.ttlMs })
