import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { isStronger } from '../../src/core/models'
import { effortRank, TIERS } from '../../src/core/tiers'
import { chanceOfDeep } from '../../src/core/verdict'
import { chanceOfReturn } from '../../src/costs/forecast'
import { resetIn } from '../../src/host/usage-limit'
import { TOLERANCES } from '../../src/routing/dial'
import { conversation, having, verdict } from './conversation'

const BALANCED = { options: { savings: 'balanced' } }
const at = (contextTokens, savings = 'balanced') => ({ options: { savings }, contextTokens })
const DOUBT = { standard: 0.7, deep: 0.3 }

describe('a turn is priced', () => {
  it('goes to Haiku when small, and stays at low effort when the move would cost more', () => {
    expect(having(['deep'], at(50_000)).turn('trivial')).toBe('haiku/low cheaper model')
    expect(having(['deep'], at(600_000)).turn('trivial')).toBe('opus/low cheaper to stay')
    expect(having(['deep'], at(600_000)).goCold().turn('trivial')).toBe('haiku/low cheaper model')
  })

  it('comes back up at any price, and spends more than the own effort only when sure', () => {
    expect(having(['trivial'], at(600_000)).turns(DOUBT, 'deep')).toEqual([
      'opus/medium may be deep',
      'opus/high deep work',
    ])
  })

  it('runs on the own route with no verdict', () => {
    expect(
      having(['trivial'], BALANCED)
        .turns('abstained', 'trivial', 'failed')
        .map(turn => turn.split(' ')[0]),
    ).toEqual(['opus/medium', 'haiku/low', 'opus/medium'])
  })

  it('gives standard work to Haiku only under frugal', () => {
    expect(
      ['balanced', 'frugal'].map(savings => conversation(at(50_000, savings)).turn('standard').split('/')[0]),
    ).toEqual(['sonnet', 'haiku'])
  })

  it.each([
    ['a floor', session => session.send({ kind: 'floor', tier: 'quick' })],
    ['a pick', session => session.send({ kind: 'pick', tier: 'standard' })],
    ['plan mode', session => Object.assign(session.facts, { mode: 'plan' })],
    ['being stuck', session => session.send({ kind: 'failures' })],
  ])('takes no detour under %s', (_, arrange) => {
    const session = having(['deep'], BALANCED)
    arrange(session)

    expect(session.turn({ trivial: 1, follows: 0.9 })).toMatch(/^opus/)
  })

  it('judges an accepted plan as work of its own', () => {
    const session = conversation({ ...BALANCED, mode: 'plan' }).prompt('deep')
    session.request({ toolUses: [{ name: 'ExitPlanMode', input: {} }] })
    session.ran({ tool: 'ExitPlanMode', input: { plan: 'Fix the typo in the README, then commit and push.' } })
    session.facts.mode = 'default'

    expect([session.request(), session.decision.reason]).toEqual([expect.stringMatching(/^haiku/), 'plan accepted'])
  })
})

describe('work that cannot be undone', () => {
  it.each(['careful', 'balanced', 'frugal'])(
    'is not moved down under %s, nor is the "yes" that approves it',
    savings => {
      const session = having(['trivial'], { options: { savings } })
      expect(session.turn('trivial', { text: 'force push to main' })).toBe('opus/medium cannot be undone')
      session.turn('trivial', { text: 'list the branches' }, { reply: 'Shall I delete all the old branches?' })

      expect(session.turn({ trivial: 1, follows: 0.9 }, { text: 'yes' })).toMatch(/^opus\/medium/)
    },
  )

  it("gives way to the user's marker", () => {
    expect(conversation(BALANCED).turn('trivial', { text: 'force push to main', marker: 'trivial' })).toMatch(/^haiku/)
  })
})

it.each(['balanced', 'frugal'])(
  'under %s, whatever came before, likely deep work is never below the own route',
  savings => {
    const shares = fc
      .array(fc.integer({ min: 0, max: 20 }), { minLength: 5, maxLength: 5 })
      .filter(all => all.some(Boolean))
    const odds = shares.map(all =>
      Object.fromEntries(
        TIERS.map((tier, index) => [tier, all[index] ** 3 / all.reduce((sum, each) => sum + each ** 3, 0)]),
      ),
    )
    const turns = fc.array(
      fc.record({ odds, isCold: fc.boolean(), tokens: fc.integer({ min: 20_000, max: 700_000 }) }),
      { maxLength: 10 },
    )
    fc.assert(
      fc.property(turns, played => {
        const session = conversation({ options: { savings }, isAttended: false })
        for (const { odds, isCold, tokens } of played) {
          if (isCold) session.goCold()
          session.facts.contextTokens = tokens
          const [model, effort] = session.turn(verdict(odds), {}, { tokens }).split(/[/ ]/)
          const deep = chanceOfDeep(odds)
          if (deep >= TOLERANCES[savings].deep)
            expect([model, effortRank(effort) >= effortRank('medium')]).toEqual(['opus', true])
          if (deep < 0.69 && model === 'opus') expect(effortRank(effort)).toBeLessThanOrEqual(effortRank('medium'))
          expect(isStronger(model, 'opus')).toBe(false)
        }
      }),
      { numRuns: 300 },
    )
  },
)

it('the chance of a return only grows with the wait, and stays a probability', () => {
  const waits = fc.oneof(fc.nat(2e8), fc.constant(Number.POSITIVE_INFINITY))
  fc.assert(
    fc.property(
      waits,
      waits,
      (one, other) =>
        void expect(chanceOfReturn(one + other)).toSatisfy(chance => chance >= chanceOfReturn(one) && chance < 1),
    ),
  )
})

it.each([
  ['resets 5:58pm (UTC)', new Date(2026, 11, 31, 17, 59)],
  ['resets 9am (Europe/Paris)', new Date(2027, 0, 1, 9, 1)],
  ['resets Jan 4, 12:30pm (UTC)', new Date(2027, 0, 4, 12, 31)],
  ['try again later', new Date(2027, 0, 1, 15)],
])('reads the reset of a spent limit from "%s"', (words, reset) => {
  expect(resetIn(`You've hit your Sonnet limit · ${words}`, new Date(2026, 11, 31, 15).getTime())).toBe(reset.getTime())
})
