import { describe, expect, it } from 'vitest'
import { PROFILES } from '../../src/core/tables'
import { offerOf } from '../../src/routing/resolver'
import { conversation, having } from './conversation'

const ON_SONNET = { ownModel: 'claude-sonnet-5-6' }
const OLD_HAIKU = { aliases: { haiku: 'claude-haiku-4-5' } }
const offer = session => offerOf(session.state, session.policy)

describe('coming back up', () => {
  it('happens at once when the work may be deep', () => {
    expect(having(['standard']).turn({ standard: 0.6, deep: 0.4 })).toBe('opus/medium may be deep')
  })

  it('is at no less than the own effort', () => {
    expect(having(['trivial'], { ownEffort: 'xhigh' }).turn('deep')).toBe('opus/xhigh harder step')
  })

  it('happens when the judge has nothing to go on', () => {
    expect(having(['trivial']).turn('abstained')).toBe('opus/medium may be deep')
  })

  it('stops where a ceiling forbids it', () => {
    expect(having(['trivial'], { options: { maxTier: 'standard' } }).turn('deep')).toBe('sonnet/medium at ceiling')
  })

  it('leaves a Haiku that takes no effort at the first rise', () => {
    expect(having(['trivial'], OLD_HAIKU).turn('quick')).toBe('sonnet/low harder step')
  })
})

describe('a model above the own', () => {
  it('is offered, and one click accepts', () => {
    const session = having(['quick'], ON_SONNET)
    expect(session.turn('deep')).toBe('sonnet/high harder step')
    expect(offer(session)).toBe('opus')
    expect(session.send({ kind: 'offerAnswered', isAccepted: true }).turn('deep')).toBe('opus/high same tier')
  })

  it('is not offered to somebody who has just chosen their model', () => {
    expect(offer(having(['quick', 'deep'], ON_SONNET).send({ kind: 'manualChange' }))).toBeUndefined()
  })

  it('is not offered again once refused', () => {
    const session = having(['quick', 'deep'], ON_SONNET).send({ kind: 'offerAnswered', isAccepted: false })
    session.turns('quick', 'quick', 'deep')
    expect(offer(session)).toBeUndefined()
  })

  it('is taken under a launch floor, within its ceiling', () => {
    const session = conversation({ ...ON_SONNET, isAttended: false })
    session.send({ kind: 'launch', tier: 'quick', ceiling: 'deep' })
    expect(session.turns('skipped', 'max')).toEqual(['sonnet/low launch floor', 'opus/high harder step'])
  })

  it("is only offered for a pick above the launch's ceiling", () => {
    const session = conversation(ON_SONNET).send({ kind: 'launch', tier: 'quick', ceiling: 'standard' })
    session.turn('skipped')
    expect(session.send({ kind: 'pick', tier: 'max' }).request()).toBe('sonnet/max')
    expect(offer(session)).toBe('fable')
  })

  it('is taken from an own model that has no effort for the tier', () => {
    expect(having(['trivial'], { ownModel: 'claude-haiku-5-5' }).turn('deep')).toBe('opus/high harder step')
  })

  it('is never reached by itself with nobody there', () => {
    expect(conversation({ isAttended: false }).turn('max')).toBe('opus/max first turn')
    const session = having(['trivial'], { ownModel: 'claude-haiku-5-5', isAttended: false })
    expect(session.turn('deep')).toBe('haiku/high harder step')
    expect(offer(session)).toBeUndefined()
  })

  it('is out of reach near a usage limit, as is a higher effort, except by a pick', () => {
    const session = conversation({ isNearLimit: true })
    expect(session.turn('max')).toBe('opus/medium first turn')
    expect(session.decision.obstacle).toBe('near usage limit')
    expect(session.send({ kind: 'pick', tier: 'deep' }).request()).toBe('opus/high')
  })
})

