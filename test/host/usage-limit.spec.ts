import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { play, startHeadless } from '../rig/headless'
import { onSubscription, windowHeaders } from '../rig/subscription'
import { startTerminal, turnEnds } from '../rig/terminal'
import { carefulWorld, testWorld } from '../rig/test-world'
import { until } from '../rig/world'
import { EASY, ORDINARY } from './prompts'

const HOUR_MS = 3_600_000
const SURELY_DEEP = JSON.stringify({
  trivial: 0,
  quick: 0,
  standard: 0,
  deep: 1,
  max: 0,
  stuck: 0,
  follows: 0,
  newTask: 0,
})
const HARD = 'Find the race condition that corrupts the ledger under concurrent writes, and design a fix.'

async function worldAt(percentUsed: number, options = {}) {
  const window = { percentUsed, resetsAt: Date.now() + HOUR_MS }
  const world = await carefulWorld({
    options: { judge: 'haiku', firstTurnTimeoutMs: 8000, turnTimeoutMs: 8000, ...options },
    script: ({ kind }) =>
      kind === 'side' ? { text: SURELY_DEEP } : { headers: windowHeaders(window.percentUsed, window.resetsAt) },
  })
  onSubscription(world)

  return { world, window, judged: () => world.api.requests.filter(({ kind }) => kind === 'side').length }
}

test('at 92% the ceiling is announced once, holds, and lifts at the reset with nobody typing', async () => {
  const { world, window, judged } = await worldAt(92, { nearLimitTier: 'quick' })
  const session = startHeadless(world)
  await session.say(HARD)
  await session.say(HARD)
  window.resetsAt = Date.now() + 4000
  window.percentUsed = 93
  await session.say(HARD)

  expect(session.notices()).toEqual([
    expect.stringMatching(/five-hour window is 92% spent\. Until it resets in 6\d minutes, the ceiling is quick/),
  ])
  expect(judged()).toBe(1)
  await until(() => session.notices().length === 2)
  await session.say(HARD)

  expect(session.notices().slice(1)).toEqual([expect.stringContaining('the ceiling of quick is lifted')])
  expect(world.routes()).toEqual(['opus/high', 'opus/low', 'opus/low', 'opus/high'])
  expect(judged()).toBe(2)
})

test("with no ceiling set, only the user's own pick goes above their effort", async () => {
  const { world } = await worldAt(92)
  const session = await play(world, [HARD, HARD, `[deep] ${HARD}`])

  expect(world.routes()).toEqual(['opus/high', 'opus/medium', 'opus/high'])
  expect(session.notices()).toEqual([expect.stringContaining('nothing is raised above your own model and effort')])
})

test('at 89% nothing changes and nothing is said', async () => {
  const { world } = await worldAt(89, { nearLimitTier: 'quick' })
  const session = await play(world, [HARD, HARD])

  expect([world.routes(), session.notices()]).toEqual([['opus/high', 'opus/high'], []])
})

test('a model whose own limit is spent is given up aloud, and not asked again by any session before its reset', async () => {
  const spent = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'seven_day_sonnet',
    'anthropic-ratelimit-unified-reset': `${Math.ceil((Date.now() + HOUR_MS) / 1000)}`,
  }
  const world = await carefulWorld({
    script: ({ model }) => (model.includes('sonnet') ? { status: 429, headers: spent } : {}),
  })
  onSubscription(world)
  const running = startHeadless(world)
  await running.say('/tiergear help')
  const session = await play(world, ['[quick] Fix the typo.', '[quick] And the next.'])
  await running.say('[quick] In a session that was open.')
  await play(world, ['[quick] In a new one.'])

  expect(world.routes()).toEqual(['sonnet/low', 'opus/medium', 'opus/low', 'opus/low', 'opus/low'])
  expect(session.notices()).toEqual([
    expect.stringMatching(/^Sonnet has reached its usage limit.* resets in 6\d minutes/),
  ])
})

test.each([
  [98, 1, 'is 98% spent'],
  [60, 4, 'At this pace it runs out first'],
])(
  'at %i per cent with %i hours left, frugal is offered, and holds in every session until the reset',
  async (percent, hours, words) => {
    const world = await testWorld({
      options: { judge: 'embedded' },
      script: () => ({ headers: windowHeaders(percent, Date.now() + hours * HOUR_MS) }),
    })
    onSubscription(world)
    const terminal = await startTerminal(world)
    await terminal.submit(EASY)
    await turnEnds(terminal, new RegExp(`${words}.*Frugal until then`))
    await terminal.click('Frugal until then', { removes: 'Frugal until then' })
    await terminal.submit('/tiergear')
    await terminal.sees(/Savings \(frugal\)[\s\S]*Usage[\s\S]*five-hour window is \d+% spent/)
    await play(world, [ORDINARY])
    const notes = join(world.home, '.local/state/tiergear/limits.json')
    expect(JSON.parse(readFileSync(notes, 'utf8')).frugalUntil - Date.now()).toBeCloseTo(hours * HOUR_MS, -6)
    world.write(notes, { frugalUntil: Date.now() })
    await play(world, [ORDINARY])

    expect(world.routes()).toEqual(['haiku/low', 'haiku/high', 'sonnet/medium'])
  },
)
