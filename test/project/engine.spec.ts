import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { FAMILIES, strengthOf } from '../../src/core/models'
import { EFFORTS, rankOf, TIERS } from '../../src/core/tiers'
import { decide } from '../../src/routing/decide'
import { DIALS } from '../../src/routing/options'
import { offerOf } from '../../src/routing/resolver'
import { conversation } from '../routing/conversation'

const SONNET = { ownModel: 'claude-sonnet-5-6' }
const FOLLOW_UP = { trivial: 1, follows: 1 }

const inProject = (project, setting = {}) => conversation({ ...setting, project })
const under = requirement => ({ requirement })
const meeting = (session, requirement) => session.send({ kind: 'requirement', requirement }).request()
const offer = session => offerOf(session.state, session.policy)

describe("a project's floor", () => {
  test('lifts easy work, and shows no confidence for a tier that the judge did not choose', () => {
    const session = inProject({ floor: 'standard' })

    expect(session.turn('trivial')).toBe('sonnet/medium project rule')
    expect(session.decision.confidence).toBeUndefined()
    expect(session.turns('trivial', 'trivial')).toEqual(Array(2).fill('sonnet/medium project rule'))
  })

  test.each([{}, { switchModelMidSession: true }])('only offers a model above the own one, with %o', options => {
    const session = inProject({ floor: 'max' }, { options })

    expect(session.turns('trivial', 'trivial').map(ran => ran.split(' ')[0])).toEqual(['opus/high', 'opus/high'])
    expect(offer(session)).toBe('fable')
    expect(session.send({ kind: 'offerAnswered', isAccepted: true }).request()).toBe('fable/xhigh')
  })

  test('buys nothing when it meets the ceiling, so that no judge is asked', () => {
    expect(inProject({ floor: 'max', ceiling: 'max' }).turn('skipped')).toBe('opus/high project rule')
  })

  test('takes nothing away from what the judge would have had', () => {
    expect(inProject({ floor: 'deep' }, SONNET).turn('deep')).toBe('opus/high first turn')
  })

  test("stops at the user's ceiling and gives way to a pick", () => {
    const session = inProject({ floor: 'max' }, { options: { maxTier: 'standard' } })

    expect(session.turn('trivial')).toBe('sonnet/medium at ceiling')
    expect(session.send({ kind: 'pick', tier: 'quick' }).request()).toBe('sonnet/low')
  })
})

describe("a project's ceiling", () => {
  test('holds the judge, a stuck session and a ticket', () => {
    const session = inProject({ ceiling: 'standard' })

    expect(session.turn('max')).toBe('sonnet/medium at ceiling')
    expect(session.turn({ deep: 1, stuck: 1 })).toBe('sonnet/medium at ceiling')
    expect(session.turn('quick', under({ model: 'opus', effort: 'max' }))).toBe('sonnet/medium at ceiling')
  })

  test("gives way to the user's floor and marker", () => {
    expect(inProject({ ceiling: 'trivial' }, { options: { minTier: 'deep' } }).turn('quick')).toMatch('opus/high')
    expect(inProject({ ceiling: 'trivial' }).turn('skipped', { marker: 'deep' })).toBe('opus/high marker')
  })
})

describe('a floor by word, path or stage', () => {
  test.each(['tier', 'stage'])('lasts for its turn and the follow-ups, as a %s', kind => {
    const session = conversation()

    expect(session.turn('quick', under({ [kind]: 'deep' }))).toBe('opus/high project rule')
    expect(session.turn(FOLLOW_UP, under({ tier: 'standard' }))).toBe('opus/high project rule')
    expect(session.turn('failed')).toBe('opus/high project rule')
    expect(session.turn('quick')).toBe('opus/low same tier')
  })

  test('raises a running turn, and decides nothing when it is met again', () => {
    const session = conversation()
    session.turn('trivial')

    expect(meeting(session, { tier: 'deep' })).toBe('opus/high')
    for (const tier of ['deep', 'quick']) {
      expect(
        decide(session.state, { kind: 'requirement', requirement: { tier } }, session.policy).decision,
      ).toBeUndefined()
    }
  })

  test('leaves a session on Haiku there, and offers the model', () => {
    const session = conversation({ ownModel: 'claude-haiku-5-5' })
    session.turns('trivial', 'standard')

    expect(meeting(session, { tier: 'deep' })).toBe('haiku/high')
    expect(offer(session)).toBe('opus')
  })

  test('gives way to a pick, a marker and Manual', () => {
    const deep = under({ tier: 'deep' })

    expect(conversation().send({ kind: 'pick', tier: 'quick' }).turn('skipped', deep)).toMatch('sonnet/low')
    expect(conversation().turn('skipped', { ...deep, marker: 'quick' })).toBe('sonnet/low marker')
    expect(meeting(conversation().send({ kind: 'manual' }), { tier: 'max' })).toBe('opus/medium')
  })

  test("stays within the session's own effort near a usage limit", () => {
    expect(conversation({ isNearLimit: true }).turn('quick', under({ tier: 'max' }))).toBe('opus/medium project rule')
  })
})

