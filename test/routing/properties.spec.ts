import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { strengthOf } from '../../src/core/models'
import { pairOf } from '../../src/core/routes'
import { EFFORTS, effortRank, lowestEffort, rankOf, TIERS } from '../../src/core/tiers'
import { statusOf } from '../../src/display/shown'
import { parseSessionRecord } from '../../src/records/session-record'
import { decide } from '../../src/routing/decide'
import { conversation, having } from './conversation'

const tier = fc.constantFrom(...TIERS)
const chance = fc.constantFrom(0, 0.3, 0.7, 1)
const judged = fc
  .tuple(fc.array(fc.constantFrom(0.01, 0.2, 1, 30), { minLength: 5, maxLength: 5 }), chance, chance, chance)
  .map(([weights, stuck, follows, newTask]) => {
    const total = weights.reduce((sum, weight) => sum + weight)

    return { tiers: Object.fromEntries(TIERS.map((name, i) => [name, weights[i] / total])), stuck, follows, newTask }
  })
const kind = (name, fields = {}) => fc.record({ kind: fc.constant(name), ...fields })
const automatic = fc.oneof(
  { arbitrary: kind('prompt', { judged, isCommand: fc.constantFrom(false, false, false, true) }), weight: 6 },
  kind('prompt', { judged: fc.constantFrom('failed', 'abstained') }),
  kind('failures'),
  kind('recovered'),
  kind('compact'),
  kind('wait'),
  kind('mode', { mode: fc.constantFrom('plan', 'default') }),
  kind('fault', { fault: fc.constantFrom('busy', 'broken') }),
)
const anyEvent = fc.oneof(
  { arbitrary: automatic, weight: 6 },
  kind('pick', { tier }),
  kind('floor', { tier }),
  kind('manual'),
  kind('auto'),
  kind('manualChange'),
  kind('offerAnswered', { isAccepted: fc.boolean() }),
  kind('prompt', { marker: tier }),
)
const setting = fc.record({
  ownModel: fc.constantFrom('claude-haiku-5-5', 'claude-sonnet-5-6', 'claude-opus-5-6', 'claude-opus-5[1m]'),
  ownEffort: fc.constantFrom('low', 'medium', 'xhigh'),
  isAttended: fc.boolean(),
  options: fc.record({ switchModelMidSession: fc.boolean(), instantSwitchConfidence: fc.constantFrom(0, 0.9) }),
})
const events = arbitrary => fc.array(arbitrary, { maxLength: 25, size: 'max' })

/** Plays the events with a request after each, and shows `check` the route of each request. */
function play(session, played, check = () => undefined) {
  for (const event of played) {
    const before = session.state
    if (event.kind === 'wait') session.end().goCold().prompt('failed')
    else if (event.kind === 'compact') session.compact()
    else if (event.kind === 'mode') session.facts.mode = event.mode
    else if (event.kind === 'prompt') session.end().prompt(event.judged, event)
    else if (event.kind !== 'fault') session.send(event)
    const decided = session.decision
    const ran = session.request({ fault: event.fault })
    check({ ...session.live.route, ran, event, before, decided, session })
  }

  return session
}

const always = (arbitraries, body) =>
  fc.assert(
    fc.property(...arbitraries, (...values) => void body(...values)),
    { numRuns: 400 },
  )
const isDeep = name => name === 'deep' || name === 'max'

it('never runs deep work below the own model or effort, whatever came before', () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(conversation(given), played, ({ tier, model = given.ownModel, effort = given.ownEffort, session }) => {
      if (!isDeep(tier)) return
      expect(strengthOf(model)).toBeGreaterThanOrEqual(strengthOf(given.ownModel))
      const isRefused = Object.keys(session.facts.blocked ?? {}).some(route => route.includes('/'))
      if (!isRefused) expect(effortRank(effort)).toBeGreaterThanOrEqual(effortRank(given.ownEffort))
    }),
  )
})

it('never goes above the own model by itself with nobody there', () => {
  always([setting, events(automatic)], (given, played) =>
    play(conversation({ ...given, isAttended: false }), played, ({ model }) => {
      expect(strengthOf(model ?? given.ownModel)).toBeLessThanOrEqual(strengthOf(given.ownModel))
    }),
  )
})

it('goes above neither the own model nor its effort by itself near a usage limit, wherever it was', () => {
  always([setting, events(automatic), events(automatic)], (given, earlier, played) => {
    const session = play(conversation(given), earlier)
    session.facts.isNearLimit = true
    play(session, played, ({ model = given.ownModel, effort = given.ownEffort }) => {
      expect(strengthOf(model)).toBeLessThanOrEqual(strengthOf(given.ownModel))
      expect(effortRank(effort)).toBeLessThanOrEqual(effortRank(given.ownEffort))
    })
  })
})

it('keeps every automatic tier between the standing floor and ceiling', () => {
  always([setting, tier, tier, events(automatic)], (given, one, other, played) => {
    const [minTier, maxTier] = [one, other].sort((a, b) => rankOf(a) - rankOf(b))
    play(conversation({ ...given, options: { ...given.options, minTier, maxTier } }), played, ({ tier }) => {
      if (tier) expect(TIERS.slice(rankOf(minTier), rankOf(maxTier) + 1)).toContain(tier)
    })
  })
})

it("never asks for more effort than Claude Code's cap", () => {
  always([setting, fc.constantFrom(...EFFORTS), events(anyEvent)], (given, maxEffort, played) =>
    play(
      conversation({ ...given, ownEffort: lowestEffort([given.ownEffort, maxEffort]), limits: { maxEffort } }),
      played,
      ({ effort }) => {
        expect(effortRank(effort ?? 'low')).toBeLessThanOrEqual(effortRank(maxEffort))
      },
    ),
  )
})

