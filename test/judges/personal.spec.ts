import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { simulatedOpinion } from '../../scripts/train/simulated'
import { rankOf, TIERS } from '../../src/core/tiers'
import { certainOf, chanceAtLeast, isNewTask, reachOf, topTier } from '../../src/core/verdict'
import { combine, isLikelyDeep, isNewTaskInDoubt, tiersAfter } from '../../src/judges/combine'
import { rate as rateShipped } from '../../src/judges/embedded/judge'
import { adjust } from '../../src/judges/personal/adjust'
import { emptyLayer, formatLayer, parseLayer } from '../../src/judges/personal/layer'
import { learn, lessonOf } from '../../src/judges/personal/learn'

const rate = (question, layer = emptyLayer()) => rateShipped(question) && adjust(layer, question, rateShipped(question))
const HABIT = { prompt: 'run the marmalade step for me again' }
const lesson = (question, tier, source = 'judge') => lessonOf(question, rate(question), certainOf(tier), source)
const taught = (times, ...what) => learn(emptyLayer(), Array(times).fill(lesson(...what)))
const deepOf = verdict => chanceAtLeast(verdict, 'deep')
const odds = chance => chance / (1 - chance)

const verdicts = fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 5, maxLength: 5 }).map(shares => {
  const total = shares.reduce((sum, share) => sum + share)

  return {
    ...certainOf('quick'),
    tiers: Object.fromEntries(TIERS.map((tier, at) => [tier, shares[at] / total])),
    isEmbedded: true,
  }
})
const certainties = fc.constantFrom(...TIERS).map(certainOf)

function expectProbabilities(verdict) {
  expect(Math.min(...Object.values(verdict.tiers))).toBeGreaterThanOrEqual(0)
  expect(chanceAtLeast(verdict, 'trivial')).toBeCloseTo(1, 9)
}

describe('the personal layer', () => {
  it('changes nothing until it is taught, and abstains with the shipped model', () => {
    expect(rate(HABIT, emptyLayer())).toEqual(rateShipped(HABIT))
    expect(rate({ prompt: '' }, taught(3, HABIT, 'deep'))).toBeUndefined()
  })

  it('learns a habit, and leaves other prompts nearly alone', () => {
    const layer = taught(4, HABIT, 'standard')
    const other = { prompt: 'commit and push' }

    expect(topTier(rate(HABIT).tiers)).not.toBe('standard')
    expect(topTier(rate(HABIT, layer).tiers)).toBe('standard')
    expect(rate(other, layer).tiers.trivial).toBeCloseTo(rate(other).tiers.trivial, 1)
  })

  it("learns more from the person's pick than from a judge", () => {
    const [byJudge, byPerson] = ['judge', 'person'].map(source => rate(HABIT, taught(1, HABIT, 'quick', source)).tiers)

    expect(byJudge.trivial).toBeLessThan(rate(HABIT).tiers.trivial)
    expect(byPerson.trivial).toBeLessThan(byJudge.trivial / 1.5)
  })

  it('follows a change of habit', () => {
    const layer = learn(taught(300, HABIT, 'deep', 'person'), Array(40).fill(lesson(HABIT, 'trivial', 'person')))

    expect(topTier(rate(HABIT, layer).tiers)).toBe('trivial')
  })

  it('moves a retrained base the same way', () => {
    const retrained = { ...rate(HABIT), tiers: { trivial: 0.1, quick: 0.3, standard: 0.4, deep: 0.19, max: 0.01 } }

    expect(deepOf(adjust(taught(3, HABIT, 'deep', 'person'), HABIT, retrained))).toBeGreaterThan(0.5)
  })

  it("keeps one session's lessons when another's are learnt over the stored file", () => {
    const ours = [lesson({ prompt: 'polish the lantern module' }, 'trivial', 'person')]
    const theirs = taught(2, HABIT, 'deep')
    const before = formatLayer(theirs)
    const merged = learn(parseLayer(before), JSON.parse(JSON.stringify(ours)))

    expect(merged).toEqual(learn(theirs, ours))
    expect(merged.lessons).toBe(3)
    expect(formatLayer(theirs)).toBe(before)
  })

  it('holds no text, and stays under 100 kB', () => {
    const lessons = Array.from({ length: 500 }, (_, at) =>
      lesson({ prompt: `${HABIT.prompt} in the file ${at.toString(36)}` }, 'quick'),
    )

    expect(JSON.stringify(lessons[0])).not.toContain('marmal')
    expect(formatLayer(learn(emptyLayer(), lessons)).length).toBeLessThan(100_000)
  })

  it('moves the odds of a tier a bounded way, whatever it holds', () => {
    const layers = fc.array(fc.integer({ min: -32768, max: 32767 }), { minLength: 1, maxLength: 7 }).map(values => ({
      lessons: 1,
      cells: emptyLayer().cells.map((_, at) => values[at % values.length]),
    }))

    fc.assert(
      fc.property(layers, verdicts, certainties, (layer, base, label) => {
        const moved = adjust(learn(layer, [lessonOf(HABIT, base, label, 'judge')]), HABIT, base)
        const factors = reachOf(moved.tiers).map((chance, at) => odds(chance) / odds(reachOf(base.tiers)[at]))

        expectProbabilities(moved)
        expect(Math.max(...factors)).toBeLessThan(12.001)
        expect(Math.min(...factors)).toBeGreaterThan(1 / 12.001)
        expect(factors[2]).toBeGreaterThan(1 / 5.001)
      }),
    )
  })
})