describe("a ticket's lines", () => {
  const SMALL = { model: 'haiku', effort: 'low' }

  test('hold for its turn and the follow-ups, and then the model comes back', () => {
    const session = conversation()
    session.turn('standard')

    expect(session.turn('standard', under(SMALL))).toBe('haiku/low project rule')
    expect(session.turn(FOLLOW_UP)).toBe('haiku/low project rule')
    expect(session.turn('standard')).toBe('sonnet/medium same tier')
  })

  test('do not come back after a marker', () => {
    const session = conversation()
    session.turn('standard', under(SMALL))
    session.turn('skipped', { marker: 'quick' })

    expect(session.turn('standard')).toMatch('sonnet/medium')
  })

  test("go before a stage's floor and after every other", () => {
    expect(conversation().turn('deep', under({ ...SMALL, stage: 'deep' }))).toMatch('haiku/low')
    expect(conversation().turn('quick', under({ ...SMALL, tier: 'deep' }))).toMatch('opus/high')
    expect(conversation({ options: { minTier: 'standard' } }).turn('quick', under(SMALL))).toMatch('sonnet/medium')
    expect(conversation({ mode: 'plan' }).turn('quick', under(SMALL))).toMatch('opus/high')
    expect(inProject({ floor: 'quick' }).turn('quick', under(SMALL))).toMatch('sonnet/low')
  })

  test('do not hold down work that keeps failing', () => {
    const session = conversation()
    session.turn('quick', under(SMALL))

    expect(session.send({ kind: 'failures' }).request()).toBe('sonnet/medium')
  })

  test("leave the user's own choice of model alone", () => {
    expect(conversation().send({ kind: 'manualChange' }).turn('failed', under(SMALL))).toMatch('opus/medium')
  })

  test("offer a model above the session's own or past the user's ceiling", () => {
    const ticket = under({ model: 'fable', effort: 'max' })
    const [free, capped] = [conversation(), conversation({ options: { maxTier: 'standard' } })]

    expect([free.turn('quick', ticket), offer(free)]).toEqual(['opus/high project rule', 'fable'])
    expect([capped.turn('quick', ticket), offer(capped)]).toEqual(['sonnet/medium at ceiling', 'fable'])
  })

  test('only raise when the ticket is opened in the middle of a turn', () => {
    const session = conversation()
    session.turn('standard')

    expect(meeting(session, SMALL)).toBe('sonnet/medium')
    expect(meeting(session, { model: 'opus', effort: 'high' })).toBe('opus/high')
  })
})

describe('whatever a repository asks', () => {
  const maybe = values => fc.constantFrom(undefined, ...values)
  const requirement = fc.record({
    tier: maybe(TIERS),
    stage: maybe(TIERS),
    model: maybe(FAMILIES),
    effort: maybe(EFFORTS),
  })
  const project = fc.record({ floor: maybe(TIERS), ceiling: maybe(TIERS) })
  const flags = { switchModelMidSession: fc.boolean(), savings: fc.constantFrom(...DIALS) }
  const moves = judged =>
    fc.array(
      fc.record({
        judged,
        requirement: fc.option(requirement, { nil: undefined }),
        met: requirement,
        isCold: fc.boolean(),
      }),
      { maxLength: 6 },
    )

  /** Every route of the session, after each prompt and after each rule met inside its turn. */
  function routesOf(session, played) {
    return played.flatMap(({ judged, requirement, met, isCold }) => {
      if (isCold) session.goCold()
      session.turn(judged, { requirement })
      const first = session.live.route
      meeting(session, met)

      return [first, session.live.route]
    })
  }

  test("easy work never runs above the session's own model, or deep's effort", () => {
    const judged = fc.constantFrom('trivial', 'failed', 'abstained', FOLLOW_UP)
    const ownModel = fc.constantFrom('claude-haiku-5-5', 'claude-sonnet-5-6', 'claude-opus-5-6')
    fc.assert(
      fc.property(
        project,
        fc.record(flags),
        ownModel,
        fc.boolean(),
        moves(judged),
        (bounds, options, own, isLaunched, played) => {
          const session = inProject(bounds, { options, ownModel: own })
          if (isLaunched) session.send({ kind: 'launch', tier: 'trivial' })
          for (const { model = own, effort } of routesOf(session, played)) {
            expect(strengthOf(model)).toBeLessThanOrEqual(strengthOf(own))
            expect(effort).not.toBeOneOf(['xhigh', 'max'])
          }
        },
      ),
      { numRuns: 1000 },
    )
  })

  test("nothing passes the user's ceiling or goes under the user's floor", () => {
    const judged = fc.constantFrom(...TIERS, FOLLOW_UP, { deep: 1, stuck: 1 })
    fc.assert(
      fc.property(project, fc.record(flags), moves(judged), (bounds, options, played) => {
        const session = inProject(bounds, { options: { ...options, minTier: 'quick', maxTier: 'standard' } })
        session.turn('quick')
        for (const { tier, model, effort } of routesOf(session, played)) {
          expect([rankOf(tier), model, effort]).toEqual([
            expect.toBeOneOf([1, 2]),
            'sonnet',
            expect.toBeOneOf(['low', 'medium']),
          ])
        }
      }),
      { numRuns: 1000 },
    )
  })
})
