import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { useCli } from '../rig/cli'
import { play } from '../rig/headless'
import { startTerminal } from '../rig/terminal'
import { testWorld } from '../rig/test-world'
import { until, type World } from '../rig/world'
import { EASY, HARD, IN_DOUBT, TABLES, UNREADABLE, useJudge } from './fixtures'

const tiergear = useCli()

const explained = async (world: World, prompt: string, stdin?: string) =>
  JSON.parse((await tiergear(world, ['explain', prompt, '--json'], stdin)).stdout)

test.each([EASY, HARD, `[max] ${EASY}`, UNREADABLE])('a real session sends %j as explain says', async prompt => {
  const world = await testWorld({ options: { judge: 'embedded' } })
  const { model, effort } = await explained(world, prompt)
  const terminal = await startTerminal(world, ['--', prompt])

  await until(() => world.main()[0], terminal.screen)
  expect(world.routes()[0]).toBe(`${model ?? 'opus'}/${effort ?? 'medium'}`)
})

test('it shows the route, the reason and each probability', async () => {
  const world = await testWorld()
  await useJudge(world, { tier: { quick: 0.1, deep: 0.8, max: 0.1 } })

  expect((await tiergear(world, ['explain', HARD])).stdout).toMatchInlineSnapshot(`
    "deep → opus/high
    Hard, so Opus would take this turn at high effort.
    Judged by kev. Savings are balanced.

      trivial    0%
      quick     10%
      standard   0%
      deep      80%
      max       10%
    "
  `)
})

test('it follows the dial of the flag, and else of the plugin', async () => {
  const world = await testWorld()
  const modelWith = async (...flags) =>
    JSON.parse((await tiergear(world, ['explain', '[quick] hi', '--json', ...flags])).stdout).model
  expect([await modelWith(), await modelWith('--savings', 'Careful')]).toEqual(['haiku', 'sonnet'])

  world.write('home/.claude/settings.json', {
    pluginConfigs: { 'tiergear@tiergear': { options: { savings: 'careful' } } },
  })
  expect([await modelWith(), await modelWith('--savings', 'frugal')]).toEqual(['sonnet', 'haiku'])
})

test('a marker is obeyed without asking the judge', async () => {
  const world = await testWorld()
  const judge = await useJudge(world)

  expect(await explained(world, '[Deep] hi')).toMatchObject({ tier: 'deep', reason: 'marker', judge: null })
  expect(judge.requests).toEqual([])
})

test.each([
  ['is in doubt', IN_DOUBT, 'This may be hard'],
  ['fails', 'no credits', 'The judge has no credits'],
] as const)('the session stays on its own model when the judge %s', async (_, turn, grounds) => {
  const world = await testWorld()
  await useJudge(world, turn)

  expect((await tiergear(world, ['explain', HARD])).stdout).toContain(
    `stays on the session's own model and effort\n${grounds}`,
  )
  expect(await explained(world, HARD)).toMatchObject({ tier: null, model: null, effort: null })
})

test('it says when a session would go on to ask Haiku', async () => {
  const world = await testWorld()

  expect((await tiergear(world, ['explain', UNREADABLE])).stdout).toContain('second opinion')
  expect((await tiergear(world, ['explain', UNREADABLE, '--judge', 'embedded'])).stdout).not.toContain('second opinion')
  expect((await tiergear(world, ['explain', EASY])).stdout).not.toContain('second opinion')
})

test('a prompt on stdin gets the same answer, with a byte-order mark and CRLF too', async () => {
  const world = await testWorld()

  expect(await explained(world, '-', `\uFEFF${HARD}\r\n`)).toEqual(await explained(world, HARD))
  expect(await explained(world, '-', `${HARD}\n${'at frame 12\n'.repeat(450_000)}`)).toMatchObject({
    judge: 'embedded',
  })
})

test('tables.json applies, and a faulty one is ignored whole with its cell named', async () => {
  const world = await testWorld()
  world.write(TABLES, '\uFEFF{"claude":{"models":{"trivial":"Sonnet"}}}\r\n')
  expect(await explained(world, EASY)).toMatchObject({ model: 'sonnet' })

  world.write(TABLES, { claude: { models: { trivial: 'sonnet', deep: 'opus; rm' } } })
  const { stdout, stderr } = await tiergear(world, ['explain', EASY])
  expect(stdout).toContain('haiku/low')
  expect(stderr).toContain('claude.models.deep must be a plain model id')
})

test("a project's rules count, as they do in a real session", async () => {
  const world = await testWorld({ options: { judge: 'embedded' } })
  world.write('project/.claude/tiergear.json', { floors: [{ tier: 'deep', words: ['push'] }] })
  await play(world, [EASY])

  expect((await tiergear(world, ['explain', EASY])).stdout).toMatch(
    /^deep → opus\/high\nThis project's rule for "push" applies/,
  )
  expect(world.routes()).toEqual(['opus/high'])
})

test("it does not wait on a pipe in place of the repository's settings", async () => {
  const world = await testWorld({ env: { TIERGEAR_JUDGE: 'embedded' } })
  mkdirSync(`${world.project}/.claude`, { recursive: true })
  execFileSync('mkfifo', [`${world.project}/.claude/settings.json`])

  expect(await explained(world, EASY)).toMatchObject({ tier: 'trivial', judge: 'embedded' })
})

test('with thinking off, it stops at high effort as a session does', async () => {
  const world = await testWorld()
  world.write('home/.claude/settings.json', { alwaysThinkingEnabled: false })
  await play(world, ['[max] hi'])

  expect(await explained(world, '[max] hi')).toMatchObject({ model: 'fable', effort: 'high' })
  expect(world.routes()).toEqual(['fable/high'])
})
