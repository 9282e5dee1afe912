import { chmodSync, mkdirSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import type { World } from '../rig/world'

type Flags = Record<string, string | true>
type Output = { stdout: string; stderr?: string; code: number }
type Wait = 'ready' | 'trust' | 'codex-trust' | 'timeout' | 'exited' | 'stale'

export type OrcaScenario = {
  /** How orchestration commands answer. `none`: a build from before they existed. */
  shape?: 'classic' | 'concise' | 'none'
  caller?: 'coordinator' | 'terminal' | 'outside'
  worker?: 'ready' | 'unobserved' | 'failed' | 'outcome_unknown'
  /** Comes with the worker's start. */
  warning?: string
  /** What each wait finds. The last one repeats. */
  waits?: Wait[]
  send?: 'started' | 'silent' | 'refused' | 'blocked' | 'older host' | 'older CLI' | 'host changed' | 'crash'
  /** Commands that fail, with their error codes. */
  errors?: Record<string, string>
  /** Runs at the moment that an agent is given its first prompt. */
  onPrompt?: () => void
}

export type OrcaDouble = {
  program: string
  calls: { command: string; flags: Flags }[]
  /** What reached an agent, less the preamble that a worker gets first. */
  prompts: string[]
  /** Enter was pressed while a dialog was up. */
  hasAnsweredDialog: boolean
}

const SWITCHES = ['json', 'enter', 'interrupt', 'focus', 'full', 'no-parent']
const FLAGS: Record<string, string[]> = {
  'worktree create': ['name', 'repo', 'base-branch', 'setup', 'no-parent'],
  'terminal create': ['worktree', 'command', 'title', 'focus'],
  'terminal wait': ['terminal', 'for', 'timeout-ms'],
  'terminal send': ['terminal', 'text', 'enter', 'wait-submit'],
  'orchestration run-current': ['from'],
  'orchestration task-create': ['spec', 'task-title', 'run'],
  'orchestration worker-start': ['task', 'worktree', 'agent', 'model', 'effort', 'timeout-ms', 'run'],
}

/** As Orca reads them: a separate value that starts with `--` is taken for the next flag. */
function parse(args: string[]): { command: string; flags: Flags } {
  const words: string[] = []
  const flags: Flags = {}
  for (let at = 0; at < args.length; at++) {
    const [, name, joined] = /^--([^=]*)(?:=(.*))?$/s.exec(args[at] ?? '') ?? []
    const hasValue = name && !SWITCHES.includes(name) && args[at + 1]?.startsWith('--') === false
    if (name === undefined) words.push(args[at] ?? '')
    else flags[name] = joined ?? (hasValue ? (args[++at] ?? '') : true)
  }

  return { command: words.join(' '), flags }
}

const printed = (body: object, code: number): Output => ({ stdout: JSON.stringify(body, null, 2), code })
const answer = (result: object, code = 0) => printed({ id: 'r', ok: true, result, _meta: { runtimeId: 'rt' } }, code)
const refusal = (code: string, message: string) => printed({ id: 'local', ok: false, error: { code, message } }, 1)
const concise = (result: object, ok = true): Output => ({ stdout: JSON.stringify({ ok, result }), code: ok ? 0 : 1 })

function waitOutput(found: Wait): Output {
  if (found === 'timeout') return refusal('timeout', 'Timed out waiting for tui-idle')
  if (found === 'stale') return refusal('terminal_handle_stale', 'The terminal is gone')
  const blockedReason = { trust: 'agent-trust-workspace', 'codex-trust': 'codex-trust-workspace' }[found as string]
  const wait = { satisfied: !blockedReason, status: found === 'exited' ? 'exited' : 'running', blockedReason }

  return answer({ wait: { handle: 'term_1', condition: 'tui-idle', exitCode: null, ...wait } }, blockedReason ? 1 : 0)
}

/** A concise reply leaves out the stage, and all that would invite a retry of a start that was merely not observed. */
function workerOutput({ shape, worker = 'ready', warning }: OrcaScenario): Output {
  const ids = { runId: 'run_1', taskId: 'task_1', dispatchId: 'ctx_1' }
  const outcome = {
    ready: { state: 'ready' },
    unobserved: { state: 'outcome_unknown' },
    failed: { state: 'failed', failedStage: 'agent_readiness', lastError: 'Blocked: agent-trust-workspace' },
    outcome_unknown: { state: 'outcome_unknown', failedStage: 'dispatch_input', lastError: 'The link dropped' },
  }[worker]
  const advice = { unobserved: 'Wait for its report.', failed: 'Release it first.' }[worker as string]
  const common = { ...ids, ...outcome, warning }
  if (shape === 'concise') {
    const isAlive = worker === 'ready' || worker === 'unobserved'
    const residualResources = isAlive ? undefined : ['terminal term_2']

    return concise({ ...common, terminal: 'term_2', residualResources, next: advice }, isAlive)
  }
  const agent = { kind: 'terminal', role: 'agent', id: 'term_2' }
  const effects = [{ kind: 'terminal', role: 'setup', id: 'term_9' }, agent]
  const unseen = { stage: 'turn_start_unobserved', turnStart: 'unobserved', lastError: 'No turn was seen' }
  const detail = worker === 'unobserved' ? unseen : { recovery: advice }
  const isReady = worker === 'ready'

  return answer({ ...common, ...detail, effects, residualResources: isReady ? [] : [agent] }, isReady ? 0 : 1)
}

/** By Orca's catalogue. A Codex model that it does not list stops at xhigh. */
function effortsOf(agent: unknown, model: unknown): unknown[] {
  if (model === 'haiku') return []
  if (model === 'gpt-5.6-luna') return ['low', 'medium', 'high']

  return ['low', 'medium', 'high', 'xhigh', ...(agent === 'claude' || model === 'gpt-5.6-terra' ? ['max'] : [])]
}

/** Orca's CLI as its sources describe it, named in the world's ORCA_CLI_COMMAND. It knows one repository: the project. */
export async function startOrca(world: World, scenario: OrcaScenario = {}): Promise<OrcaDouble> {
  const { shape = 'classic', caller = 'terminal', send = 'started' } = scenario
  const waits = [...(scenario.waits ?? ['ready'])]
  let worktreeId: string | undefined
  let screen: Wait | undefined
  let spec: string | undefined

  function prompt(text: unknown): void {
    scenario.onPrompt?.()
    double.prompts.push(String(text))
  }

  function createWorktree({ name, repo = `path:${world.project}` }: Flags): Output {
    if (repo !== `path:${world.project}`) return refusal('repo_not_found', 'No such repository')
    const folder = String(name).replace(/\W+/g, '-')
    // Behind a link, as a workspace on another disk would be.
    mkdirSync(join(world.root, 'disk', folder), { recursive: true })
    symlinkSync(join(world.root, 'disk'), join(world.root, 'workspaces'))
    const path = join(world.root, 'workspaces', folder)
    worktreeId = `repo-7::${path}`

    return answer({ worktree: { id: worktreeId, repoId: 'repo-7', path, branch: `refs/heads/${folder}` } })
  }

  function type(flags: Flags): Output {
    if (send === 'older host' && flags['wait-submit']) {
      return refusal('incompatible_runtime', 'The host does not support --wait-submit, so nothing was typed')
    }
    if (send === 'older CLI' && flags['wait-submit']) {
      return refusal('invalid_argument', 'Unknown flag --wait-submit for command: terminal send')
    }
    if (send === 'blocked') return refusal('agent_prompt_blocked', 'A menu is showing')
    if (send === 'refused') return answer({ send: { accepted: false, refusedReason: 'no-agent' } }, 1)
    if (screen !== 'ready') double.hasAnsweredDialog = true
    else if (flags.enter) prompt(flags.text)
    if (send === 'crash') return { stdout: '', stderr: 'Segmentation fault\n', code: 139 }
    if (send === 'host changed') {
      return refusal('incompatible_runtime', 'Input was taken with no receipt. Check with --wait-submit <seconds>')
    }
    const observation = send === 'older host' ? 'unsupported' : 'supported'
    const stages = ['input_accepted', ...(send === 'started' && flags['wait-submit'] ? ['turn_started'] : [])]
    const receipt = send === 'older CLI' ? undefined : { stages, observation }

    return answer({ send: { handle: 'term_1', accepted: true, prompt: receipt } })
  }

  function startWorker({ task, agent, model, effort }: Flags): Output {
    if (task !== 'task_1' || spec === undefined) return refusal('selector_not_found', 'No such task')
    if (effort && !effortsOf(agent, model).includes(effort)) {
      return refusal('invalid_argument', `Agent ${agent} model ${model} does not support effort ${effort}.`)
    }
    if (scenario.worker !== 'failed') prompt(spec)

    return workerOutput(scenario)
  }

  function respond(command: string, flags: Flags): Output {
    const known = shape === 'none' && command.startsWith('orchestration') ? undefined : FLAGS[command]
    if (!known) return refusal('invalid_argument', `Unknown command: ${command}`)
    const unknown = Object.keys(flags).find(name => name !== 'json' && !known.includes(name))
    const empty = Object.keys(flags).find(name => flags[name] === true && !SWITCHES.includes(name))
    if (unknown) return refusal('invalid_argument', `Unknown flag --${unknown} for command: ${command}`)
    if (empty) return refusal('invalid_argument', `Missing value for --${empty}`)
    if (!flags.json) return { stdout: 'Text for people.\n', code: 0 }
    if (scenario.errors?.[command]) return refusal(scenario.errors[command], 'Scripted failure')
    if (known.includes('worktree') && flags.worktree !== `id:${worktreeId}`) return refusal('selector_not_found', 'No')
    if (known.includes('terminal') && flags.terminal !== 'term_1') return refusal('terminal_handle_stale', 'No')

    switch (command) {
      case 'worktree create':
        return createWorktree(flags)
      case 'terminal create':
        return answer({ terminal: { handle: 'term_1', worktreeId, title: flags.title ?? null } })
      case 'terminal wait':
        if (!/^[1-9]\d*$/.test(String(flags['timeout-ms']))) return refusal('invalid_argument', 'Bad --timeout-ms')
        screen = waits.length > 1 ? waits.shift() : waits[0]
        return waitOutput(screen ?? 'ready')
      case 'terminal send':
        return type(flags)
      case 'orchestration run-current': {
        if (caller === 'outside') return refusal('no_active_sender_terminal', 'No terminal')
        const runId = caller === 'coordinator' ? 'run_1' : null
        return shape === 'concise' ? concise({ runId }) : answer({ run: runId && { id: runId, objective: 'ship' } })
      }
      case 'orchestration task-create':
        spec = String(flags.spec)
        return shape === 'concise' ? concise({ taskId: 'task_1' }) : answer({ task: { id: 'task_1' } })
      default:
        return startWorker(flags)
    }
  }

  const server = createServer(async (request, response) => {
    const call = parse((await json(request)) as string[])
    double.calls.push(call)
    response.end(JSON.stringify(respond(call.command, call.flags)))
  })
  await new Promise<void>(resolve => server.listen(0, '127.0.0.1', resolve))
  world.onClose(() => server.close().closeAllConnections())
  const program = world.write(
    'Orca app/orca-ide',
    `#!${process.execPath}
require('node:http').request('http://127.0.0.1:${(server.address() as AddressInfo).port}', { method: 'POST' }, async reply => {
  const { stdout, stderr = '', code } = await require('node:stream/consumers').json(reply)
  process.stdout.write(stdout)
  process.stderr.write(stderr)
  process.exitCode = code
}).end(JSON.stringify(process.argv.slice(2)))`,
  )
  chmodSync(program, 0o755)
  world.env.ORCA_CLI_COMMAND = program
  const double: OrcaDouble = { program, calls: [], prompts: [], hasAnsweredDialog: false }

  return double
}
