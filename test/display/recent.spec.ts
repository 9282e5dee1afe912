import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decisionSpans, judgeNameOf, oddsOf, recentDecisions, timeOf } from '../../src/display/recent'
import { textOf } from '../../src/display/spans'
import type { DecisionLine } from '../../src/records/log'

const HOLD: DecisionLine = { type: 'decision', at: 0, by: 'judge', change: 'hold', reason: 'no answer', own: 'opus' }

test.each<[Partial<DecisionLine>, string]>([
  [
    { judgedTier: 'quick', confidence: 0.44, tier: 'deep', reason: 'low confidence', effort: 'high' },
    'judge quick 0.44 → hold deep (low confidence) · opus/high',
  ],
  [
    { by: 'manual', change: 'set', tier: 'quick', reason: 'manual tier', model: 'sonnet', effort: 'low' },
    'manual → set quick (manual tier) · sonnet/low',
  ],
  [
    { judge: 'jev', failure: 'timed out after 2000ms' },
    'judge timed out after 2000ms → hold unset (no answer) · session',
  ],
  [{ reason: 'manual' }, 'judge skipped → hold manual (manual) · session'],
  [{ judge: 'embedded', reason: 'low confidence' }, 'judge abstained → hold unset (low confidence) · session'],
  [{ model: 'haiku', isShadow: true }, 'judge skipped → hold unset (no answer) · would send haiku/-'],
])('a decision reads as documented (%#)', (fields, text) => {
  expect(textOf(decisionSpans({ ...HOLD, ...fields }))).toBe(text)
})

test('the newest decisions come first, past damaged lines and lines of other kinds', () => {
  const at = (minutes: number) => JSON.stringify({ ...HOLD, at: minutes * 60_000 })
  const log = [at(1), at(2), '{"type":"savings","at":3}', at(65), '{"type":"decis']

  expect(recentDecisions(log, 2).map(line => timeOf(line.at))).toEqual(['01:05', '00:02'])
})

test('whatever a log holds is drawn as plain text', () => {
  const names = [
    'by',
    'judge',
    'judgedTier',
    'confidence',
    'probabilities',
    'failure',
    'tier',
    'model',
    'effort',
    'own',
  ]
  const values = fc.oneof(fc.jsonValue(), fc.constantFrom('\x1b[2J', 'judge', { deep: 1e9 }, { toString: 1 }))
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...names), values), fields => {
      for (const line of recentDecisions([JSON.stringify({ ...HOLD, ...fields })], 1)) {
        expect(textOf(decisionSpans(line)) + judgeNameOf(line)).not.toMatch(/\p{Cc}/u)
        for (const { bar } of oddsOf(line)) expect(bar.length).toBeLessThanOrEqual(20)
      }
    }),
  )
})
