import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { type BandLine, fitLine } from '../../src/display/fit'
import { bandOptionsOf, layoutOf } from '../../src/display/layout'
import { lineOf, type Shown } from '../../src/display/line'
import { span, textOf } from '../../src/display/spans'

const RAISED: Shown = {
  decision: { change: 'up', reason: 'harder step', tier: 'deep', effort: 'high', confidence: 0.912 },
  running: { model: 'claude-opus-5-6', effort: 'high' },
}
const HELD: Shown = {
  decision: { change: 'hold', reason: 'low confidence', tier: 'standard', confidence: 0.62 },
  running: { model: 'sonnet', effort: 'medium' },
}
const LINE: BandLine = { shown: HELD, mode: {}, alerts: [], cache: 'cache 12m' }
const ALL = bandOptionsOf({})
const fitted = (line: BandLine, columns: number, options = {}) =>
  textOf(fitLine(line, bandOptionsOf(options).parts, columns))

describe('the line', () => {
  test.each<[Shown, string]>([
    [{}, 'tiergear'],
    [RAISED, 'tiergear · deep 0.91 → opus/high'],
    [HELD, 'tiergear · standard 0.62 · sonnet/medium · unchanged (low confidence)'],
    [{ ...RAISED, running: { effort: 'high' } }, 'tiergear · deep 0.91 → high'],
    [{ ...RAISED, running: { model: 'claude-haiku-4-5' } }, 'tiergear · deep 0.91 → haiku/-'],
    [{ decision: { change: 'hold', reason: 'no answer' } }, 'tiergear · unset n/d · unchanged (no answer)'],
  ])('reads as documented (%#)', (shown, text) => {
    expect(lineOf(shown)).toBe(text)
  })

  test.each([
    ['showPrefix', 'standard 0.62 · sonnet/medium · unchanged (low confidence) · cache 12m'],
    ['showTier', 'tiergear · 0.62 · sonnet/medium · unchanged (low confidence) · cache 12m'],
    ['showConfidence', 'tiergear · standard · sonnet/medium · unchanged (low confidence) · cache 12m'],
    ['showModelEffort', 'tiergear · standard 0.62 · unchanged (low confidence) · cache 12m'],
    ['showReason', 'tiergear · standard 0.62 · sonnet/medium · cache 12m'],
    ['showCache', 'tiergear · standard 0.62 · sonnet/medium · unchanged (low confidence)'],
    ['showStatusText', 'tiergear'],
  ])('leaves out its part with %s off', (option, text) => {
    expect(fitted(LINE, 200, { [option]: false })).toBe(text)
  })
})

describe('a narrow line', () => {
  test('never outgrows its room, and keeps the model and effort', () => {
    fc.assert(
      fc.property(fc.integer({ min: 13, max: 120 }), fc.constantFrom(RAISED, HELD), (columns, shown) => {
        const text = fitted({ ...LINE, shown }, columns)
        expect(text.length).toBeLessThanOrEqual(columns)
        expect(text).toMatch(/opus\/high|sonnet\/medium/)
      }),
    )
  })

  test('gives its room to the most urgent alert', () => {
    const line = { ...LINE, alerts: [span('warning', 'check failed 2/3'), span('warning', 'near usage limit')] }

    expect(fitted(line, 52)).toBe('sonnet/medium · check failed 2/3 · near usage limit')
    expect(fitted(line, 33)).toBe('sonnet/medium · check failed 2/3')
    expect(fitted(line, 18)).toBe('check failed 2/3')
  })

  test('never shows what would be sent without saying that it is shadow mode', () => {
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 120 }), columns => {
        expect(fitted({ ...LINE, mode: { isShadow: true } }, columns)).toMatch(/^(tiergear · )?shadow/)
      }),
    )
  })
})

test('the controls shrink with the width, and leave room for a model and effort down to 60 columns', () => {
  expect([155, 115, 75].map(columns => layoutOf(ALL, columns).tiers)).toEqual(['labelled', 'buttons', 'list'])
  for (let columns = 55; columns < 250; columns += 1) {
    expect(layoutOf(ALL, columns).lineColumns).toBeGreaterThanOrEqual('sonnet/medium'.length)
  }
  expect(layoutOf(bandOptionsOf({ showFloor: false }), 75).tiers).toBe('buttons')
})