it('applies nothing while manual, and never a route that failed for good', () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(conversation(given), played, ({ model, effort, session }) => {
      const { blocked = {} } = session.facts
      if (session.state.session.isManual) expect([model, effort]).toEqual([undefined, undefined])
      if (model) expect(blocked[model]).not.toBeNull()
      if (effort) expect(blocked[pairOf({ model: model ?? given.ownModel, effort })]).not.toBeNull()
    }),
  )
})

it('blames no effort for a model that is busy', () => {
  always([setting, events(anyEvent)], (given, played) => {
    const busy = played.map(event => (event.fault ? { ...event, fault: 'busy' } : event))
    expect(Object.keys(play(conversation(given), busy).facts.blocked ?? {}).join()).not.toContain('/')
  })
})

it("leaves the user's own values alone through any run of easy work", () => {
  const easy = kind('prompt', { judged: fc.constantFrom('trivial', 'quick', 'failed', 'abstained') })
  always([setting, events(automatic), events(fc.oneof(easy, kind('wait')))], (given, earlier, played) => {
    const session = play(conversation(given), earlier).end().send({ kind: 'manualChange' })
    session.facts.mode = 'default'
    session.facts.ownEffort = given.ownEffort
    play(session, played, ({ ran }) => expect(ran).toBe(pairOf({ model: given.ownModel, effort: given.ownEffort })))
  })
})

it("keeps nothing of a marker's turn for the session or the task, even where its checks fail", () => {
  always([setting, events(anyEvent), tier, fc.nat(4)], (given, earlier, marker, signals) => {
    const session = play(conversation(given), earlier).end()
    const lasting = ({ session, task }) => [session.tier, session.standing, task.floor, task.stuck?.loan]
    const before = lasting(session.state)
    fc.pre(!session.state.session.isManual)
    play(session, [{ kind: 'prompt', marker }, ...Array(signals).fill({ kind: 'failures' })]).end()
    expect(lasting(session.state)).toEqual(before)
  })
})

it("never lowers the session's tier for a follow-up, a command or a stuck prompt", () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(conversation(given), played, ({ event, before, session }) => {
      const isGuarded = event.isCommand || event.judged?.follows > 0.5 || event.judged?.stuck > 0.6
      const { tier } = before.session
      if (isGuarded && tier) expect(rankOf(session.state.session.tier)).toBeGreaterThanOrEqual(rankOf(tier))
    }),
  )
})

it('sends the model that it decided on, and shows one tier in the band and the status', () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(conversation(given), played, ({ tier, model, ran, event, decided, session }) => {
      if (event.kind === 'prompt' || event.kind === 'pick') expect(model).toBe(decided.model)
      const status = statusOf(session.live)
      expect(pairOf(status)).toBe(ran)
      if (status.tier) expect([status.tier, status.line]).toEqual([tier, expect.stringContaining(`· ${tier} `)])
    }),
  )
})

it('holds the route from one step to the next, and its state survives being stored', () => {
  always([setting, events(anyEvent)], (given, played) =>
    play(conversation(given), played, ({ tier, model, effort, session }) => {
      const { routing } = parseSessionRecord(JSON.parse(JSON.stringify(session.live.record)))
      expect(decide(routing, { kind: 'step' }, session.policy).route).toEqual({ tier, model, effort })
    }),
  )
})

it('routes the prompt after a choice by hand alike, whether or not it starts a new task', () => {
  const choice = fc.oneof(
    kind('manualChange'),
    kind('pick', { tier }),
    kind('model', { model: fc.constantFrom('haiku', 'fable') }),
  )
  always([setting, events(automatic), choice, fc.boolean(), judged], (given, played, chosen, isCold, next) => {
    const routes = [0, 1].map(newTask => {
      // The automatic floor does end with its task, and a floor of the user's takes its place.
      const session = play(conversation(given).send({ kind: 'floor', tier: 'trivial' }), played).end()
      if (isCold) session.goCold()

      return session
        .send(chosen)
        .prompt({ ...next, newTask })
        .request()
    })
    expect(routes[1]).toBe(routes[0])
  })
})

describe('what came before', () => {
  it('does not lift the usage cap', () => {
    const session = having(['deep'], { ownModel: 'claude-sonnet-5-6' })
    session.facts.isNearLimit = true
    expect(session.send({ kind: 'failures' }).send({ kind: 'failures' }).request()).toBe('sonnet/medium')
  })

  it('is forgotten if it was a marker', () => {
    const session = conversation().prompt(undefined, { marker: 'trivial' })
    expect([session.request(), session.send({ kind: 'failures' }).request()]).toEqual(['haiku/low', 'haiku/medium'])
    expect(session.end().turn('standard')).toMatch('sonnet/medium')
  })

  it('gives the nearest effort that works after one was refused', () => {
    const session = having(['deep'])
    const ran = [{ fault: 'broken' }, { fault: 'broken' }, {}].map(usage =>
      session.turn(undefined, { marker: 'max' }, usage),
    )
    expect([ran[0], ran[2]]).toEqual(['opus/medium marker', 'opus/high marker'])
  })

  it('does not cost an effort if the model was only busy', () => {
    const session = conversation()
    session.turn('deep', {}, { fault: 'busy' })
    expect(session.turn(undefined, { marker: 'deep' })).toBe('opus/high marker')
  })

  it('does not change the effort of deep work', () => {
    const ran = [[], ['trivial']].map(earlier => having(earlier, { ownEffort: 'xhigh' }).turn('deep').split(' ')[0])
    expect(ran).toEqual(['opus/xhigh', 'opus/xhigh'])
  })
})
