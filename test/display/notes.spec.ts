import { expect, test } from 'vitest'
import { PROFILES } from '../../src/core/tables'
import { NO_CACHES } from '../../src/costs/cache'
import { floorsOf, pricedOffer } from '../../src/display/choices'
import { cacheNote } from '../../src/display/notes'
import { DEFAULT_OPTIONS } from '../../src/routing/options'
import type { Policy } from '../../src/routing/policy'
import { changed, FRESH, type RoutingState } from '../../src/routing/state'

const cached = (tokens, ttlMs = 300_000) => ({ ttlMs, entries: { opus: { at: 0, tokens } } })
const policy = (situation = {}, options = {}): Policy => ({
  options: { ...DEFAULT_OPTIONS, ...options },
  tables: PROFILES.default.claude,
  situation: { now: 0, ownModel: 'claude-opus-5-6', isAttended: true, caches: cached(9000), ...situation },
})
const WARM: RoutingState = changed(FRESH, { session: { hasSent: true } })

test('the cache timer counts whole minutes, and knows when it next changes', () => {
  expect([0, 59_000, 60_000, 299_999, 300_000].map(now => cacheNote(WARM, policy({ now })))).toEqual([
    { text: 'cache 5m', changesInMs: 60_000 },
    { text: 'cache 5m', changesInMs: 1000 },
    { text: 'cache 4m', changesInMs: 60_000 },
    { text: 'cache 1m', changesInMs: 1 },
    { text: 'cache cold' },
  ])
})

test('a cache that is only assumed has no timer', () => {
  expect(cacheNote(FRESH, policy({ caches: NO_CACHES }))).toBeUndefined()
  expect(cacheNote(WARM, policy({ caches: cached(0) }))).toBeUndefined()
})

test("an offer is priced at the cache write of the conversation's size, where that is known", () => {
  const atMax: RoutingState = changed(WARM, { session: { tier: 'max' } })
  const known = policy({ contextTokens: 100_000 })

  expect(pricedOffer(atMax, known)).toEqual({ model: 'fable', price: '$1.00' })
  expect(pricedOffer(atMax, policy({ contextTokens: 100_000, caches: cached(9000, 3_600_000) }))?.price).toBe('$1.60')
  expect(pricedOffer(atMax, policy())).toEqual({ model: 'fable' })
  expect(pricedOffer(changed(WARM, { session: { tier: 'deep' } }), known)).toBeUndefined()
})

test('the floor picker lists only the floors that the standing bounds allow', () => {
  expect(floorsOf(FRESH, policy({}, { minTier: 'quick', maxTier: 'deep' }))).toEqual({
    current: 'quick',
    open: ['quick', 'standard', 'deep'],
  })
})
