import { existsSync, readdirSync } from 'node:fs'
import { delimiter, dirname } from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { typeableBrief } from '../../bin/orca/brief'
import { type Orca, orcaProgram } from '../../bin/orca/client'
import { waitUntilReady } from '../../bin/orca/terminal'
import { UsageError } from '../../bin/usage-error'
import { type OrcaScenario, startOrca } from '../doubles/orca'
import { useCli } from '../rig/cli'
import { play } from '../rig/headless'
import { testWorld } from '../rig/test-world'
import { EASY, floors, HARD, STATE, TABLES, UNREADABLE, useJudge } from './fixtures'

vi.mock('../../bin/output')

const tiergear = useCli()

const AWKWARD = `--help me: "$(touch hacked)" \`touch hacked\`; a=b\n\t${HARD} 설계 🙂`

async function setUp(scenario: OrcaScenario = {}) {
  const world = await testWorld({ options: { judge: 'embedded' } })
  const floorsAtPrompt: unknown[] = []
  const orca = await startOrca(world, { ...scenario, onPrompt: () => floorsAtPrompt.push(...floors(world)) })
  async function spawn(brief: string, ...flags: string[]) {
    const ran = await tiergear(world, ['orca-spawn', '--name', 'fix login', ...flags, '--', brief])

    return { ...ran, json: ran.stdout && JSON.parse(ran.stdout) }
  }
  const callsTo = (command: string) => orca.calls.filter(call => call.command.endsWith(command)).map(call => call.flags)

  return { world, orca, spawn, callsTo, floorsAtPrompt }
}

describe('outside a Run', () => {
  test.each<OrcaScenario>([
    {},
    { shape: 'concise' },
    { shape: 'none' },
    { caller: 'outside' },
    { send: 'older host' },
    { send: 'older CLI' },
  ])('with %j it writes the floor, starts the agent and types the brief once', async scenario => {
    const { world, orca, spawn, callsTo, floorsAtPrompt } = await setUp(scenario)
    const { code, json, stderr } = await spawn(HARD, '--max-tier', 'standard')

    expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
    expect(json).toMatchObject({ tier: 'standard', judgedTier: 'deep', model: 'sonnet', effort: 'medium' })
    expect(json).toMatchObject({ terminal: 'term_1', dispatch: null, brief: 'sent', hasFloor: true, error: null })
    expect(callsTo('terminal create')).toMatchObject([{ command: 'claude --model sonnet --effort medium' }])
    expect(orca.prompts).toEqual([HARD])
    expect(floorsAtPrompt).toMatchObject([
      { worktree: `${world.root}/disk/fix-login`, tier: 'standard', ceiling: 'standard' },
    ])
  })

  test('the floor binds a real session in the new worktree', async () => {
    const { world, spawn } = await setUp()
    const { json } = await spawn(HARD)
    await play({ ...world, project: json.worktree.path }, [EASY])

    expect(world.routes()).toEqual(['opus/high'])
  })

  test('it passes on the repository and the base, and quotes the model', async () => {
    const { world, spawn, callsTo } = await setUp()
    world.write(TABLES, { claude: { models: { deep: 'opus[1m]' } } })

    expect(await spawn(HARD, '--repo', './', '--base-branch', 'origin/next')).toMatchObject({ code: 0 })
    expect(callsTo('worktree create')).toEqual([
      { name: 'fix login', repo: `path:${world.project}`, 'base-branch': 'origin/next', json: true },
    ])
    expect(callsTo('terminal create')).toMatchObject([{ command: 'claude --model "opus[1m]" --effort high' }])
  })

  test.each<[OrcaScenario['waits']]>([[['trust', 'trust', 'ready']], [['ready', 'codex-trust', 'ready']]])(
    'through %j it waits for the user and never answers the dialog',
    async waits => {
      const { orca, spawn, callsTo } = await setUp({ waits })
      const { code, stderr } = await spawn(HARD)

      expect(code).toBe(0)
      expect(stderr).toMatch(/^.*whether to trust the folder.*120 seconds\n$/)
      expect(callsTo('terminal wait')).toHaveLength(4)
      expect(orca).toMatchObject({ prompts: [HARD], hasAnsweredDialog: false })
    },
  )

  test('a dialog that stays up is polled with pauses for 120 seconds', async () => {
    vi.useFakeTimers()
    onTestFinished(() => {
      vi.useRealTimers()
    })
    const wait = { satisfied: false, status: 'running', blockedReason: 'agent-trust-workspace' }
    const orca = vi.fn(async () => ({ wait }))
    const startedAt = Date.now()
    const waiting = waitUntilReady(orca as Orca, 'term_1').catch(error => error.message)
    await vi.runAllTimersAsync()

    expect(await waiting).toBe('the agent was not ready within 120 seconds (agent-trust-workspace)')
    expect([Date.now() - startedAt, orca.mock.calls.length]).toEqual([120_000, 240])
  })

  test.each<[OrcaScenario, string, number]>([
    [{ waits: ['trust', 'timeout'] }, 'timeout', 0],
    [{ waits: ['exited'] }, 'exited before it was ready', 0],
    [{ waits: ['stale'] }, 'terminal_handle_stale', 0],
    [{ send: 'refused' }, 'no-agent', 1],
    [{ send: 'blocked' }, 'agent_prompt_blocked', 1],
  ])('with %j it exits with 1 and names what it left', async (scenario, cause, sends) => {
    const { orca, spawn, callsTo } = await setUp(scenario)
    const { code, json, stderr } = await spawn(HARD)

    expect(code).toBe(1)
    expect(json).toMatchObject({ brief: 'not sent', error: expect.stringContaining(cause) })
    expect(stderr).toMatch(/the brief was not sent. Left behind: worktree .*fix-login, terminal term_1\n$/)
    expect(callsTo('terminal send')).toHaveLength(sends)
    expect(orca.prompts).toEqual([])
  })

  test.each<[OrcaScenario['send'], number, string]>([
    ['silent', 0, 'saw no turn start'],
    ['host changed', 1, 'may have reached the agent'],
    ['crash', 1, 'may have reached the agent'],
  ])('a %s send is reported and never repeated', async (send, code, message) => {
    const { orca, spawn } = await setUp({ send })

    expect(await spawn(HARD)).toMatchObject({ code, stderr: expect.stringContaining(message) })
    expect(orca.prompts).toEqual([HARD])
  })
})

