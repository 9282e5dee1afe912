import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { useCli } from '../rig/cli'
import { play, print, startHeadless } from '../rig/headless'
import { onSubscription, windowHeaders } from '../rig/subscription'
import { testWorld } from '../rig/test-world'
import { until } from '../rig/world'
import { EASY, ORDINARY } from './prompts'

const tiergear = useCli()
const HABIT = 'run the marmalade step for me again'
const fileIn = world => join(world.home, '.local/state/tiergear/personal.json')
const lessonsIn = world => (existsSync(fileIn(world)) ? JSON.parse(readFileSync(fileIn(world), 'utf8')).lessons : 0)
const batchesIn = world => world.api.requests.filter(({ kind, input }) => kind === 'side' && input.includes('"turn_1"'))
const labels = tier => ({
  text: JSON.stringify(Object.fromEntries([1, 2, 3, 4, 5].map(turn => [`turn_${turn}`, tier]))),
})

test('markers teach the judge for later sessions and for explain, until it forgets', async () => {
  const world = await testWorld({ options: { judge: 'embedded' } })
  await play(world, [HABIT, ...Array(4).fill(`[standard] ${HABIT}`)])
  await print(world, HABIT)
  expect((await tiergear(world, ['explain', HABIT])).stdout).toMatch(/^standard[\s\S]*learnt from 4 prompts of yours/)
  expect(readFileSync(fileIn(world), 'utf8')).not.toContain('marmalade')

  expect((await print(world, '/tiergear forget')).stdout).toContain('Forgotten: 4 lessons')
  await print(world, HABIT)
  expect([0, 5, 6].map(turn => world.routes()[turn].split('/')[0])).toEqual(['haiku', 'sonnet', 'haiku'])
})

test('a pick teaches of the prompt that follows it, and parallel sessions lose no lesson', async () => {
  const world = await testWorld({ options: { judge: 'embedded' } })
  await Promise.all([1, 2, 3].map(() => play(world, ['/tiergear deep', HABIT, `[deep] ${HABIT}`])))

  expect(lessonsIn(world)).toBe(6)
})

test('with the option off nothing is learnt, labelled or used', async () => {
  const world = await testWorld({ options: { learn: false } })
  await play(world, [...Array(5).fill(EASY), `[deep] ${HABIT}`])

  expect([lessonsIn(world), batchesIn(world)]).toEqual([0, []])
})

test('under auto Haiku labels five finished turns at once, with what they took, and the ledger pays for it', async () => {
  const world = await testWorld({
    script: ({ kind }) => (kind === 'side' ? { ...labels('quick'), delayMs: 1500 } : undefined),
  })
  const session = startHeadless(world)
  for (let turn = 0; turn < 5; turn++) await session.say(`${EASY}, the password is hunter2hunter2`)
  const batch = await until(() => batchesIn(world)[0])
  await session.say(EASY)
  expect(lessonsIn(world)).toBe(0)
  await until(() => lessonsIn(world) === 5)
  const { total_cost_usd } = await session.say(EASY)
  await session.end()
  const { totals } = world.log(session.id).findLast(({ type }) => type === 'savings')

  expect([batch.model, batch.input]).toEqual([
    expect.stringContaining('haiku'),
    expect.stringContaining('"requests":1'),
  ])
  expect(batch.input).not.toContain('hunter2')
  expect(totals.overhead).toBeGreaterThan(0)
  expect(totals.routed).toBeCloseTo(total_cost_usd, 9)
})

test.each([
  ['near a usage limit', {}, 95],
  ['with the embedded judge named', { judge: 'embedded' }, 10],
  ['in shadow mode', { shadow: true }, 10],
])('nothing is labelled %s', async (_, options, percent) => {
  const world = await testWorld({
    options,
    script: () => ({ headers: windowHeaders(percent, Date.now() + 3_600_000) }),
  })
  onSubscription(world)
  const session = startHeadless(world)
  for (let turn = 0; turn < 6; turn++) await session.say(EASY)
  await sleep(500)

  expect(batchesIn(world)).toEqual([])
})

test('a second opinion is asked on at most one prompt in four, and is learnt from', async () => {
  const odds = { trivial: 0, quick: 1, standard: 0, deep: 0, max: 0, stuck: 0, follows: 0, newTask: 0 }
  const world = await testWorld({
    options: { firstTurnTimeoutMs: 8000, turnTimeoutMs: 8000 },
    script: ({ kind }) =>
      kind === 'side' ? { text: JSON.stringify(odds) } : { usage: { cache_read_input_tokens: 200_000 } },
  })
  const session = await play(world, [EASY, ...Array(7).fill(ORDINARY)])
  const asked = world.log(session.id).filter(({ calls }) => calls?.length > 1).length

  expect(asked).toSatisfy(count => count >= 1 && count <= 2)
  expect(lessonsIn(world)).toBeGreaterThanOrEqual(asked)
})
