import { describe, expect, it } from 'vitest'
import { splitMarker } from '../../src/routing/marker'
import { parseOptions } from '../../src/routing/options'
import { judgeFor } from '../../src/routing/prompt-rules'
import { conversation, having } from './conversation'

describe('the first turn', () => {
  it.each([
    ['trivial', 'haiku/low'],
    ['quick', 'sonnet/low'],
    ['standard', 'sonnet/medium'],
    ['deep', 'opus/high'],
    ['max', 'fable/xhigh'],
  ])('starts %s work on %s', (tier, route) => {
    expect(conversation().turn(tier)).toBe(`${route} first turn`)
  })

  it('takes the lowest tier that covers three quarters of the probability', () => {
    expect(conversation().turn({ trivial: 0.6, quick: 0.2, standard: 0.2 })).toBe('sonnet/low first turn')
  })

  it('takes a split between deep and max for a sure deep', () => {
    const session = conversation()
    expect(session.turn({ standard: 0.02, deep: 0.5, max: 0.48 })).toBe('opus/high first turn')
    expect(session.decision.confidence).toBeCloseTo(0.98)
  })

  it.each([[{ standard: 0.6, deep: 0.4 }], ['abstained']])(
    'stays on its own in doubt, then moves effort only',
    doubt => {
      expect(conversation().turns(doubt, 'trivial')).toEqual(['opus/medium low confidence', 'opus/low first decision'])
    },
  )

  it('is untouched when the judge fails', () => {
    expect(conversation().turn('failed')).toBe('opus/medium no answer')
  })

  it('is not lowered later by a follow-up', () => {
    expect(having(['abstained']).turn({ trivial: 1, follows: 0.9 })).toBe('opus/medium follow-up')
  })
})

describe('later turns', () => {
  it('rise at once and come down slowly', () => {
    expect(conversation().turns({ trivial: 0.79 }, { deep: 0.96 }, { trivial: 0.97 }, { trivial: 0.94 })).toEqual([
      'haiku/low first turn',
      'opus/high harder step',
      'opus/high easier step 1/2',
      'opus/medium easier step',
    ])
  })

  it('say why nothing moved', () => {
    expect(having(['standard']).turns('standard', { quick: 0.6, standard: 0.4 }, 'failed')).toEqual([
      'sonnet/medium same tier',
      'sonnet/medium low confidence',
      'sonnet/medium no answer',
    ])
  })

  it('need the easier prompts to be in a row', () => {
    expect(having(['deep']).turns('quick', 'deep', 'quick').at(-1)).toBe('opus/high easier step 1/2')
  })

  it('never count a follow-up toward lowering, but let it raise', () => {
    const yes = { trivial: 1, follows: 0.9 }
    expect(having(['deep']).turns(yes, yes, yes).at(-1)).toBe('opus/high follow-up')
    expect(having(['quick']).turn({ deep: 1, follows: 0.9 })).toBe('opus/high harder step')
  })

  it('stop one step under the first decision', () => {
    expect(having(['deep', 'quick', 'quick']).turn('quick')).toBe('opus/medium at floor')
  })

  it('come down once the hard task has ended', () => {
    const small = { trivial: 1, newTask: 0.9 }
    expect(having(['deep']).turns(small, small, small, small, small).slice(-2)).toEqual([
      'opus/low easier step',
      'opus/low at floor',
    ])
  })

  it('keep a floor that the user set through a new task', () => {
    const session = having(['deep']).send({ kind: 'floor', tier: 'deep' })
    expect(session.turn({ trivial: 1, newTask: 1 })).toBe('opus/high at floor')
  })

  it('switch at once when the instant switch is sure enough, but not under the floor', () => {
    const options = { instantSwitchConfidence: 0.9 }
    expect(having(['quick', 'max'], { options }).turn('quick')).toBe('opus/low instant switch')
    expect(having(['deep'], { options }).turn('trivial')).toBe('opus/medium instant switch')
  })

  it('leave a session that began on trivial there until it moves', () => {
    expect(having(['trivial']).turns('trivial', 'quick', 'trivial', 'trivial')).toEqual([
      'haiku/low same tier',
      'haiku/medium harder step',
      'haiku/medium at floor',
      'haiku/medium at floor',
    ])
  })

  it('keep within the standing floor and ceiling', () => {
    const options = { minTier: 'quick', maxTier: 'standard' }
    expect(conversation({ options }).turns('trivial', 'max', 'max')).toEqual([
      'sonnet/low first turn',
      'sonnet/medium at ceiling',
      'sonnet/medium at ceiling',
    ])
  })
})