describe.each(['classic', 'concise'] as const)('inside a Run, with %s replies', shape => {
  const dispatch = { runId: 'run_1', taskId: 'task_1', dispatchId: 'ctx_1', handle: 'term_2' }

  test('it writes the floor and then starts a worker', async () => {
    const { orca, spawn, callsTo, floorsAtPrompt } = await setUp({ shape, caller: 'coordinator' })

    expect(await spawn(HARD)).toMatchObject({ code: 0, stderr: '', json: { tier: 'deep', dispatch, brief: 'sent' } })
    expect(callsTo('worker-start')).toMatchObject([{ agent: 'claude', model: 'opus', effort: 'high' }])
    expect(callsTo('terminal create')).toEqual([])
    expect(orca.prompts).toEqual([HARD])
    expect(floorsAtPrompt).toMatchObject([{ tier: 'deep' }])
  })

  test('an effort that Orca refuses is dropped for one more try', async () => {
    const { orca, spawn, callsTo } = await setUp({ shape, caller: 'coordinator' })

    expect(await spawn(EASY)).toMatchObject({ code: 0, json: { model: 'haiku', effort: null, dispatch } })
    expect(callsTo('worker-start').map(flags => flags.effort)).toEqual(['low', undefined])
    expect(orca.prompts).toEqual([EASY])
  })

  test.each([
    ['gpt-6.2-sol', ['max', 'xhigh']],
    ['gpt-5.6-luna', ['max', 'xhigh', 'high']],
    ['gpt-5.6-terra', ['max']],
  ])('max on %s steps down to the highest effort that Orca takes', async (model, tries) => {
    const { world, orca, spawn, callsTo } = await setUp({ shape, caller: 'coordinator' })
    world.write(TABLES, { codex: { models: { max: model }, effort: { [model]: { max: 'max' } } } })
    const { code, json, stderr } = await spawn(HARD, '--agent', 'codex', '--min-tier', 'max')

    expect({ code, json }).toMatchObject({ code: 0, json: { model, effort: tries.at(-1) } })
    expect(callsTo('worker-start').map(flags => flags.effort)).toEqual(tries)
    expect(stderr.includes(`so the worker gets ${tries.at(-1)}`)).toBe(tries.length > 1)
    expect(orca.prompts).toEqual([HARD])
  })

  test("a worker whose start was not observed is alive, and Orca's words are passed on", async () => {
    const warning = 'Setup is still running.'
    const next = shape === 'concise' ? 'Wait for its report.' : null
    const { orca, spawn } = await setUp({ shape, caller: 'coordinator', worker: 'unobserved', warning })
    const { code, json, stderr } = await spawn(HARD)

    expect(code).toBe(0)
    expect(json).toMatchObject({ brief: 'sent', dispatch, warning, next, error: null, leftBehind: [] })
    for (const words of ['do not send it again', warning, next ?? warning]) expect(stderr).toContain(words)
    expect(orca.prompts).toEqual([HARD])
  })

  test.each([
    ['failed', 'not sent', 'Release it first.'],
    ['outcome_unknown', 'unknown', 'look before you send it again'],
  ] as const)('a worker whose state is %s exits with 1 and is not retried', async (worker, brief, message) => {
    const { spawn, callsTo } = await setUp({ shape, caller: 'coordinator', worker })
    const { code, json, stderr } = await spawn(HARD)

    expect({ code, json }).toMatchObject({ code: 1, json: { brief, dispatch } })
    expect(stderr).toContain(message)
    expect(stderr).toMatch(/Left behind: worktree .*, task task_1, dispatch ctx_1, terminal term_2\n$/)
    expect(callsTo('worker-start')).toHaveLength(1)
  })
})

