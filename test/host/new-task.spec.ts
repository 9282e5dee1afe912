import { expect, it } from 'vitest'
import { play } from '../rig/headless'
import { testWorld } from '../rig/test-world'
import { EASY, ORDINARY } from './prompts'

const ELSEWHERE = 'Hey, can you look at the open dependency updates and triage them?'
const ANNOUNCED = 'New task: fix the typo in the README title'
const REPLY = 'The export command now takes --json, and three tests cover it.'
const ENDED = expect.stringContaining('looks like a new task')

/** With no `newTask`, Haiku's answer is unusable. */
function worldWhereHaikuSays(newTask, options = {}) {
  const odds = { trivial: 0, quick: 0.3, standard: 0.7, deep: 0, max: 0, stuck: 0, follows: 0, newTask }

  return testWorld({
    options: { firstTurnTimeoutMs: 8000, turnTimeoutMs: 8000, learn: false, ...options },
    script: ({ kind }) => ({ text: kind === 'side' ? JSON.stringify(odds) : REPLY }),
  })
}

const opinionsIn = world => world.api.requests.filter(({ kind, input }) => kind === 'side' && /next_prompt/.test(input))

it('ends a choice at a new task that nobody announced, once Haiku agrees, and says so', async () => {
  const world = await worldWhereHaikuSays(0.9)
  const session = await play(world, ['/effort xhigh', ORDINARY, EASY, ELSEWHERE, EASY])

  expect(world.routes().slice(0, 2)).toEqual(['opus/xhigh', 'opus/xhigh'])
  expect(world.routes().at(-1)).toBe('haiku/low')
  expect(opinionsIn(world).map(({ input }) => JSON.parse(input).next_prompt)).toEqual([ELSEWHERE])
  expect(session.notices()).toEqual([ENDED])
})

it.each([
  ['Haiku disagrees', 0.1, {}, 1],
  ['Haiku fails', undefined, {}, 1],
  ['the embedded judge is named', 0.9, { judge: 'embedded' }, 0],
])('keeps the choice when %s', async (_, newTask, options, opinions) => {
  const world = await worldWhereHaikuSays(newTask, options)
  const session = await play(world, ['/effort xhigh', ORDINARY, ELSEWHERE, EASY])

  expect(world.routes()).toEqual(Array(3).fill('opus/xhigh'))
  expect([opinionsIn(world).length, session.notices()]).toEqual([opinions, []])
})

it.each([
  ['/effort xhigh', 'opus/xhigh'],
  ['/model sonnet', 'sonnet/medium'],
])('takes %s, typed just before a new task, as the choice for that task', async (choice, route) => {
  const world = await worldWhereHaikuSays(0.9, { judge: 'embedded' })
  const session = await play(world, [EASY, choice, ANNOUNCED, EASY, ANNOUNCED])

  expect(world.routes().slice(1)).toEqual([route, route, 'haiku/low'])
  expect(session.notices()).toEqual([ENDED])
})

it.each([
  [['--effort', 'xhigh'], 'opus/xhigh'],
  [['--model', 'sonnet'], 'sonnet/medium'],
])('keeps %j when a resumed session opens with a new task', async (flags, route) => {
  const world = await worldWhereHaikuSays(0.9, { judge: 'embedded' })
  const { id } = await play(world, [EASY])
  const session = await play(world, [ANNOUNCED, EASY], ['--resume', id, ...flags])

  expect([world.routes().slice(1), session.notices()]).toEqual([[route, route], []])
})