describe('a stuck session', () => {
  const stuck = { quick: 1, stuck: 0.7 }

  it('borrows a step, until a prompt that is not stuck', () => {
    expect(having(['quick']).turns(stuck, 'quick')).toEqual(['sonnet/medium stuck', 'sonnet/low no longer stuck'])
  })

  it('is never lowered, and needs a second signal to pass from deep to max', () => {
    expect(having(['deep']).turns(stuck, stuck, stuck)).toEqual([
      'opus/high stuck step 1/2',
      'opus/max stuck',
      'opus/max stuck at max',
    ])
  })

  it('stays under a ceiling', () => {
    const session = conversation().send({ kind: 'launch', tier: 'quick', ceiling: 'standard' })
    expect(session.turns('skipped', stuck, stuck).at(-1)).toBe('sonnet/medium at ceiling')
  })

  it('rises from its own effort when no tier was decided', () => {
    expect(having(['abstained']).send({ kind: 'failures' }).request()).toBe('opus/high')
  })

  it('keeps the loan for "continue" while checks fail, and returns it after one passes', () => {
    const session = having(['quick']).send({ kind: 'failures' })
    const carryOn = { quick: 1, follows: 0.9 }
    expect(session.turn(carryOn)).toBe('sonnet/medium stuck')
    expect(session.send({ kind: 'recovered' }).request()).toBe('sonnet/medium')
    expect(session.turn(carryOn)).toBe('sonnet/low no longer stuck')
  })
})

describe('by hand', () => {
  it('a pick before the first prompt starts on table A, with no judge', () => {
    const session = conversation().send({ kind: 'pick', tier: 'quick' })
    expect(judgeFor(session.state, session.policy, {})).toBe('none')
    expect(session.turns('skipped', 'standard')).toEqual(['sonnet/low manual tier', 'sonnet/medium harder step'])
  })

  it('a later pick moves effort only, lowers the floor, and cannot be trivial', () => {
    const session = having(['deep']).send({ kind: 'pick', tier: 'trivial' })
    expect(session.decision).toMatchObject({ change: 'set', tier: 'quick', effort: 'low', reason: 'manual tier' })
    expect(session.turn('quick')).toBe('opus/low same tier')
  })

  it('a pick may pass the ceiling, and the judge may not', () => {
    const session = having(['quick'], { options: { maxTier: 'standard' } }).send({ kind: 'pick', tier: 'deep' })
    expect(session.turn('max')).toBe('opus/high at ceiling')
  })

  it('a floor raises at once and stops at the ceiling', () => {
    const session = having(['quick'], { options: { maxTier: 'standard' } }).send({ kind: 'floor', tier: 'max' })
    expect(session.decision).toMatchObject({ change: 'up', tier: 'standard', reason: 'floor set' })
  })

  it('a floor before the first prompt bounds the first decision', () => {
    expect(conversation().send({ kind: 'floor', tier: 'standard' }).turn('trivial')).toBe('sonnet/medium first turn')
  })

  it('a floor raises the effort of a named model that has no tier yet', () => {
    const session = conversation({ ownModel: 'claude-sonnet-5-6' }).send({ kind: 'manualChange' })
    session.send({ kind: 'floor', tier: 'deep' })
    expect(session.turns('trivial', 'trivial')).toEqual(['sonnet/high first turn', 'sonnet/high at floor'])
  })

  it('manual withdraws everything, and a pick resumes on the own model', () => {
    const session = having(['trivial']).send({ kind: 'manual' })
    expect(judgeFor(session.state, session.policy, {})).toBe('none')
    expect(session.turn('skipped')).toBe('opus/medium manual')
    expect(session.send({ kind: 'pick', tier: 'quick' }).request()).toBe('opus/low')
  })

  it('trivial cannot be picked again once manual has left it', () => {
    const session = having(['trivial']).send({ kind: 'manual' }).send({ kind: 'pick', tier: 'trivial' })
    expect(session.decision.tier).toBe('quick')
  })

  it.each([
    ['a launch', () => conversation().send({ kind: 'launch', tier: 'deep' })],
    ['a floor', () => conversation().send({ kind: 'floor', tier: 'deep' })],
    ['plan mode', () => conversation({ mode: 'plan' })],
  ])('the first prompt under %s counts as setting the tier', (_, start) => {
    const session = start()
    session.turn('quick')
    expect(session.decision).toMatchObject({ change: 'set', tier: 'deep' })
  })

  it("a launch's own model is not called a manual change", () => {
    const session = conversation().send({ kind: 'manualChange' }).send({ kind: 'launch', tier: 'standard' })
    expect(session.turns('skipped', 'standard')).toEqual(['opus/medium launch floor', 'opus/medium same tier'])
  })

  it.each([
    [{ tier: 'standard', ceiling: 'standard' }, 'sonnet/medium at ceiling'],
    [{ tier: 'max' }, 'fable/xhigh at floor'],
  ])('a launch of %o that leaves one tier names the bound', (launch, turn) => {
    const session = conversation().send({ kind: 'launch', ...launch })
    expect(session.turns('skipped', 'skipped')[1]).toBe(turn)
  })

  it('a manual change does not fall by itself, and ends at a new task or at auto', () => {
    const chosen = () => {
      const session = having(['deep']).send({ kind: 'manualChange' })
      Object.assign(session.facts, { ownModel: 'claude-sonnet-5-6', ownEffort: 'xhigh' })
      expect(session.turns('deep', 'quick', 'quick', 'quick')).toEqual(Array(4).fill('sonnet/xhigh manual change'))

      return session
    }
    expect(chosen().turn({ standard: 1, newTask: 1 })).toBe('sonnet/medium same tier')
    expect(chosen().send({ kind: 'auto' }).turn('standard')).toBe('sonnet/medium same tier')
  })

  it('a manual change made during a turn, or before a notification, holds for the next prompt that is typed', () => {
    const session = having(['deep'], { ownEffort: 'xhigh' }).prompt('deep').send({ kind: 'manualChange' })
    session.request()
    session.end().turn('quick', { isTyped: false })
    const elsewhere = { quick: 1, newTask: 1 }
    expect(session.turn(elsewhere)).toBe('opus/xhigh manual change')
    expect(session.turn(elsewhere)).not.toContain('manual change')
  })

  it('a rise ends a manual change only past what it amounts to, and works from the chosen model', () => {
    const session = having(['quick'], { ownEffort: 'xhigh' }).send({ kind: 'manualChange' })
    session.request()
    expect(session.turns('deep', 'max')).toEqual(['opus/xhigh manual change', 'opus/max harder step'])
  })

  it('a marker lasts one turn', () => {
    const session = having(['trivial'])
    expect(session.turn('skipped', { marker: 'deep' })).toBe('opus/high marker')
    expect(session.turn('trivial')).toBe('haiku/low same tier')
  })
})

