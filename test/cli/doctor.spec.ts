import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { PROFILES } from '../../src/core/tables'
import { failure, reportLines } from '../../src/doctor/report'
import { settingsChecks } from '../../src/doctor/settings'
import { startJudge } from '../doubles/systemone'
import { useCli } from '../rig/cli'
import { play, print, run } from '../rig/headless'
import { putProgramsOnPath } from '../rig/programs'
import { testWorld } from '../rig/test-world'
import { API_KEY, REPO, type World, type WorldOptions } from '../rig/world'
import { EASY, STATE, TABLES } from './fixtures'

const tiergear = useCli()

const JUDGE_KEY = 'made-up-judge-key-0123456789'

async function claudePlugin(world: World, ...args: string[]): Promise<void> {
  expect(await run(world, world.claude, ['plugin', ...args])).toMatchObject({ code: 0 })
}

async function installedWorld(options?: WorldOptions): Promise<World> {
  const world = await testWorld({ isBare: true, ...options })
  putProgramsOnPath(world)
  cpSync(`${REPO}/.claude-plugin/marketplace.json`, `${world.plugin}/.claude-plugin/marketplace.json`)
  await claudePlugin(world, 'marketplace', 'add', world.plugin)
  await claudePlugin(world, 'install', 'tiergear@tiergear')

  return world
}

function writePlugin(world: World, name: string, event: string): string {
  const hook =
    event === 'turn.step' ? 'async function* ($, e, next) { return yield* next(e) }' : '($, e, next) => next(e)'
  world.write(`others/${name}/.claude-plugin/plugin.json`, { name, version: '1.0.0' })
  world.write(`others/${name}/hooks/hooks.json`, { modules: ['./register.ts'] })
  world.write(`others/${name}/hooks/register.ts`, `export const register = on => { on('${event}', ${hook}) }`)

  return `${world.root}/others/${name}`
}

const checksOn = (settings = {}, env = {}, ceilings = {}) =>
  settingsChecks({ merged: settings, scopes: [settings], env }, PROFILES.default.claude, ceilings)

const settingsLines = (report: string) =>
  [...report.matchAll(/^(.) Settings +(.*)$/gm)].map(([, sign, text]) => `${sign} ${text}`)

