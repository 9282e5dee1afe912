import { shortNameOf, traitsOf } from '../core/models'
import type { ResponseEvent } from './events'
import type { Policy } from './policy'
import type { RoutingState } from './state'

// Below this the API may not cache at all, so a miss proves nothing.
const MIN_CACHED_TOKENS = 4096

/** When the cache of the model that the session is on expires; undefined if it has none. */
export function warmUntil(state: RoutingState, { situation }: Policy): number | undefined {
  const cache = state.caches[shortNameOf(state.model ?? situation.ownModel)]

  return cache && cache.at + state.cacheTtlMs
}

export function isWarm(state: RoutingState, policy: Policy): boolean {
  return (warmUntil(state, policy) ?? 0) > policy.situation.now
}

/** Changing the effort now would throw a warm cache away. */
export function isEffortChangeCostly(state: RoutingState, policy: Policy, modelId: string): boolean {
  return isWarm(state, policy) && (state.hasEffortMissedCache === true || !traitsOf(modelId).hasEffortPerMessage)
}

export function withResponse(state: RoutingState, response: ResponseEvent, now: number): RoutingState {
  const key = shortNameOf(response.model)
  const last = state.caches[key]
  const isEffortMiss =
    last?.effort !== undefined &&
    last.effort !== response.effort &&
    now - last.at < state.cacheTtlMs &&
    last.tokens >= MIN_CACHED_TOKENS &&
    response.tokens >= last.tokens &&
    response.readTokens < last.tokens * 0.8

  return {
    ...state,
    hasSent: true,
    caches: { ...state.caches, [key]: { at: now, tokens: response.tokens, effort: response.effort } },
    cacheTtlMs: response.ttlMs ?? state.cacheTtlMs,
    hasEffortMissedCache: state.hasEffortMissedCache || isEffortMiss,
  }
}
