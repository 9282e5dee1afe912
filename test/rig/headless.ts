import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import type { World } from './world'

// biome-ignore lint/suspicious/noExplicitAny: Claude Code's stream-json rows, which tests pick fields from
export type Row = Record<string, any>

export type Headless = {
  /** The session id that it started with. */
  id: string
  pid: number | undefined
  /** Every row that Claude Code has printed. */
  rows: Row[]
  /** Sends a prompt (text, or content blocks) and resolves with its turn's `result` row. */
  say: (content: string | object[]) => Promise<Row>
  /** Sends any stream-json line, without waiting. */
  send: (row: Row) => void
  /** What plugins have told the user through `$.ui.log`. */
  notices: () => string[]
  /** Closes stdin and waits for the exit. */
  end: () => Promise<void>
}

export const ALLOW_TOOLS = ['--allowedTools', 'Bash,Edit,Write,Read,Agent,Skill', '--permission-mode', 'manual']

/** A many-turn `claude -p` session. With `--resume <id>` among `args`, it carries that session on. */
export function startHeadless(world: World, args: string[] = []): Headless {
  const resumed = args.includes('--resume') ? args[args.indexOf('--resume') + 1] : undefined
  const id = resumed ?? randomUUID()
  const format = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']
  const child = spawn(
    world.claude,
    ['-p', ...format, ...(resumed ? [] : ['--session-id', id]), ...world.args, ...args],
    {
      cwd: world.project,
      env: world.env,
    },
  )
  const rows: Row[] = []
  const waiting: ((row: Row) => void)[] = []
  const stderr = text(child.stderr)
  const exit = once(child, 'close')
  child.stdin.on('error', () => undefined)
  createInterface({ input: child.stdout }).on('line', line => {
    const row: Row = JSON.parse(line)
    rows.push(row)
    if (row.type === 'result') waiting.shift()?.(row)
  })
  const send = (row: Row): void => void child.stdin.write(`${JSON.stringify(row)}\n`)
  world.onClose(() => child.kill('SIGKILL') && exit)

  return {
    id,
    pid: child.pid,
    rows,
    send,
    say: content =>
      new Promise((resolve, reject) => {
        waiting.push(resolve)
        exit.then(async () => reject(new Error(`Claude Code exited mid-turn: ${await stderr}`)))
        send({ type: 'user', message: { role: 'user', content } })
      }),
    notices: () => rows.filter(row => row.subtype === 'ui_log').map(row => row.text),
    async end() {
      child.stdin.end()
      await exit
    },
  }
}

/** Plays the prompts one after another in a new session, and ends it. */
export async function play(world: World, prompts: (string | object[])[], args: string[] = []): Promise<Headless> {
  const session = startHeadless(world, args)
  for (const prompt of prompts) await session.say(prompt)
  await session.end()

  return session
}

export type Ran = { code: number | null; stdout: string; stderr: string }

/** Runs any program to its end in the world's project, with the world's environment. */
export async function run(world: World, program: string, args: string[], stdin = ''): Promise<Ran> {
  const child = spawn(program, args, { cwd: world.project, env: world.env })
  child.stdin.on('error', () => undefined).end(stdin)
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])

  return { code, stdout, stderr }
}

/** One plain `claude -p` run. */
export function print(world: World, prompt: string, args: string[] = []): Promise<Ran> {
  return run(world, world.claude, ['-p', ...world.args, ...args], prompt)
}
