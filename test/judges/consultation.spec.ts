import { describe, expect, test, vi } from 'vitest'
import { chosenByAuto, chosenByName, type JudgeChoice } from '../../src/judges/choice'
import { type Ask, consultPanel } from '../../src/judges/consultation'
import { haikuJudge } from '../../src/judges/haiku'
import { HEALTHY } from '../../src/judges/health'
import type { JudgeName } from '../../src/judges/judge'

const verdictOf = (tiers: object) => ({
  kind: 'verdict',
  verdict: {
    tiers: { trivial: 0, quick: 0, standard: 0, deep: 0, max: 0, ...tiers },
    stuck: 0,
    follows: 0,
    newTask: 0,
  },
})
const SURE = verdictOf({ trivial: 1 })
const UNSURE = verdictOf({ standard: 0.7, deep: 0.3 })
const DOWN = { kind: 'failed', reason: 'down' }
const ABSTAINED = { kind: 'abstained' }

const AUTO = chosenByAuto({}, false)
const AUTO_JEV = chosenByAuto({ presetKey: 'k' }, false)

async function consult(choice: JudgeChoice, answers: Partial<Record<JudgeName, object>>, ask: Partial<Ask> = {}) {
  const outcome = await consultPanel(
    { choice, judgeNamed: judge => async () => ({ judge, ...answers[judge] }) as never, clock: () => 0 },
    { question: { prompt: 'hi' }, isWorthAsking: () => true, health: HEALTHY, now: 0, ...ask },
  )

  return { ...outcome, asked: outcome.calls.map(call => call.judge) }
}

async function healthAfter(choice: JudgeChoice, failures: object[], ask: Partial<Ask> = {}) {
  let health = HEALTHY
  for (const answer of failures) {
    health = (await consult(choice, { jev: answer, haiku: answer, embedded: UNSURE }, { ...ask, health })).health
  }

  return health
}

describe('auto', () => {
  test.each([
    [{}, false, 'embedded'],
    [{ presetKey: 'k' }, false, 'jev'],
    [{ presetKey: 'k' }, true, 'embedded'],
    [{ apiKey: 'k' }, true, 'jev'],
    [{ baseUrl: 'https://judge.example' }, true, 'jev'],
  ])('with %j, where "a data rule may apply" is %s, is %s', (settings, mayDataRuleApply, name) => {
    expect(chosenByAuto(settings, mayDataRuleApply).name).toBe(name)
  })

  test.each([UNSURE, ABSTAINED])('takes the second opinion when the embedded judge is in doubt', async embedded => {
    expect(await consult(AUTO, { embedded, haiku: SURE })).toMatchObject({
      answer: { judge: 'haiku' },
      asked: ['embedded', 'haiku'],
    })
  })

  test("combines the two verdicts, and keeps Haiku's own to learn from", async () => {
    const { answer, opinion } = await consult(AUTO, {
      embedded: verdictOf({ trivial: 0.1, standard: 0.4, deep: 0.5 }),
      haiku: SURE,
    })

    expect(answer.verdict.tiers.deep).toBeCloseTo(0.5)
    expect(opinion).toEqual(SURE.verdict)
  })

  test.each([
    ['it is not worth the wait', AUTO, UNSURE, { isWorthAsking: () => false }],
    ['embedded was chosen by name', chosenByName('embedded'), UNSURE, {}],
  ])('asks no second opinion when %s', async (_, choice, embedded, ask) => {
    expect((await consult(choice, { embedded, haiku: SURE }, ask)).asked).toEqual(['embedded'])
  })

  test.each([
    ['haiku', AUTO],
    ['jev', AUTO_JEV],
  ])("keeps the embedded judge's answer when %s fails, and while it is paused", async (judge, choice) => {
    const answers = { embedded: UNSURE, haiku: DOWN, jev: DOWN }
    const failed = await consult(choice, answers)
    expect(failed.answer).toMatchObject({ judge: 'embedded', kind: 'verdict' })
    expect(failed.calls).toContainEqual({ judge, ms: 0, outcome: 'failed', reason: 'down' })
    expect(failed.calls).toHaveLength(2)
    expect(await consult(choice, answers, { health: await healthAfter(choice, [DOWN, DOWN, DOWN]) })).toMatchObject({
      answer: { judge: 'embedded', kind: 'verdict' },
      asked: ['embedded'],
    })
  })
})

