import type { Sent } from '../core/routes'
import {
  afterRequest,
  type Caches,
  cutTo,
  emptied,
  entryOn,
  findingOf,
  NO_CACHES,
  readableOn,
  type SentRequest,
  withRead,
} from './cache'
import { cachedSize, type Tokens } from './tokens'

/** One conversation's caches as it really ran, and as it would have run another way. */
export type Twin = { real: Caches; imagined: Caches }

export const NEW_TWIN: Twin = { real: NO_CACHES, imagined: NO_CACHES }

/**
 * The tokens that `request` would have taken on `target`. Only the split between cache reads and writes can differ, and
 * wherever the two caches stand alike it is the real one, so misses that routing did not cause fall on both sides.
 */
export function imagine(twin: Twin, request: SentRequest, target: Sent): { twin: Twin; tokens: Tokens } {
  const { at, tokens } = request
  const finding = findingOf(twin.real, request)
  // A miss with no other cause means that the start of the conversation changed, which no model's cache survives.
  const kept = (caches: Caches): Caches => (finding === 'miss' ? cutTo(caches, tokens.cacheRead) : caches)
  const real = afterRequest(kept(twin.real), request)
  const before = { ...kept(twin.imagined), hasEffortMissed: real.hasEffortMissed }

  const [realEntry, entry] = [entryOn(twin.real, request.model), entryOn(before, target.model)]
  const [isRealChange, isChange] = [realEntry?.effort !== request.effort, entry?.effort !== target.effort]
  const isAlike = entry !== undefined && entry.at === realEntry?.at && isRealChange === isChange
  // What a cold request reads is what other conversations keep warm: the system prompt and tools.
  const shared = finding === 'cold' || finding === 'effort miss' ? tokens.cacheRead : 0
  const read = isAlike ? tokens.cacheRead : readableOn(before, target, cachedSize(tokens), at) || shared
  const imagined = withRead(tokens, read, real.ttlMs)
  const after = afterRequest(before, { model: target.model, effort: target.effort, at, tokens: imagined })

  return { tokens: imagined, twin: { real, imagined: { ...after, ttlMs: real.ttlMs } } }
}

export const compacted = ({ real, imagined }: Twin): Twin => ({ real: emptied(real), imagined: emptied(imagined) })
