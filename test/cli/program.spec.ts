import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { floorFileName } from '../../bin/launch/floors'
import { columns } from '../../bin/style'
import { useCli } from '../rig/cli'
import { run } from '../rig/headless'
import { startPty } from '../rig/pty'
import { testWorld } from '../rig/test-world'
import { REPO, type World } from '../rig/world'
import { HARD, STATE } from './fixtures'

const tiergear = useCli()

async function onTerminal(world: World, command: string): Promise<string> {
  const terminal = startPty(world, 'sh', ['-c', `${command}; echo It ended.; read line`])
  await terminal.sees('It ended.')

  return terminal.screen(true)
}

test('every command has help with an example of itself', async () => {
  const world = await testWorld()
  const { stdout } = await tiergear(world, ['--help'])
  const names = [...stdout.matchAll(/^ {2}([a-z-]+) \[options]/gm)].map(([, name = '']) => name)

  expect(names).toEqual(expect.arrayContaining(['explain', 'launch', 'orca-spawn', 'status', 'stats', 'doctor']))
  for (const name of names) {
    const help = await tiergear(world, [name, '--help'])
    expect(help).toMatchObject({ code: 0, stdout: expect.stringMatching(`Examples?:\n.*tiergear ${name}`) })
  }
})

test('the CLI, the package and the plugin have one version', async () => {
  const versionIn = (file: string) => JSON.parse(readFileSync(`${REPO}/${file}`, 'utf8')).version

  expect((await tiergear(await testWorld(), ['--version'])).stdout.trim()).toBe(versionIn('package.json'))
  expect(versionIn('.claude-plugin/plugin.json')).toBe(versionIn('package.json'))
})

test.each([
  [['lanch', 'hi'], "unknown command 'lanch' (Did you mean launch?)"],
  [['launch'], "missing required argument 'brief'"],
  [['launch', 'fix', 'the', 'bug'], 'too many arguments'],
  [['launch', 'hi', '--bogus'], "unknown option '--bogus'"],
  [['launch', 'hi', '--agent', 'gemini'], '--agent must be one of claude, codex, not "gemini"'],
  [['launch', 'hi', '--judge', 'haiku'], 'answers only inside Claude Code'],
  [['launch', 'hi', '--worktree', 'nowhere'], '--worktree must be a folder that exists'],
  [['explain', ' \n'], 'the prompt is empty'],
  [['explain', '-'], 'the prompt is empty'],
  [['orca-spawn', 'hi'], "required option '--name <task>'"],
  [['stats', 'week'], 'days must be a number above 0'],
  [['stats', '0'], 'days must be a number above 0'],
  [['status', 'colour'], 'must be one of tier, state, model, effort'],
  [['status', '--session'], 'argument missing'],
])('%j exits with 2 and one line', async (args, message) => {
  const { code, stdout, stderr } = await tiergear(await testWorld(), args)

  expect({ code, stdout }).toEqual({ code: 2, stdout: '' })
  expect(stderr).toMatch(/^tiergear: .*\n$/)
  expect(stderr).toContain(message)
})

test.each([[['explain', 'hi']], [['stats']], [['status', '--json']], [['--help']]])(
  '%j is quiet when its reader has gone',
  async args => {
    const { env } = await testWorld()
    const child = spawn(process.execPath, [tiergear.built().entry, ...args], { env, stdio: ['ignore', 'pipe', 'pipe'] })
    child.stdout.destroy()

    expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [0, null]])
  },
)

test.runIf(existsSync('/dev/full'))(
  'output to a full disk is an error of one line, though not for status',
  async () => {
    const world = await testWorld()
    const toFullDisk = (args: string) => run(world, 'sh', ['-c', `${tiergear.built().entry} ${args} > /dev/full`])

    expect(await toFullDisk('stats')).toMatchObject({
      code: 1,
      stderr: 'tiergear: the output cannot be written (ENOSPC)\n',
    })
    expect(await toFullDisk('status --json')).toMatchObject({ code: 0 })
  },
)

test('a warning that nobody reads changes no exit code', async () => {
  const { env } = await testWorld()
  const child = spawn(process.execPath, [tiergear.built().entry, 'stats', 'week'], { env })
  child.stderr.destroy()

  expect(await once(child, 'close')).toEqual([2, null])
})

test('stdin that never ends is refused', async () => {
  const ran = await run(await testWorld(), 'sh', ['-c', `yes 2>&- | ${tiergear.built().entry} explain -`])

  expect(ran).toEqual({ code: 2, stdout: '', stderr: 'tiergear: the prompt is over 50 MB\n' })
})

test('output larger than a pipe holds arrives whole at a slow reader', async () => {
  const world = await testWorld()
  const calls = Array.from({ length: 3000 }, (_, at) => ({ judge: `judge ${at}`, ms: 1, outcome: 'verdict' }))
  world.write(`${STATE}/decisions/s.jsonl`, { type: 'decision', at: Date.now(), change: 'set', reason: 'x', calls })
  const { stdout } = await run(world, 'sh', ['-c', `${tiergear.built().entry} stats --json | (sleep 1; cat)`])

  expect(Object.keys(JSON.parse(stdout).judges)).toHaveLength(3000)
})

test('a terminal gets bars and colour, NO_COLOR only bars, and a pipe neither', async () => {
  const command = `${tiergear.built().entry} explain '${HARD}'`
  const coloured = await onTerminal(await testWorld(), command)
  const plain = await onTerminal(await testWorld(), `NO_COLOR=1 ${command}`)
  const { stdout: piped } = await tiergear(await testWorld(), ['explain', HARD])

  expect([coloured, plain, piped].map(shown => [shown.includes('█'), shown.includes('\x1b[')])).toEqual([
    [true, true],
    [true, false],
    [false, false],
  ])
})

test('columns line up past colour codes, short rows and empty ones', () => {
  const rows = [['a', '\x1b[31m1\x1b[39m', 'x'], [], ['long', '100'], ['', '2', '']]

  expect(columns(rows, 'lr')).toEqual(['  a       \x1b[31m1\x1b[39m  x', '', '  long  100', '          2'])
  expect(columns([])).toEqual([])
})

test("a floor's file is named by the 64-bit FNV-1a of its folder's UTF-8 bytes, in any script", () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), name => {
      let hash = 0xcbf29ce484222325n
      for (const byte of Buffer.from(`/${name}`)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)

      expect(floorFileName(`/${name}`)).toBe(`${hash.toString(16).padStart(16, '0')}.json`)
    }),
    { examples: [['home/zoë'], ['설계/項目'], ['🙂']] },
  )
})