describe('the cache', () => {
  it('holds the model while it is warm and frees it when it is cold', () => {
    expect(having(['abstained']).turn('trivial')).toBe('opus/low first decision')
    expect(having(['quick', 'deep']).goCold().turn('trivial')).toBe('sonnet/low cold cache')
  })

  it('is cold after a compaction, down to the floor', () => {
    expect(having(['deep']).compact().turn('trivial')).toBe('sonnet/medium cold cache')
  })

  it('lets a session in doubt leave a weaker model once cold, but not its own', () => {
    const doubt = { standard: 0.72, deep: 0.28 }
    expect(having(['trivial']).goCold().turn(doubt)).toBe('sonnet/medium harder step')
    expect(having(['abstained', 'standard']).goCold().turn(doubt)).toBe('opus/medium same tier')
  })

  it('frees nothing for a follow-up, while stuck, or after a pick', () => {
    expect(having(['deep']).goCold().turn({ quick: 1, follows: 0.9 })).toMatch(/^opus\/high/)
    expect(having(['deep']).goCold().turn({ quick: 1, stuck: 0.9 })).toMatch(/^opus\/high/)
    expect(having(['quick']).send({ kind: 'pick', tier: 'deep' }).goCold().turn('quick')).toMatch(/^opus\/high/)
  })

  it('is followed with every tier under switchModelMidSession', () => {
    const session = having(['quick'], { options: { switchModelMidSession: true } })
    expect(session.turns('trivial', 'trivial', 'max').map(turn => turn.split(' ')[0])).toEqual([
      'sonnet/low',
      'haiku/low',
      'fable/xhigh',
    ])
  })

  it('stops lowering on a model whose effort changes lose it', () => {
    const session = having(['deep'], { ownModel: 'claude-opus-5' })
    expect(session.turns('quick', 'quick').at(-1)).toBe('opus/high keeping the cache')
    expect(session.goCold().turn('quick')).toBe('sonnet/medium cold cache')
  })

  it('stops lowering once an effort change is seen to miss it', () => {
    const session = having(['quick'])
    session.turn('standard', {}, { readTokens: 10_000 })
    expect(session.turns('quick', 'quick').at(-1)).toBe('sonnet/medium keeping the cache')
  })
})

describe('a model that cannot be used', () => {
  it.each([
    ['context too large', { ...OLD_HAIKU, contextTokens: 209_000 }],
    ['needs auto mode', { ...OLD_HAIKU, mode: 'auto' }],
    ['model not allowed', { limits: { allowedModels: ['sonnet', 'claude-opus-5-6'] } }],
  ])('gives way to the next one up: %s', (obstacle, facts) => {
    const session = conversation(facts)
    expect(session.turn('trivial')).toBe('sonnet/low first turn')
    expect(session.decision.obstacle).toBe(obstacle)
  })

  it('is not an upgrade either when the conversation does not fit', () => {
    const facts = { ...ON_SONNET, aliases: { opus: 'claude-opus-4-5' }, contextTokens: 700_000 }
    const session = having(['quick', 'deep'], facts)
    expect([offer(session), session.decision.obstacle]).toEqual([undefined, 'context too large'])
  })

  it('is left when the conversation outgrows it', () => {
    const session = having(['quick'], { aliases: { sonnet: 'claude-sonnet-4-6' } })
    session.facts.contextTokens = 190_000
    expect(session.request()).toMatch(/^opus/)
  })

  it.each([
    [true, 'sonnet/low'],
    [false, 'opus/low'],
  ])('is tried again later only if it was busy (%s)', (isBusy, route) => {
    const session = having(['quick'])
    expect(session.turn('quick', {}, { fault: isBusy ? 'busy' : 'broken' })).toMatch('opus/medium')
    expect(session.turn('quick')).toMatch('opus/low')
    expect(session.goCold().turn('quick').split(' ')[0]).toBe(route)
  })

  it('keeps the own id exactly, whatever it is', () => {
    for (const ownModel of ['claude-opus-5[1m]', 'arn:aws:bedrock:eu-west-1:1:application-inference-profile/x']) {
      expect(having(['deep'], { ownModel }).decision).toMatchObject({ model: undefined, effort: 'high' })
    }
  })
})

it('stops at the highest effort that may be sent, and withdraws one that was refused', () => {
  expect(conversation({ limits: { maxEffort: 'high' } }).turn('max')).toBe('fable/high first turn')
  const session = conversation()
  session.turn('deep', {}, { fault: 'broken' })
  expect(session.turn('deep')).toBe('opus/medium same tier')
})

it("routes only effort on another maker's model", () => {
  expect(conversation({ ownModel: 'local-coder' }).turn('trivial')).toBe('local-coder/low first turn')
})

it('runs the first turn as launched when a model was named', () => {
  expect(conversation().send({ kind: 'manualChange' }).turns('trivial', 'deep')).toEqual([
    'opus/medium manual change',
    'opus/high harder step',
  ])
})

it('uses neither Fable nor max effort in the value profile', () => {
  const tiers = ['trivial', 'quick', 'standard', 'deep', 'max']
  expect(tiers.map(tier => conversation({ tables: PROFILES.value.claude }).turn(tier).split(' ')[0])).toEqual([
    'haiku/low',
    'haiku/high',
    'sonnet/high',
    'opus/high',
    'opus/xhigh',
  ])
})
