import fc from 'fast-check'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { claudeSettings } from '../../bin/claude-settings'
import { FAMILIES } from '../../src/core/models'
import { PROFILES } from '../../src/core/tables'
import { settingsChecks } from '../../src/doctor/settings'
import { effortCapOn, isAllowed, pinnedFor } from '../../src/host/limits'
import { hostLimitsOf, isEffortUnexplained, standingEffortsIn } from '../../src/host/settings'
import { capOn, type Scopes, sentBy, someOf, worldUnder } from '../host/scopes'
import { useCli } from '../rig/cli'
import { HAS_GIT } from '../rig/git'
import { play, run } from '../rig/headless'
import type { World } from '../rig/world'

const tiergear = useCli()

afterEach(() => void vi.unstubAllEnvs())

/** Holds `explain` to the plugin's request, and `launch` to the request of the command that it prints. */
async function expectAllToSend(world: World, tier: string, model: string, effort: string): Promise<void> {
  const explained = JSON.parse(
    (await tiergear(world, ['explain', '--json', '--savings', 'careful', `[${tier}] hi`])).stdout,
  )
  const [, ...flags] = (await tiergear(world, ['launch', `[${tier}] hi`])).stdout.trim().split(' ')
  await play(world, [`[${tier}] hi`])
  await play(world, ['hi'], flags)

  expect(sentBy(world)).toEqual([`${model}/${effort}`, `${model}/${effort}`])
  expect(explained.effort).toBe(effort)
  expect(model).toContain(explained.model)
  expect(flags).toEqual(['--model', explained.model, '--effort', effort])
}

test.each<[Scopes, string, string, string]>([
  [{ user: capOn('claude-opus-5-6', 'medium') }, 'deep', 'claude-opus-5-6', 'medium'],
  [{ user: { maxEffortLevel: 'low' }, local: { maxEffortLevel: 'high' } }, 'deep', 'claude-opus-5-6', 'low'],
  [{ user: { maxEffortLevel: 'low', ...capOn('opus', 'max') } }, 'deep', 'claude-opus-5-6', 'high'],
  [{ user: { maxEffortLevel: 'LOW' } }, 'deep', 'claude-opus-5-6', 'high'],
  [{ user: { maxEffortLevel: 'low', availableModels: 'sonnet' } }, 'deep', 'claude-opus-5-6', 'high'],
  [{ user: { deniedModels: ['sonnet'] } }, 'quick', 'claude-sonnet-5-6', 'low'],
  [{ user: { availableModels: ['opus', 'claude-sonnet-4-6'] } }, 'quick', 'claude-sonnet-4-6', 'low'],
  [
    { user: { model: 'opus', availableModels: ['claude-opus-5-5'], ...capOn('claude-opus-5-5', 'low') } },
    'deep',
    'claude-opus-5-5',
    'low',
  ],
  [
    { user: { availableModels: ['opus'] }, project: { availableModels: ['haiku'] } },
    'trivial',
    'claude-haiku-5-5',
    'low',
  ],
  [
    { user: { alwaysThinkingEnabled: false }, env: { MAX_THINKING_TOKENS: '9000' } },
    'max',
    'claude-fable-5-2',
    'xhigh',
  ],
])('under %j, explain, launch and a session agree on %s work', async (scopes, tier, model, effort) => {
  await expectAllToSend(await worldUnder(scopes, { host: 'pinned' }), tier, model, effort)
})

