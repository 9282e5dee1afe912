import { expect, it } from 'vitest'
import { expiryOn } from '../../src/costs/cache'
import { parseSessionRecord } from '../../src/records/session-record'
import { conversation } from '../routing/conversation'

const STORED = {
  format: 1,
  savedAt: 5,
  ownModel: 'claude-opus-5-6',
  lastModel: 'sonnet',
  firstPrompt: 'Add a flag.',
  routing: {
    isManual: false,
    hasSent: true,
    tier: 'standard',
    model: 'sonnet',
    streak: 1,
    floor: { tier: 'quick', setBy: 'judge' },
    isAtLeastOwnEffort: false,
    isPlanning: false,
    refused: ['fable'],
    blocked: { haiku: null },
    caches: { sonnet: { at: 0, tokens: 50_000, effort: 'medium' } },
    cacheTtlMs: 300_000,
    hasEffortMissedCache: false,
  },
}

function resumed(routing = {}) {
  const session = conversation()
  session.live.restore(parseSessionRecord({ ...STORED, routing: { ...STORED.routing, ...routing } }))

  return session
}

it('carries on with its model, streak, floor, cache and what had failed or been declined', () => {
  const session = resumed()
  expect([session.facts.blocked, session.state.session.declined]).toEqual([{ haiku: null }, ['fable']])
  expect(expiryOn(session.live.caches, 'sonnet')).toBe(300_000)
  expect(session.turns('trivial', 'trivial')).toEqual(['sonnet/low easier step', 'sonnet/low at floor'])
})

it.each([
  ['manual', { isManual: true }, 'opus/medium manual'],
  ["the user's floor", { floor: { tier: 'standard', setBy: 'user' } }, 'sonnet/medium at floor'],
  ["the user's own values", { ownValues: { upTo: 'standard' }, touched: 'change' }, 'opus/medium manual change'],
  ['a loan', { loan: 'deep', isFailing: true }, 'opus/high stuck'],
  ['a rule of the project', { requirement: { tier: 'deep' } }, 'opus/high project rule'],
  [
    'the model from before a marker',
    { model: undefined, marker: { tier: 'deep', previousModel: 'sonnet' } },
    'sonnet/medium follow-up',
  ],
])('keeps %s', (_, routing, turn) => {
  const follows = routing.floor ? 0 : 1
  expect(resumed(routing).turn({ trivial: 1, follows })).toBe(turn)
})

it("keeps a launch's ceiling, and a pick above it", () => {
  const launched = { launch: { ceiling: 'standard' }, floor: { tier: 'quick', setBy: 'launch' } }
  expect(resumed(launched).turn('max')).toBe('sonnet/medium at ceiling')
  expect(resumed({ ...launched, tier: 'deep', pick: { isOverPlan: false } }).turn('deep')).toMatch('opus/high')
})

it('is refused when damaged', () => {
  expect(parseSessionRecord({ ...STORED, routing: { ...STORED.routing, tier: 7 } })).toBeUndefined()
})