describe('the pause', () => {
  const jev = chosenByName('jev')
  const isSkippedAfter = async (answers: object[], now = 0, ask = {}) =>
    (await consult(jev, { jev: SURE }, { health: await healthAfter(jev, answers, ask), now })).calls.length === 0

  test('starts at the third failure in a row and lasts five minutes', async () => {
    expect(await isSkippedAfter([DOWN, DOWN])).toBe(false)
    expect(await isSkippedAfter([DOWN, DOWN, SURE, DOWN])).toBe(false)
    expect(await isSkippedAfter([DOWN, DOWN, DOWN], 299_999)).toBe(true)
    expect(await isSkippedAfter([DOWN, DOWN, DOWN], 300_000)).toBe(false)
  })

  test('starts again at once when the judge is still down', async () => {
    const health = await healthAfter(jev, [DOWN, DOWN, DOWN])
    expect((await consult(jev, { jev: DOWN }, { health, now: 300_000 })).health.pausedUntil).toBe(600_000)
  })

  test("counts neither one prompt's fault nor a cancelled wait", async () => {
    expect(await isSkippedAfter([DOWN, DOWN, { ...DOWN, isPromptsFault: true }])).toBe(false)
    expect(await isSkippedAfter([DOWN, DOWN, DOWN], 0, { signal: { aborted: true } })).toBe(false)
  })

  test('does not carry over to another judge', async () => {
    const health = await healthAfter(jev, [DOWN, DOWN, DOWN])
    expect((await consult(chosenByName('kev'), { kev: DOWN }, { health })).health).toMatchObject({ failures: 1 })
  })
})

describe('Haiku', () => {
  const usage = { input_tokens: 9, output_tokens: 4, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 }
  const numbers = { trivial: 0, quick: 0, standard: 0.2, deep: 0.8, max: 0, stuck: 0.5, follows: 0, newTask: 0 }
  const judged = (complete: () => Promise<never>) =>
    haikuJudge({ complete, redact: async text => text, timeoutMs: 1200 })({ prompt: 'hi' })
  const replying = (result: object) => judged(vi.fn().mockResolvedValue({ usage, ...result }))

  test('reads an object inside a code fence, as comes from a provider with no schemas', async () => {
    const text = `Here:\n\`\`\`json\n${JSON.stringify(numbers)}\n\`\`\``
    expect(await replying({ isAnswered: true, text })).toMatchObject({ verdict: { tiers: { deep: 0.8 } }, usage })
  })

  test.each([
    [{ isAnswered: true, text: 'deep' }, 'answered with no JSON'],
    [{ isAnswered: true, text: JSON.stringify({ ...numbers, deep: 80 }) }, 'answered with no usable verdict'],
    [{ isAnswered: true, text: JSON.stringify({ ...numbers, deep: 0 }) }, 'answered with no usable verdict'],
    [{ isAnswered: false, reason: 'empty-reply' }, 'answered with no text'],
    [{ isAnswered: false, reason: 'aborted' }, 'timed out after 1200ms'],
    [{ isAnswered: false, reason: 'api-error', error: 'rate_limit' }, 'got an API error (rate_limit)'],
  ])('%j is a failure that keeps its cost', async (result, reason) => {
    expect(await replying(result)).toMatchObject({ kind: 'failed', reason, usage })
  })

  test('a request that the host refuses is a failure too', async () => {
    expect(await judged(() => Promise.reject(new Error()))).toMatchObject({ kind: 'failed' })
  })
})