describe('a stored layer', () => {
  const stored = formatLayer(taught(2, HABIT, 'deep'))

  it.each([
    ['another version', { version: 0 }],
    ['too few cells', { cells: 'AAAA' }],
    ['cells that are not base64', { cells: '!' }],
    ['no cells', { cells: undefined }],
    ['a count that is none', { lessons: -1 }],
  ])('is refused with %s', (_, damage) => {
    expect(parseLayer(JSON.stringify({ ...JSON.parse(stored), ...damage }))).toBeUndefined()
  })

  it('is refused when cut short, as is any other text', () => {
    const cutShort = fc.nat(stored.length - 1).map(length => stored.slice(0, length))

    fc.assert(fc.property(fc.oneof(cutShort, fc.json(), fc.string()), text => parseLayer(text) === undefined))
  })
})

describe('a second opinion', () => {
  const unsure = { ...certainOf('quick'), tiers: { trivial: 0.1, quick: 0.35, standard: 0.35, deep: 0.19, max: 0.01 } }

  it.each(['quick', 'standard', 'deep'])('settles a doubt for %s, and leaves some', tier => {
    const { tiers } = combine(unsure, certainOf(tier))

    expect(topTier(tiers)).toBe(tier)
    expect(tiers[tier]).toBeLessThan(0.85)
  })

  it('never lowers work that is likely deep', () => {
    fc.assert(
      fc.property(verdicts, fc.oneof(verdicts, certainties), (own, opinion) => {
        const combined = combine(own, opinion)

        expectProbabilities(combined)
        if (isLikelyDeep(own))
          for (const tier of TIERS)
            expect(chanceAtLeast(combined, tier)).toBeGreaterThan(chanceAtLeast(own, tier) - 1e-9)
      }),
    )
  })

  it('lowers by no more than half, and raises in full', () => {
    fc.assert(
      fc.property(verdicts, certainties, (own, opinion) => {
        const [before, combined] = [own.tiers, combine(own, opinion).tiers].map(reachOf)
        const bayes = reachOf(tiersAfter(own.tiers, opinion.tiers))

        combined.forEach((chance, at) => {
          expect(chance).toBeGreaterThan(Math.max(before[at] / 2, bayes[at]) - 1e-9)
        })
      }),
    )
  })

  it.each([
    [0.02, 1, false],
    [0.15, 0.9, true],
    [0.15, 0.5, false],
    [0.6, 0, false],
    [0.95, 0, true],
  ])('of %d for a new task and an opinion of %d makes it one: %s', (newTask, said, isNew) => {
    expect(isNewTask(combine({ ...unsure, isEmbedded: true, newTask }, { ...unsure, newTask: said }))).toBe(isNew)
  })

  it('is needed on a new task whenever some answer would change the outcome', () => {
    const chance = fc.integer({ min: 0, max: 100 }).map(percent => percent / 100)
    fc.assert(
      fc.property(verdicts, chance, chance, (verdict, newTask, said) => {
        const own = { ...verdict, newTask }
        const combined = combine(own, { ...verdict, newTask: said })

        expect(combined.newTask).toSatisfy(value => value >= 0 && value <= 1)
        if (!isNewTaskInDoubt(own)) expect(isNewTask(combined)).toBe(isNewTask(own))
      }),
    )
  })

  it.each([0.65, 0.8])('is simulated right %d of the time, and otherwise a tier off', accuracy => {
    const misses = Array.from({ length: 3000 }, (_, at) => {
      const tier = TIERS[at % TIERS.length]

      return Math.abs(rankOf(topTier(simulatedOpinion({ id: `${at}`, tier }, accuracy, unsure).tiers)) - rankOf(tier))
    })

    expect(Math.max(...misses)).toBe(1)
    expect(misses.filter(miss => miss === 0).length / misses.length).toBeCloseTo(accuracy, 1)
  })
})