test.skipIf(!HAS_GIT).each(['project/src', 'worktree'])("a checkout's local settings hold in %s", async folder => {
  const world = await worldUnder({ local: { maxEffortLevel: 'low' } }, { host: 'pinned' })
  const git = (...args: string[]) => run(world, 'git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args])
  await git('init')
  await git('commit', '--allow-empty', '-m', 'Start')
  await git('worktree', 'add', '../worktree')
  world.write('project/src/a.ts', '')

  await expectAllToSend({ ...world, project: `${world.root}/${folder}` }, 'deep', 'claude-opus-5-6', 'low')
})

// Claude Code has no documented way to read these files from another folder, so they are held to its manual alone.
describe('managed files', () => {
  async function limitsUnder(scopes: Scopes, files: Record<string, object | string>) {
    const world = await worldUnder(scopes, { isBare: true })
    for (const [name, content] of Object.entries(files)) world.write(`managed/${name}`, content)
    vi.stubEnv('CLAUDE_CONFIG_DIR', `${world.home}/.claude`)

    return hostLimitsOf({ ...claudeSettings(world.project, `${world.root}/managed`), env: {} }, false)
  }

  test("join their lists, which replace the user's and the project's", async () => {
    const limits = await limitsUnder(
      { user: { availableModels: ['haiku'] }, project: { availableModels: ['fable'] } },
      {
        'managed-settings.json': { availableModels: ['opus'] },
        'managed-settings.d/models.json': { availableModels: ['sonnet'], deniedModels: ['claude-opus-5-6'] },
      },
    )

    expect(FAMILIES.filter(alias => isAllowed(limits, alias))).toEqual(['sonnet'])
    expect(pinnedFor(limits, 'opus')).toBe('claude-opus-5-5')
  })

  test("are one scope, read in alphabetical order without hidden files, whose cap cannot raise the user's", async () => {
    const limits = await limitsUnder(
      { user: capOn('haiku', 'low') },
      {
        'managed-settings.json': { maxEffortLevel: 'low' },
        'managed-settings.d/20-last.json': { maxEffortLevel: 'high' },
        'managed-settings.d/10-first.json': { maxEffortLevel: 'medium', ...capOn('fable', 'max') },
        'managed-settings.d/.hidden.json': capOn('opus', 'low'),
        'managed-settings.d/30-off.json.bak': { maxEffortLevel: 'low' },
      },
    )

    expect(FAMILIES.map(alias => effortCapOn(limits, alias))).toEqual(['low', 'high', 'high', 'max'])
  })

  test('count where the drop-in folder cannot be read', async () => {
    const files = { 'managed-settings.json': { maxEffortLevel: 'low' }, 'managed-settings.d': 'a file' }
    expect(effortCapOn(await limitsUnder({}, files), 'opus')).toBe('low')
  })
})

test('on a cloud provider, only an id that the list spells out stands in for an alias', () => {
  const id = 'us.anthropic.claude-sonnet-4-6'
  const limitsOf = merged => hostLimitsOf({ merged, scopes: [merged], env: { CLAUDE_CODE_USE_BEDROCK: '1' } }, false)

  expect(pinnedFor(limitsOf({ availableModels: [id] }), 'sonnet')).toBe(id)
  expect(pinnedFor(limitsOf({ deniedModels: ['claude-sonnet-5-6'] }), 'sonnet')).toBeUndefined()
  expect(effortCapOn(limitsOf(capOn('sonnet', 'low')), id)).toBe('low')
})

test('settings of any shape are read without an error, and pin only what they allow', () => {
  const name = fc.oneof(fc.string(), fc.constantFrom('opus', 'claude-opus-5', 'claude-sonnet-4-6', '__proto__'))
  const any = fc.oneof(
    fc.jsonValue(),
    fc.array(name),
    fc.dictionary(name, fc.oneof(name, fc.jsonValue(), fc.constant({ effortLevel: 'low', maxEffortLevel: 'low' }))),
  )
  const keys = ['availableModels', 'deniedModels', 'modelSettings', 'modelOverrides', 'modelPicker', 'maxEffortLevel']

  fc.assert(
    fc.property(someOf(Object.fromEntries(keys.map(key => [key, any]))), merged => {
      const host = { merged, scopes: [merged], env: {} }
      const limits = hostLimitsOf(host, false)
      const facts = { limits, standingEfforts: standingEffortsIn(host) }
      const pinned = FAMILIES.flatMap(alias => pinnedFor(limits, alias) ?? [])

      expect(pinned.filter(id => !isAllowed(limits, id))).toEqual([])
      expect(isEffortUnexplained(facts, { model: 'claude-opus-5-6', effort: 'max' })).toBe(true)
      expect(settingsChecks(host, PROFILES.default.claude, {})).not.toEqual([])
    }),
  )
})