describe('tiergear doctor', () => {
  test('passes a sound install, and leaves no file behind', async () => {
    const world = await installedWorld()
    const { code, stdout } = await tiergear(world, ['doctor'])

    expect(stdout).toMatch(/✓ Claude Code +2\.1\.\d+\n✓ Plugin +tiergear@tiergear \S+ is enabled\n/)
    expect(stdout).toContain('embedded (auto: the built-in judge, which needs no set-up)')
    expect(stdout).toMatch(/✓ Settings +nothing caps or cancels routing/)
    expect(stdout).toContain('No problems found.')
    expect(code).toBe(0)
    expect(readdirSync(`${world.root}/${STATE}`, { recursive: true }).filter(name => name.includes('.'))).toEqual([])
  })

  test('tells a disabled plugin from a missing one, an old host and no host', async () => {
    const world = await installedWorld()
    await claudePlugin(world, 'disable', 'tiergear@tiergear')
    expect((await tiergear(world, ['doctor'])).stdout).toMatch(/is disabled\n +Fix: .*plugin enable tiergear@tiergear/)

    const old = await testWorld({ host: 'tooOld' })
    putProgramsOnPath(old)
    expect((await tiergear(old, ['doctor'])).stdout).toMatch(/2\.1\.289 is older.*\n.*update`\n✗ Plugin +not installed/)

    world.env.PATH = world.project
    expect(await tiergear(world, ['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('on the PATH') })
  })

  test('names each fault with its fix, and shows no key and no home folder', async () => {
    const world = await installedWorld()
    const judge = await startJudge({ key: 'another' })
    Object.assign(world.env, { TIERGEAR_JUDGE_URL: judge.url, TIERGEAR_JUDGE_API_KEY: JUDGE_KEY })
    world.write(TABLES, { claude: { effort: { opus: { deep: 'huge' } } } })
    world.write(`${STATE}/status`, 'a file where the folder belongs')
    world.write('project/.claude/settings.json', { maxEffortLevel: 'medium' })
    const { code, stdout, stderr } = await tiergear(world, ['doctor'])

    expect(stdout).toContain('jev (auto: a judge address is set)')
    expect(stdout).toMatch(/✗ Judge answers +jev refused the API key.*\n +Fix: /)
    expect(stdout).toMatch(
      /✗ Tables +~\/.config\/tiergear\/tables.json is ignored: claude.effort.opus.deep .*\n +Fix: /,
    )
    expect(stdout).toMatch(/✗ State folder +~\/.local\/state\/tiergear\/status cannot be written.*\n +Fix: /)
    expect(stdout).toMatch(/! Settings +maxEffortLevel .* medium\n +Fix: /)
    expect(stdout).toContain('3 failures and 1 warning found.')
    expect(code).toBe(1)
    for (const secret of [JUDGE_KEY, API_KEY, world.home]) expect(stdout + stderr).not.toContain(secret)
  })

  test('warns of a plugin that hooks requests, and of no other', async () => {
    const world = await installedWorld()
    writePlugin(world, 'shifter', 'turn.step')
    writePlugin(world, 'greeter', 'session.start')
    const plugins = ['shifter', 'greeter'].map(name => ({ name, source: `./${name}` }))
    world.write('others/.claude-plugin/marketplace.json', { name: 'others', owner: { name: 'Tests' }, plugins })
    await claudePlugin(world, 'marketplace', 'add', `${world.root}/others`)
    for (const { name } of plugins) await claudePlugin(world, 'install', `${name}@others`)

    expect(await tiergear(world, ['doctor'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/! Other routers +shifter may also change/),
    })
  })
})

describe('/tiergear doctor', () => {
  test('passes a sound session, and sends no request', async () => {
    const world = await testWorld()
    const { stdout } = await print(world, '/tiergear doctor')

    expect(stdout).toMatch(/✓ Routing +on; the session's own model is opus/)
    expect(stdout).toContain('No problems found.')
    expect(world.api.requests).toEqual([])
  })

  test("reports the plugin's own judge and options, a setting and another router", async () => {
    const judge = await startJudge({ key: 'another' })
    const options = { judge: 'jev', judgeBaseUrl: judge.url, judgeApiKey: JUDGE_KEY, shadow: true }
    const world = await testWorld({ options, settings: { availableModels: ['opus', 'sonnet'] } })
    world.write(TABLES, '{')
    const { stdout } = await print(world, '/tiergear doctor', [
      '--plugin-dir',
      writePlugin(world, 'effort-router', 'turn.step'),
    ])

    expect(stdout).toMatch(/✗ Judge answers +jev .*API key/)
    expect(stdout).toMatch(/✗ Tables .*not valid JSON/)
    expect(stdout).toMatch(/! Other routers +effort-router/)
    expect(stdout).toMatch(/! Settings +availableModels leaves out haiku, fable/)
    expect(stdout).toMatch(/! Routing +shadow mode/)
    for (const secret of [JUDGE_KEY, world.home]) expect(stdout).not.toContain(secret)
  })
})

describe('both doctors', () => {
  const reportsIn = async (world: World) => [
    settingsLines((await tiergear(world, ['doctor'])).stdout),
    settingsLines((await print(world, '/tiergear doctor')).stdout),
  ]
  const changeUserSettings = (world: World, more: object) => {
    const file = `${world.home}/.claude/settings.json`
    world.write(file, { ...JSON.parse(readFileSync(file, 'utf8')), ...more })
  }
  const optionsOf = (options: object) => ({ pluginConfigs: { 'tiergear@tiergear': { options } } })

  test("name tiergear's own ceilings", async () => {
    const world = await installedWorld()
    changeUserSettings(world, optionsOf({ maxTier: 'standard', nearLimitTier: 'quick' }))
    world.write('project/.claude/settings.json', optionsOf({ maxTier: 'trivial' }))
    world.write('project/.claude/tiergear.json', { ceiling: 'deep' })
    await tiergear(world, ['launch', '[quick] hi', '--worktree', '.', '--max-tier', 'quick'])
    const lines = [
      '! the maxTier option caps routing at standard',
      '! the ceiling in .claude/tiergear.json caps routing at deep',
      "! a launch's --max-tier caps routing at quick",
      '✓ the nearLimitTier option caps routing at quick while a usage window is nearly spent',
    ]

    expect(await reportsIn(world)).toEqual([lines, lines])
  })

  test("name each model's cap and a pinned version, across scopes", async () => {
    const world = await installedWorld({ host: 'pinned', env: { CLAUDE_CODE_EFFORT_LEVEL: 'low' } })
    changeUserSettings(world, {
      availableModels: ['opus', 'claude-sonnet-4-6'],
      deniedModels: ['opus'],
      modelSettings: { 'claude-sonnet-4-6': { maxEffortLevel: 'low' } },
    })
    world.write('project/.claude/settings.json', {
      availableModels: ['haiku'],
      maxEffortLevel: 'high',
      modelSettings: { fable: { maxEffortLevel: 'max' } },
    })
    const lines = [
      '! maxEffortLevel caps the effort of haiku, opus at high',
      '! maxEffortLevel caps the effort of sonnet at low',
      '! availableModels leaves out fable, so another model stands in',
      '! availableModels leaves out the usual sonnet, so claude-sonnet-4-6 is used',
      '! CLAUDE_CODE_EFFORT_LEVEL fixes the effort, so only the model is routed',
    ]

    expect(await reportsIn(world)).toEqual([lines, lines])
  })
})

test('/tiergear doctor names the models that an administrator denies', async () => {
  const world = await testWorld()
  const policy = JSON.stringify({ deniedModels: ['haiku', 'claude-sonnet-5'] })

  expect(settingsLines((await print(world, '/tiergear doctor', ['--managed-settings', policy])).stdout)).toEqual([
    '! deniedModels blocks haiku, so another model stands in',
    '! deniedModels blocks the usual sonnet, so claude-sonnet-4-6 is used',
  ])
})

test('a cap at the top caps nothing', () => {
  expect(checksOn({ maxEffortLevel: 'max' }, {}, { maxTier: 'max', project: 'max' })).toMatchObject([
    { level: 'ok', detail: 'nothing caps or cancels routing' },
  ])
})

test.each<WorldOptions>([
  { settings: { disableAllHooks: true } },
  { env: { CLAUDE_CODE_SIMPLE: '1' } },
  { env: { CLAUDE_CODE_SAFE_MODE: '1' } },
  { env: { CLAUDE_CODE_EXTRA_BODY: '{"model":"claude-opus-5-6"}' } },
])('%j is called a failure, and does cancel routing', async given => {
  const world = await testWorld(given)
  await play(world, [EASY])

  expect(checksOn(given.settings, given.env)).toMatchObject([{ level: 'fail' }])
  expect(world.api.requests.map(({ model }) => model)).toEqual([expect.stringContaining('opus')])
})

test('a report hides private addresses, account numbers and control characters', () => {
  const detail = 'https://judge.corp.example http://localhost:8009 arn:aws:bedrock:us-east-1:123456789012:x \x1b[2J'

  expect(reportLines([failure('A', detail, 'see /home/me/x')], '/home/me').slice(0, 2)).toEqual([
    '✗ A  your own address http://localhost:8009 an ARN  [2J',
    '     Fix: see ~/x',
  ])
})
