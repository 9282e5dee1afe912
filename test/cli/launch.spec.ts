import { symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { useCli } from '../rig/cli'
import { startCodexApi } from '../rig/codex'
import { play, run } from '../rig/headless'
import { putProgramsOnPath } from '../rig/programs'
import { testWorld } from '../rig/test-world'
import type { World } from '../rig/world'
import { EASY, floorFiles, floors, HARD, IN_DOUBT, STATE, TABLES, UNREADABLE, useJudge } from './fixtures'

const tiergear = useCli()

const commandFor = async (world: World, ...args: string[]) => (await tiergear(world, ['launch', ...args])).stdout.trim()
const flagsOf = (command: string) => command.split(' ').slice(1)

describe('the command', () => {
  test.each(['- fix the typo', '---\ntitle: a=b\n---\nfix it', '--verbose prints twice'])(
    'is printed for the brief %j, which starts like a flag',
    async brief => {
      const world = await testWorld()
      const judge = await useJudge(world, { tier: { quick: 0.96 } })

      expect(await commandFor(world, brief, '--min-tier', 'deep')).toBe('claude --model opus --effort high')
      expect(judge.requests[0]?.body.state.next_prompt).toBe(brief)
    },
  )

  test.each([
    ['trivial', 'claude --model haiku --effort low', 'codex -m gpt-6-luna -c model_reasoning_effort=low'],
    ['quick', 'claude --model sonnet --effort low', 'codex -m gpt-6.2-sol -c model_reasoning_effort=low'],
    ['standard', 'claude --model sonnet --effort medium', 'codex -m gpt-6.2-sol -c model_reasoning_effort=medium'],
    ['deep', 'claude --model opus --effort high', 'codex -m gpt-6.2-sol -c model_reasoning_effort=xhigh'],
    ['max', 'claude --model fable --effort xhigh', 'codex -m gpt-6.2-sol -c model_reasoning_effort=max'],
  ])('for %s stands alone on stdout', async (tier, claude, codex) => {
    const world = await testWorld()
    await useJudge(world, { tier: { [tier]: 0.96 } })
    const stderr = `tiergear: judged ${tier}, applied ${tier}\n`

    expect(await tiergear(world, ['launch', 'x'])).toEqual({ code: 0, stdout: `${claude}\n`, stderr })
    expect(await commandFor(world, 'x', '--agent', ' Codex')).toBe(codex)
  })

  test('reaches the real Claude Code through a shell, brackets and all', async () => {
    const world = await testWorld()
    putProgramsOnPath(world)
    world.write(TABLES, { claude: { models: { deep: 'opus[1m]' } } })
    // Unquoted, the model would be a pattern that matches this file.
    world.write('project/opus1', '')

    expect(await run(world, 'sh', ['-c', `${await commandFor(world, HARD)} -p hi`])).toMatchObject({ code: 0 })
    expect(world.routes()).toEqual(['opus/high'])
    expect(world.main()[0]?.model).toMatch(/^claude-opus-/)
  })

  test.each([
    [EASY, 'gpt-6-luna', 'low'],
    [HARD, 'gpt-6.2-sol', 'xhigh'],
  ])('for %j reaches the real Codex through a shell', async (brief, model, effort) => {
    const world = await testWorld()
    const requests = await startCodexApi(world)
    const command = await commandFor(world, brief, '--agent', 'codex')

    expect(await run(world, 'sh', ['-c', `${command} exec --skip-git-repo-check hi`])).toMatchObject({ code: 0 })
    expect(requests).toMatchObject([{ model, reasoning: { effort } }])
  })

  test('has no effort for a model that takes none', async () => {
    const world = await testWorld({ env: { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'claude-haiku-4-5' } })

    expect(await commandFor(world, EASY)).toBe('claude --model haiku')
  })

  test('skips a model that would drop auto mode, and leaves permissions alone', async () => {
    const world = await testWorld()
    world.write('home/.claude/settings.json', { permissions: { defaultMode: 'auto' } })
    expect(await commandFor(world, EASY)).toBe('claude --model haiku --effort low')

    world.write('project/.claude/settings.local.json', {
      permissions: { allow: [] },
      env: { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'claude-haiku-4-5' },
    })
    const { stdout, stderr } = await tiergear(world, ['launch', EASY])
    expect(stdout).toBe('claude --model sonnet --effort low\n')
    expect(stderr).toBe(
      'tiergear: sonnet is used in place of haiku (needs auto mode)\ntiergear: judged trivial, applied trivial\n',
    )
  })

  test('names no model outside availableModels', async () => {
    const world = await testWorld()
    world.write('home/.claude/settings.json', { availableModels: ['sonnet'] })

    expect(await commandFor(world, EASY)).toBe('claude --model sonnet --effort low')
    expect(await commandFor(world, HARD)).toBe('claude --model sonnet --effort high')
  })

  test("keeps to a project's rules, which give way to a range and never buy max", async () => {
    const world = await testWorld()
    world.write('project/.claude/tiergear.json', { floor: 'max' })
    expect(await tiergear(world, ['launch', EASY])).toMatchObject({
      stdout: 'claude --model opus --effort high\n',
      stderr: 'tiergear: judged none, applied deep\n',
    })

    world.write('project/.claude/tiergear.json', { ceiling: 'standard' })
    expect(await commandFor(world, HARD)).toBe('claude --model sonnet --effort medium')
    expect(await commandFor(world, HARD, '--min-tier', 'deep')).toBe('claude --model opus --effort high')
  })

  test("finds the project's rules from a subfolder, as explain does", async () => {
    const world = await testWorld()
    world.write('project/.claude/tiergear.json', { floor: 'deep' })
    for (const path of ['project/.git/HEAD', 'project/src/a.ts']) world.write(path, '')
    const below = { ...world, project: join(world.project, 'src') }

    expect(await commandFor(below, EASY)).toBe('claude --model opus --effort high')
    expect((await tiergear(below, ['explain', EASY])).stdout).toContain('deep → opus/high')
  })

  test.each([
    [{ maxEffortLevel: 'medium' }, 'medium'],
    [{ alwaysThinkingEnabled: false }, 'high'],
  ])('keeps to the effort that %j allows, as explain does', async (settings, effort) => {
    const world = await testWorld()
    world.write('home/.claude/settings.json', settings)

    expect(await commandFor(world, '[max] hi')).toBe(`claude --model fable --effort ${effort}`)
    expect((await tiergear(world, ['explain', '[max] hi'])).stdout).toContain(`fable/${effort}`)
  })

  test("follows a brief's marker, which sets the floor", async () => {
    const world = await testWorld()

    expect(await commandFor(world, `[deep] ${EASY}`, '--worktree', '.')).toBe('claude --model opus --effort high')
    expect(floors(world)).toMatchObject([{ tier: 'deep' }])
  })
})

describe('when the judge decides nothing', () => {
  test('a failure falls back to standard, with a warning and no floor', async () => {
    const world = await testWorld()
    await useJudge(world, 'no credits')
    const { code, stdout, stderr } = await tiergear(world, ['launch', HARD, '--worktree', '.'])

    expect({ code, stdout }).toEqual({ code: 0, stdout: 'claude --model sonnet --effort medium\n' })
    expect(stderr).toMatch(/kev failed .*no floor is written\ntiergear: judged none, applied standard\n$/)
    expect(floors(world)).toEqual([])
  })

  test("work that may be deep gets standard's effort on deep's model, unless a ceiling forbids it", async () => {
    const world = await testWorld()
    expect(await commandFor(world, UNREADABLE)).toBe('claude --model opus --effort medium')

    await useJudge(world, IN_DOUBT)
    const { stdout, stderr } = await tiergear(world, ['launch', HARD, '--worktree', '.'])
    expect(stdout).toBe('claude --model opus --effort medium\n')
    expect(stderr).toMatch(/low confidence.*\ntiergear: judged none, applied standard\n$/)
    expect(floors(world)).toEqual([])
    expect(await commandFor(world, HARD, '--max-tier', 'standard')).toBe('claude --model sonnet --effort medium')
  })

  test.each([
    [['--max-tier', 'deep'], { tier: 'standard', ceiling: 'deep' }],
    [['--max-tier', 'quick'], { tier: 'quick', ceiling: 'quick' }],
    [['--min-tier', 'deep'], { tier: 'deep' }],
  ])('%j still writes its floor', async (range, floor) => {
    const world = await testWorld()
    await useJudge(world, 'no credits')
    await tiergear(world, ['launch', HARD, '--worktree', '.', ...range])

    expect(floors(world)).toEqual([{ worktree: world.project, createdAt: expect.any(Number), ...floor }])
  })

  test("an earlier launch's floor is withdrawn", async () => {
    const world = await testWorld()
    await tiergear(world, ['launch', EASY, '--worktree', '.', '--max-tier', 'quick'])
    expect(floors(world)).toHaveLength(1)

    await tiergear(world, ['launch', UNREADABLE, '--worktree', '.'])
    expect(floors(world)).toEqual([])
  })
})

describe('a range', () => {
  test('clamps the judged tier, and says that it ends at the start without --worktree', async () => {
    const { stdout, stderr } = await tiergear(await testWorld(), ['launch', HARD, '--max-tier', 'QUICK'])

    expect(stdout).toBe('claude --model sonnet --effort low\n')
    expect(stderr).toMatch(/judged deep, applied quick\n.*starting tier only: add --worktree/)
  })

  test.each([[['--min-tier', 'hard']], [['--min-tier', 'deep', '--max-tier', 'quick']]])(
    'such as %j exits with 2 before the judge is asked',
    async range => {
      const world = await testWorld()
      const judge = await useJudge(world)

      expect(await tiergear(world, ['launch', HARD, ...range])).toMatchObject({ code: 2, stdout: '' })
      expect(judge.requests).toEqual([])
    },
  )

  test('sets only the start for Codex, and one line says so', async () => {
    const world = await testWorld()
    const { stderr } = await tiergear(world, ['launch', EASY, '--agent=codex', '--min-tier=deep', '--worktree=.'])

    expect(stderr).toMatch(/^.*judged trivial, applied deep\n.*Claude only.*starting tier only\n$/)
    expect(floors(world)).toEqual([])
  })

  test('that cannot be stored is an error, where a judged floor is only a warning', async () => {
    const world = await testWorld()
    world.write(STATE, 'a file where the folder belongs')
    const stderr = expect.stringContaining('cannot be written')

    expect(await tiergear(world, ['launch', HARD, '--worktree', '.'])).toMatchObject({ code: 0, stderr })
    expect(await tiergear(world, ['launch', HARD, '--worktree', '.', '--max-tier', 'deep'])).toEqual({
      code: 1,
      stdout: '',
      stderr,
    })
  })
})

describe('floors', () => {
  const options = { judge: 'embedded' }

  test('a floor holds in a real session, through a link too', async () => {
    const world = await testWorld({ options })
    symlinkSync(world.project, `${world.root}/link`)
    const command = await commandFor(world, HARD, '--worktree', '../link')
    await play({ ...world, project: `${world.root}/link` }, [EASY, EASY, EASY, EASY], flagsOf(command))

    expect(world.routes()).toEqual(Array(4).fill('opus/high'))
  })

  test('a ceiling holds in a real session, which rises as far as it', async () => {
    const world = await testWorld({ options })
    const command = await commandFor(world, EASY, '--worktree', '.', '--min-tier', 'quick', '--max-tier', 'standard')
    await play(world, [EASY, HARD, HARD], flagsOf(command))

    expect(world.routes()).toEqual(['sonnet/low', 'sonnet/medium', 'sonnet/medium'])
  })

  test('a session launched on Haiku reaches Opus when the work turns hard', async () => {
    const world = await testWorld({ options })
    await play(world, [EASY, HARD], flagsOf(await commandFor(world, EASY, '--worktree', '.')))

    expect(world.routes()).toEqual(['haiku/low', 'opus/high'])
  })

  test('a session in another folder is not bound', async () => {
    const world = await testWorld({ options })
    await commandFor(world, HARD, '--worktree', world.home)
    await play(world, [EASY])

    expect(world.routes()).toEqual(['haiku/low'])
  })

  test('a floor is named by the FNV-1a hash of its folder, and expired ones are cleared away', async () => {
    const world = await testWorld()
    const floor = { worktree: '/elsewhere', tier: 'deep' }
    world.write(`${STATE}/floors/expired.json`, { ...floor, createdAt: Date.now() - 25 * 3_600_000 })
    world.write(`${STATE}/floors/live.json`, { ...floor, createdAt: Date.now() - 23 * 3_600_000 })
    await commandFor(world, HARD, '--worktree', '/')

    expect(floorFiles(world).map(file => basename(file))).toEqual(['af63a24c860189fe.json', 'live.json'])
  })
})
