import { traitsOf } from '../core/models'
import type { Sent } from '../core/routes'
import {
  afterRequest,
  type Caches,
  cutTo,
  entryOn,
  findingOf,
  NO_CACHES,
  readableOn,
  type SentRequest,
  ttlOf,
  withEntry,
  withRead,
} from './cache'
import { READ_AGAIN_TOKENS } from './compaction'
import { cachedSize, type Tokens } from './tokens'

/** One conversation's caches as it really ran, and as it would have run without tiergear. */
export type Twin = {
  real: Caches
  imagined: Caches
  /** How many tokens longer the conversation would be, had tiergear not compacted it. */
  dropped?: number
  /** The size at which tiergear has just compacted it. The next request shows how much that dropped. */
  compactedFrom?: number
  /** A ping has kept a cache alive since the last request. */
  isPinged?: boolean
}

export const NEW_TWIN: Twin = { real: NO_CACHES, imagined: NO_CACHES }

/** A request that was seen, with the caches that it met. */
export type Observed = { request: SentRequest; caches: Caches }

/**
 * The tokens that a request would have taken on `target` from other `caches`, in a conversation `longer` by so many
 * tokens, and those caches as it would have found them. Only the split between cache reads and writes is worked out, and
 * wherever the two caches stand alike it is the one that was seen, so misses that routing did not cause fall on both sides.
 */
export function mirror(seen: Observed, caches: Caches, target: Sent, longer = 0): { tokens: Tokens; caches: Caches } {
  const { at, tokens, model, effort } = seen.request
  const finding = findingOf(seen.caches, seen.request)
  const ttlMs = ttlOf(tokens) ?? seen.caches.ttlMs
  // A miss with no other cause means that the start of the conversation changed, which no model's cache survives.
  const found = finding === 'miss' ? cutTo(caches, tokens.cacheRead) : caches
  const [seenEntry, entry] = [entryOn(seen.caches, model), entryOn(found, target.model)]
  const isSameAge = entry !== undefined && entry.at === seenEntry?.at && entry.behind === seenEntry.behind
  const isAlike = isSameAge && (seenEntry.effort === effort) === (entry.effort === target.effort)
  const size = Math.max(0, cachedSize(tokens) + longer)
  // What a cold request reads is what other conversations keep warm: the system prompt and tools.
  const shared = finding === 'cold' || finding === 'effort miss' ? tokens.cacheRead : 0
  const seenRead = finding === 'hit' && isAlike ? tokens.cacheRead + entry.tokens - seenEntry.tokens : tokens.cacheRead
  const read = isAlike ? Math.max(0, seenRead) : readableOn(found, target, size, at) || shared
  const resized = longer === 0 ? tokens : { ...tokens, cacheRead: size, write5m: 0, write1h: 0 }

  return { tokens: withRead(resized, read, ttlMs), caches: found }
}

/** The tokens that a routed request would have taken on `own`, and the twin after it. */
export function imagine(twin: Twin, request: SentRequest, own: Sent): { twin: Twin; tokens: Tokens } {
  const size = cachedSize(request.tokens)
  const fresh = twin.compactedFrom === undefined ? 0 : Math.max(0, twin.compactedFrom - size - READ_AGAIN_TOKENS)
  // Claude Code would by now have compacted the longer conversation itself.
  const dropped =
    size + (twin.dropped ?? 0) + fresh < traitsOf(own.model).window * 0.9 ? (twin.dropped ?? 0) + fresh : 0
  const real = afterRequest(twin.real, request)
  const before = { ...twin.imagined, hasEffortMissed: real.hasEffortMissed }
  const kept = twin.compactedFrom === undefined ? before : cutTo(before, size + dropped)
  const { tokens, caches } = mirror({ request, caches: twin.real }, kept, own, dropped)
  const imagined = { ...withEntry(caches, own, { at: request.at, tokens: cachedSize(tokens) }), ttlMs: real.ttlMs }

  return { tokens, twin: { real, imagined, dropped } }
}
