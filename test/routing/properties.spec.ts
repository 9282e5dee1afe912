import fc from 'fast-check'
import { expect, it } from 'vitest'
import { strengthOf } from '../../src/core/models'
import { rankOf, TIERS } from '../../src/core/tiers'
import { parseSessionRecord } from '../../src/records/session-record'
import { decide } from '../../src/routing/decide'
import { routeOf } from '../../src/routing/route'
import { conversation } from './conversation'

const tier = fc.constantFrom(...TIERS)
const chance = fc.constantFrom(0, 0.3, 0.7, 1)
const verdict = fc
  .tuple(fc.array(fc.constantFrom(0.01, 0.2, 1, 30), { minLength: 5, maxLength: 5 }), chance, chance, chance)
  .map(([weights, stuck, follows, newTask]) => {
    const total = weights.reduce((sum, weight) => sum + weight)

    return { tiers: Object.fromEntries(TIERS.map((name, i) => [name, weights[i] / total])), stuck, follows, newTask }
  })
const kind = (name, fields = {}) => fc.record({ kind: fc.constant(name), ...fields })
const automatic = fc.oneof(
  { arbitrary: kind('prompt', { verdict, isCommand: fc.constantFrom(false, false, false, true) }), weight: 6 },
  kind('prompt', { verdict: fc.constantFrom('failed', 'abstained') }),
  kind('failures'),
  kind('recovered'),
  kind('compacted'),
  kind('wait'),
  kind('mode', { mode: fc.constantFrom('plan', 'default') }),
  kind('routeFailed', { model: fc.constantFrom('haiku', 'sonnet', 'fable'), isBusy: fc.boolean() }),
)
const anyEvent = fc.oneof(
  { arbitrary: automatic, weight: 6 },
  kind('pick', { tier }),
  kind('floor', { tier }),
  kind('manual'),
  kind('manualChange'),
  kind('offerAnswered', { isAccepted: fc.boolean() }),
  kind('prompt', { verdict: fc.constant('skipped'), marker: tier }),
)
const setting = fc.record({
  ownModel: fc.constantFrom('claude-haiku-5-5', 'claude-sonnet-5-6', 'claude-opus-5-6', 'claude-opus-5[1m]'),
  ownEffort: fc.constantFrom('low', 'medium', 'xhigh'),
  isAttended: fc.boolean(),
  options: fc.record({ switchModelMidSession: fc.boolean(), instantSwitchConfidence: fc.constantFrom(0, 0.9) }),
})
const events = arbitrary => fc.array(arbitrary, { maxLength: 25, size: 'max' })

/** Plays the events with a request after each, and shows `check` the route of each request. */
function play(given, played, check) {
  const session = conversation(given)
  for (const event of played) {
    const before = session.state
    if (event.kind === 'wait') session.goCold()
    else if (event.kind === 'mode') session.situation.mode = event.mode
    else session.send(event)
    const decided = session.decision
    session.request()
    check({ ...routeOf(session.state, session.policy), event, before, decided, session })
  }
}

const always = (arbitraries, body) => fc.assert(fc.property(...arbitraries, body), { numRuns: 500 })

it('never runs deep work below the own model', () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(given, played, ({ tier, model }) => {
      const isDeep = tier === 'deep' || tier === 'max'
      if (isDeep && model) expect(strengthOf(model)).toBeGreaterThanOrEqual(strengthOf(given.ownModel))
    }),
  )
})

it('never goes above the own model by itself with nobody there', () => {
  always([setting, events(automatic)], (given, played) =>
    play({ ...given, isAttended: false }, played, ({ model }) => {
      expect(strengthOf(model ?? given.ownModel)).toBeLessThanOrEqual(strengthOf(given.ownModel))
    }),
  )
})

it('keeps every automatic tier between the standing floor and ceiling', () => {
  always([setting, tier, tier, events(automatic)], (given, one, other, played) => {
    const [minTier, maxTier] = [one, other].sort((a, b) => rankOf(a) - rankOf(b))
    play({ ...given, options: { ...given.options, minTier, maxTier } }, played, ({ tier }) => {
      if (tier) expect(TIERS.slice(rankOf(minTier), rankOf(maxTier) + 1)).toContain(tier)
    })
  })
})

it('applies nothing while manual, and never a model that failed for good', () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(given, played, ({ model, effort, session }) => {
      if (session.state.isManual) expect([model, effort]).toEqual([undefined, undefined])
      if (model) expect(session.state.blocked[model]).not.toBeNull()
    }),
  )
})

it('never lowers the base tier for a follow-up, a command or a stuck prompt', () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(given, played, ({ event, before, session }) => {
      const isGuarded = event.isCommand || event.verdict?.follows > 0.5 || event.verdict?.stuck > 0.6
      if (isGuarded && before.tier) expect(rankOf(session.state.tier)).toBeGreaterThanOrEqual(rankOf(before.tier))
    }),
  )
})

it('sends the model that it decided on', () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(given, played, ({ model, event, decided }) => {
      if (event.kind === 'prompt' || event.kind === 'pick') expect(model).toBe(decided.model)
    }),
  )
})

it('holds the route from one step to the next, and its state survives being stored', () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(given, played, ({ tier, model, effort, session }) => {
      const stored = JSON.stringify({ format: 1, savedAt: 0, ownModel: given.ownModel, routing: session.state })
      const { routing } = parseSessionRecord(JSON.parse(stored))
      const { state } = decide(routing, { kind: 'step' }, session.policy)
      expect(routeOf(state, session.policy)).toEqual({ tier, model, effort })
    }),
  )
})
