import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { play, print, startHeadless } from '../rig/headless'
import { carefulWorld } from '../rig/test-world'
import { EASY, HARD } from './prompts'

const embedded = (options = {}) => carefulWorld({ options: { judge: 'embedded', ...options } })

test('a tier, manual and a floor each set the next request, and their answers reach no request', async () => {
  const world = await embedded()
  const session = startHeadless(world)
  const answers: string[] = []
  for (const command of ['  Standard ', 'manual', 'quick', 'FLOOR  deep']) {
    answers.push((await session.say(`/tiergear ${command}`)).result)
    await session.say(EASY)
  }

  expect(world.routes()).toEqual(['sonnet/medium', 'opus/medium', 'opus/low', 'opus/high'])
  expect(answers.map(answer => answer.replace('tiergear: ', ''))).toEqual([
    'Tier standard. The next request runs on sonnet/medium.',
    'Manual, until /tiergear auto. The next request runs on opus/medium.',
    'Tier quick. The next request runs on opus/low.',
    'Floor deep.',
  ])
  expect(JSON.stringify(world.main().at(-1)?.body)).not.toMatch(/The next request|Floor deep/)
})

test('the answer says so when a bound turns a choice into another', async () => {
  const session = startHeadless(await embedded({ maxTier: 'deep' }))
  await session.say(HARD)

  expect((await session.say('/tiergear floor max')).result).toContain('Floor deep, the nearest to max')
  expect((await session.say('/tiergear trivial')).result).toContain('Tier quick, the nearest to trivial')
})

test('with no pane to open, it prints the decisions', async () => {
  const session = startHeadless(await embedded())
  await session.say(HARD)

  expect((await session.say('/tiergear')).result).toMatch(
    /runs on opus\/high\.\n\d\d:\d\d "Design a distributed.*…" Hard, so Opus took this turn at high effort\.$/,
  )
})

test('a pick made by one -p run holds when the next resumes the conversation', async () => {
  const world = await embedded()
  const { id } = await play(world, [HARD])
  await print(world, '/tiergear standard', ['--resume', id])
  await print(world, 'yes', ['--resume', id])

  expect(world.routes()).toEqual(['opus/high', 'opus/medium'])
})

test('a pick made before any prompt holds when the conversation is resumed', async () => {
  const world = await embedded()
  const { id } = await play(world, ['/tiergear quick'])
  await print(world, HARD, ['--resume', id])

  expect(world.routes()).toEqual(['sonnet/low'])
})

test('a follow-up does not undo a pick, but a hard prompt raises from it', async () => {
  const world = await embedded()
  await play(world, [HARD, '/tiergear standard', 'yes', HARD])

  expect(world.routes()).toEqual(['opus/high', 'opus/medium', 'opus/high'])
})

test.each([
  ['huge', 2, '"huge" is not something /tiergear does.'],
  ['floor', 2, 'floor needs a tier'],
  ['accept', 1, 'Nothing is on offer.'],
  ['help', 0, '/tiergear why'],
  ['doctor', 0, 'embedded'],
])('/tiergear %s exits %i and calls no model', async (args, exitCode, words) => {
  const world = await embedded()
  const { code, stdout } = await print(world, `/tiergear ${args}`)

  expect([code, stdout]).toEqual([exitCode, expect.stringContaining(words)])
  expect(world.main()).toEqual([])
})

test('off is remembered for this project and no other, until on', async () => {
  const world = await embedded()
  const elsewhere = { ...world, project: join(world.root, 'other') }
  mkdirSync(elsewhere.project)
  await print(world, '/tiergear off')
  await print(world, EASY)
  await print(elsewhere, EASY)
  expect((await print(world, '/tiergear deep')).stdout).toContain('Off for this project')
  await print(world, '/tiergear on')
  await print(world, EASY)

  expect(world.routes()).toEqual(['opus/medium', 'haiku/low', 'haiku/low'])
})

test('turned on in the middle of a conversation, it keeps the model whose cache is warm', async () => {
  const world = await embedded()
  await play(world, ['/tiergear off', HARD, '/tiergear on', EASY])

  expect(world.routes().map(route => route.split('/')[0])).toEqual(['opus', 'opus'])
})

test('a routed model is not returned to after turns that ran while off', async () => {
  const world = await embedded()
  await play(world, [EASY, '/tiergear off', '/tiergear on', EASY, '/tiergear off', EASY, '/tiergear on', EASY])

  expect(world.routes().map(route => route.split('/')[0])).toEqual(['haiku', 'haiku', 'opus', 'opus'])
})

test('off returns a conversation that resumed on a routed model to its own', async () => {
  const world = await embedded()
  const { id } = await play(world, [EASY])
  await play(world, ['/tiergear off', EASY], ['--resume', id])

  expect(world.routes()).toEqual(['haiku/low', 'opus/medium'])
})

test.each([
  ['in shadow mode', { shadow: true }, [EASY], 'would send haiku/low'],
  ['once off', {}, [EASY, '/tiergear off'], 'tiergear · off'],
])('%s, the status file names no model as sent', async (_, options, prompts, line) => {
  const world = await embedded(options)
  const { id } = await play(world, prompts)
  const status = JSON.parse(readFileSync(join(world.home, '.local/state/tiergear/status', `${id}.json`), 'utf8'))

  expect(status).toMatchObject({ model: null, effort: null, line: expect.stringContaining(line) })
})