describe('the brief', () => {
  test.each(['terminal', 'coordinator'] as const)('from a %s arrives as written, past no shell', async caller => {
    const { world, orca, spawn } = await setUp({ caller })

    expect(await spawn(AWKWARD.replace('\n', '\r\n'))).toMatchObject({ code: 0 })
    expect(orca.prompts).toEqual([AWKWARD])
    expect(readdirSync(world.project)).toEqual([])
  })

  test.each([
    ['terminal', 'codex'],
    ['terminal', 'claude'],
    ['coordinator', 'codex'],
    ['coordinator', 'claude'],
  ] as const)('from a %s to %s has its marker obeyed and not typed', async (caller, agent) => {
    const { orca, spawn } = await setUp({ caller })

    expect(await spawn(`\n[Deep] [quick]\r\n${EASY}`, '--agent', agent)).toMatchObject({ json: { tier: 'deep' } })
    expect(orca.prompts).toEqual([EASY])
  })

  test.each([
    ['a command behind a marker', '[deep] !rm -r build', 'starts with !'],
    ['a marker alone', '[deep] ', 'only the marker [deep]'],
    ['a shell command', '!rm -r build', 'starts with !'],
    ['a slash command', '\n /clear', 'starts with /'],
    ['an escape', 'press \x1b[A', 'U+001B'],
    ['a whole file', 'word '.repeat(21_000), 'over 100000 bytes'],
  ])('is refused as %s before the judge or Orca is asked', async (_, brief, message) => {
    const { world, orca, spawn } = await setUp()
    const judge = await useJudge(world)

    expect(await spawn(brief)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
    expect([judge.requests, orca.calls]).toEqual([[], []])
  })

  test('is either refused or holds no key press and no command', () => {
    const unit = fc.constantFrom(...'a!/ \t\n\r\x1b\x03\x7f\x9b\uFEFF')
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 5 }), given => {
        let brief: string
        try {
          brief = typeableBrief(given)
        } catch (error) {
          return error instanceof UsageError
        }

        return /^(?:a[a!/ \t\n\uFEFF]*)?$/.test(brief)
      }),
    )
  })
})

test('an undecided judge gives a null judgedTier and no floor, as does Codex', async () => {
  const [claude, codex] = [await setUp(), await setUp()]

  expect((await claude.spawn(UNREADABLE)).json).toMatchObject({ tier: 'standard', judgedTier: null, hasFloor: false })
  expect((await codex.spawn(HARD, '--agent', 'codex')).json).toMatchObject({ model: 'gpt-6.2-sol', hasFloor: false })
  expect([floors(claude.world), floors(codex.world)]).toEqual([[], []])
})

test('a bad range creates nothing, and one that cannot be stored starts no agent', async () => {
  const { world, orca, spawn, callsTo } = await setUp()
  expect(await spawn(HARD, '--min-tier', 'max', '--max-tier', 'deep')).toMatchObject({ code: 2 })
  expect(orca.calls).toEqual([])

  world.write(STATE, 'a file where the folder belongs')
  expect(await spawn(HARD, '--max-tier', 'deep')).toMatchObject({ code: 1, json: { brief: 'not sent' } })
  expect(callsTo('terminal create')).toEqual([])
})

test("Orca's own error is passed on, and an unreachable Orca is not taken for the absence of a Run", async () => {
  const { world, spawn } = await setUp({ errors: { 'orchestration run-current': 'runtime_unavailable' } })

  expect(await spawn(HARD)).toMatchObject({ code: 1, stderr: expect.stringMatching(/^.*runtime_unavailable.*\n$/) })
  expect(existsSync(`${world.root}/disk`)).toBe(false)
})

test('a missing Orca is one line that names the fix', async () => {
  const { world, spawn } = await setUp()
  world.env.ORCA_CLI_COMMAND = `${world.root}/missing`

  expect(await spawn(HARD)).toMatchObject({ code: 1, stderr: expect.stringMatching(/^.*ENOENT.*ORCA_CLI_COMMAND\n$/) })
})

test.runIf(process.platform === 'linux')('on Linux it finds orca-ide on the PATH', async () => {
  const { world, orca, spawn } = await setUp()
  Object.assign(world.env, { ORCA_CLI_COMMAND: ' ', PATH: dirname(orca.program) + delimiter + world.env.PATH })

  expect(await spawn(HARD)).toMatchObject({ code: 0 })
  expect(orca.prompts).toEqual([HARD])
})

test('elsewhere the program is orca, and in a checkout of Orca it is orca-dev', () => {
  expect(orcaProgram({}, 'darwin')).toBe('orca')
  expect(orcaProgram({ ORCA_DEV_REPO_ROOT: '/src' }, 'linux')).toBe('orca-dev')
  expect(orcaProgram({ ORCA_DEV_REPO_ROOT: '/src', ORCA_CLI_COMMAND: ' mine ' }, 'linux')).toBe('mine')
})
