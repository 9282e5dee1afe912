import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { type BandLine, fitRows } from '../../src/display/fit'
import { bandOptionsOf, layoutOf } from '../../src/display/layout'
import { lineOf, type Shown } from '../../src/display/line'
import { span, textOf } from '../../src/display/spans'

const RAISED: Shown = {
  decision: { change: 'up', reason: 'harder step', tier: 'deep', effort: 'high', chance: 0.912 },
  isMoved: true,
  running: { model: 'claude-opus-5-6', effort: 'high' },
}
const HELD: Shown = {
  decision: { change: 'hold', reason: 'low confidence', tier: 'standard', chance: 0.62 },
  running: { model: 'sonnet', effort: 'medium' },
}
const LINE: BandLine = { shown: HELD, mode: {}, alerts: [], cache: 'cache 12m' }
const ALL = bandOptionsOf({})
const fitted = (line: BandLine, columns: number, options = {}) =>
  textOf(fitRows(line, bandOptionsOf(options).parts, columns).line)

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
    ['showReason', 'tiergear · standard 0.62 · sonnet/medium'],
    ['showStatusText', 'tiergear'],
  ])('leaves out its part with %s off', (option, text) => {
    expect(fitted(LINE, 200, { [option]: false })).toBe(text)
  })
})

describe('a narrow line', () => {
  test('never outgrows its room, and keeps the tier, the model and effort, and the saving', () => {
    fc.assert(
      fc.property(fc.integer({ min: 39, max: 120 }), fc.constantFrom(RAISED, HELD), (columns, shown) => {
        const text = fitted({ ...LINE, shown, saving: 12.345 }, columns)
        expect(text.length).toBeLessThanOrEqual(columns)
        expect(text).toMatch(/(deep.*opus\/high|standard.*sonnet\/medium).*saved \$12\.3[45]/)
      }),
    )
  })

  test('puts alerts that have no room on a row of their own', () => {
    const line = { ...LINE, saving: -0.4, alerts: [span('warning', 'check failed 2/3')] }
    const rows = columns => Object.values(fitRows(line, ALL.parts, columns)).map(textOf)

    expect(rows(57)).toEqual(['standard · sonnet/medium · lost $0.40 · check failed 2/3', ''])
    expect(rows(44)).toEqual(['standard 0.62 · sonnet/medium · lost $0.40', 'check failed 2/3'])
  })

  test('never shows what would be sent without saying that it is shadow mode', () => {
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 120 }), columns => {
        expect(fitted({ ...LINE, mode: { isShadow: true } }, columns)).toMatch(/^(tiergear · )?shadow/)
      }),
    )
  })
})

test('the controls give way before the line does', () => {
  expect([175, 155, 95].map(columns => layoutOf(ALL, columns).tiers)).toEqual(['labelled', 'buttons', 'list'])
  expect(layoutOf(ALL, 75).controls).toEqual({ tiers: true, floor: false, recent: true })
  for (let columns = 45; columns < 250; columns += 1) expect(layoutOf(ALL, columns).lineColumns).toBeGreaterThan(44)
})