describe('commands and plan mode', () => {
  it('a command raises, lowers nothing, and leaves Haiku unless it is trivial', () => {
    const command = { isCommand: true }
    expect(conversation().turn('trivial', command)).toBe('opus/medium command')
    expect(having(['deep', 'quick']).turn('trivial', command)).toBe('opus/high command')
    expect(having(['trivial']).turn('trivial', command)).toBe('haiku/low command')
    expect(having(['trivial']).turn('abstained', command)).toBe('opus/medium may be deep')
    expect(having(['quick']).turn('deep', command)).toBe('opus/high harder step')
  })

  it('plan mode is deep while it lasts', () => {
    const session = conversation({ mode: 'plan' })
    expect(session.turn('quick')).toBe('opus/high plan mode')
    session.facts.mode = 'default'
    expect(session.turn('quick')).toBe('opus/low plan mode ended')
    expect(session.decision.change).toBe('down')
  })

  it('a prompt after entering plan mode is a rise, for that reason', () => {
    const session = having(['trivial'])
    session.facts.mode = 'plan'
    session.turn('quick')
    expect(session.decision).toMatchObject({ change: 'up', tier: 'deep', reason: 'plan mode', confidence: undefined })
    expect([session.turn('trivial'), session.decision.change]).toEqual(['opus/high plan mode', 'hold'])
  })

  it('entering plan mode in the middle of a turn leaves a weak model', () => {
    const session = having(['trivial'])
    session.facts.mode = 'plan'
    expect(session.request()).toBe('opus/high')
    session.facts.mode = 'default'
    expect(session.request()).toBe('opus/medium')
  })

  it('a pick made while planning overrides it, and an older pick does not', () => {
    expect(having(['deep'], { mode: 'plan' }).send({ kind: 'pick', tier: 'quick' }).request()).toBe('opus/low')
    const session = having(['deep']).send({ kind: 'pick', tier: 'quick' })
    session.facts.mode = 'plan'
    expect(session.request()).toBe('opus/high')
  })
})

it.each([
  ['[deep] fix it', 'deep', 'fix it'],
  ['  [ MAX ]\nfix it', 'max', 'fix it'],
  ['[deep](https://example.com) is a link', undefined, '[deep](https://example.com) is a link'],
  ['[gpt] fix it', undefined, '[gpt] fix it'],
  ['fix it [deep]', undefined, 'fix it [deep]'],
])('reads the marker of %j', (prompt, marker, text) => {
  expect(splitMarker(prompt)).toEqual({ marker, text })
})

it('names a faulty option and keeps its default', () => {
  const { options, problems } = parseOptions({ minUpgradeConfidence: 50, maxTier: ' Deep ', minTier: 'none' })
  expect(problems).toEqual(['minUpgradeConfidence must be a number from 0 to 1, not 50'])
  expect(options).toMatchObject({ minUpgradeConfidence: 0.5, maxTier: 'deep' })
})
