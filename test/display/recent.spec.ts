import fc from 'fast-check'
import { expect, test } from 'vitest'
import { NO_TOTALS } from '../../src/costs/totals'
import { judgeNameOf, oddsOf, recentDecisions, timeOf } from '../../src/display/recent'
import { sentenceOf } from '../../src/display/sentence'
import type { DecisionLine } from '../../src/records/log'

const HOLD: DecisionLine = { type: 'decision', at: 0, by: 'judge', change: 'hold', reason: 'no answer', own: 'opus' }

test.each([
  [
    { tier: 'trivial', reason: 'cheaper model', model: 'haiku', effort: 'low' },
    0.09,
    'Easy, so Haiku took this turn and saved about $0.09.',
  ],
  [
    { tier: 'quick', reason: 'cheaper model', model: 'haiku', gain: 0.2 },
    undefined,
    'Easy, so Haiku took this turn and should save about $0.20.',
  ],
  [{ tier: 'quick', reason: 'cheaper to stay', gain: -0.4 }, 0, 'Easy, but Opus stays: moving would cost $0.40.'],
  [
    { tier: 'deep', reason: 'deep work', effort: 'high' },
    -0.02,
    'Hard, so Opus took this turn at high effort and cost about $0.02 extra.',
  ],
  [
    { tier: 'deep', reason: 'project rule', rule: 'payments' },
    0,
    `This project's rule for "payments" applies, so Opus took this turn.`,
  ],
  [
    { tier: 'standard', reason: 'at floor', isFloorAutomatic: true },
    0,
    'Easier, but a task stays within one tier of how it began, so Opus took this turn.',
  ],
  [
    { by: 'manual', tier: 'quick', reason: 'manual tier', model: 'sonnet', effort: 'low' },
    undefined,
    'You picked quick, so Sonnet is next at low effort.',
  ],
  [{ failure: 'timed out after 2000ms' }, 0, 'The judge timed out after 2000ms, so Opus took this turn.'],
  [
    { tier: 'trivial', reason: 'cheaper model', model: 'haiku', isShadow: true },
    0,
    'Easy, so Haiku would take this turn.',
  ],
])('a decision reads as a sentence (%#)', (fields, saving, text) => {
  expect(sentenceOf({ ...HOLD, ...fields }, saving)).toBe(text)
})

test("a turn's decision gets what routing saved in it, and not what a compaction did", () => {
  const saved = added => ({ type: 'savings', at: 0, since: 0, totals: NO_TOTALS, added: { ...NO_TOTALS, ...added } })
  const log = [HOLD, { ...HOLD, by: 'failures' }, saved({ own: 3, routed: 1, byCompaction: 0.5 }), HOLD]

  expect(
    recentDecisions(
      log.map(line => JSON.stringify(line)),
      9,
    ).map(({ saving }) => saving),
  ).toEqual([undefined, undefined, 1.5])
})

test('the newest decisions come first, past damaged lines and lines of other kinds', () => {
  const at = (minutes: number) => JSON.stringify({ ...HOLD, at: minutes * 60_000 })
  const log = [at(1), at(2), '{"type":"savings","at":3}', at(65), '{"type":"decis']

  expect(recentDecisions(log, 2).map(({ line }) => timeOf(line.at))).toEqual(['01:05', '00:02'])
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
    'rule',
    'gain',
    'obstacle',
    'reason',
  ]
  const values = fc.oneof(fc.jsonValue(), fc.constantFrom('\x1b[2J', 'judge', { deep: 1e9 }, { toString: 1 }))
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...names), values), fields => {
      for (const { line } of recentDecisions([JSON.stringify({ ...HOLD, ...fields })], 1)) {
        expect(sentenceOf(line) + judgeNameOf(line)).not.toMatch(/\p{Cc}/u)
        for (const { bar } of oddsOf(line)) expect(bar.length).toBeLessThanOrEqual(20)
      }
    }),
  )
})
