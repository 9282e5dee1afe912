import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { delimiter } from 'node:path'
import { text } from 'node:stream/consumers'
import { stripVTControlCharacters } from 'node:util'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { statusText } from '../../bin/status/view'
import { useCli } from '../rig/cli'
import { play, run } from '../rig/headless'
import { putProgramsOnPath } from '../rig/programs'
import { startTerminal } from '../rig/terminal'
import { testWorld } from '../rig/test-world'
import type { World } from '../rig/world'
import { EASY, HARD, STATE } from './fixtures'

const tiergear = useCli()

const DEEP = {
  session: 's1',
  updatedAt: 5,
  state: 'auto',
  tier: 'deep',
  model: 'opus',
  modelId: 'claude-opus-5-6',
  effort: 'high',
  saving: 1.2345,
  dial: 'balanced',
  line: 'tiergear · deep 0.91 → opus/high',
} as const
const HOST = {
  session_id: 's1',
  model: { id: 'claude-sonnet-5-6', display_name: 'Sonnet 5.6' },
  effort: { level: 'medium' },
}

async function worldWith(...records: Record<string, unknown>[]): Promise<World> {
  const world = await testWorld()
  for (const record of records) world.write(`${STATE}/status/${record.session}.json`, record)

  return world
}

async function status(world: World, args: string[] = [], stdin: object | string = ''): Promise<string> {
  const ran = await tiergear(world, ['status', ...args], typeof stdin === 'string' ? stdin : JSON.stringify(stdin))
  expect(ran).toMatchObject({ code: 0, stderr: '' })

  return ran.stdout.replace(/\n$/, '')
}

describe('what it prints', () => {
  test.each([
    [[], 'deep · opus/high'],
    [['tier'], 'deep'],
    [['saving'], '$1.23'],
    [['--format', '{dial} {saving}'], 'balanced $1.23'],
    [['state'], 'auto'],
    [['Model', '--json', '--format', '{tier}'], 'opus'],
    [['effort'], 'high'],
    [['--format', '{modelName} {effort} {state} {other}'], 'Opus 5.6 high auto {other}'],
    [['--format={line}'], DEEP.line],
  ])('for %j is %j', async (args, expected) => {
    expect(await status(await worldWith(DEEP), args, HOST)).toBe(expected)
  })

  test('is the whole record with --json, or null', async () => {
    expect(JSON.parse(await status(await worldWith(DEEP), ['--json']))).toEqual({ ...DEEP, modelName: 'Opus 5.6' })
    expect(await status(await worldWith(), ['--json'])).toBe('null')
  })

  test("is the session's own model and effort until tiergear has a value", async () => {
    const world = await worldWith({ ...DEEP, session: 'another' })

    expect(await status(world, [], HOST)).toBe('sonnet/medium')
    expect(await status(world, ['tier'], HOST)).toBe('')
    expect(await status(world, ['--format', '{tier} {modelName} {state}'], HOST)).toBe('unset Sonnet 5.6 -')
    expect(await status(world, ['--format', 'tier: {tier}'], HOST)).toBe('')
    expect(await status(world, [], { ...HOST, model: 'claude-haiku-4-5', effort: null })).toBe('haiku/-')
    expect(await status(world, ['--session', 's1'], HOST)).toBe('')
  })

  test('has its gaps filled from stdin, but never with the effort of another model', () => {
    const unknown = { ...DEEP, state: 'manual', model: null, modelId: null, effort: null } as const

    expect(statusText({}, unknown, HOST)).toBe('manual · sonnet/medium')
    expect(statusText({}, { ...DEEP, model: 'haiku', effort: null }, HOST)).toBe('deep · haiku/-')
  })

  test('is one plain line whatever stdin holds', () => {
    const value = fc.oneof(fc.jsonValue(), fc.string({ unit: 'binary-ascii' }))
    const host = fc.record({ model: fc.oneof(value, fc.record({ id: value, display_name: value })), effort: value })

    fc.assert(
      fc.property(host, given => !/\p{Cc}/u.test(statusText({ format: '{model}{modelName}' }, undefined, given))),
    )
  })
})

describe('which session', () => {
  const QUICK = { ...DEEP, session: 's2', updatedAt: 9, tier: 'quick' }

  test("is --session, else stdin's, else the one updated last", async () => {
    const world = await worldWith(DEEP, QUICK, { ...DEEP, session: 's3', updatedAt: 1, tier: 'max' })

    expect(await status(world, ['tier', '--session', 's3'], HOST)).toBe('max')
    expect(await status(world, ['tier'], `\uFEFF${JSON.stringify(HOST, null, 2)}\r\n`)).toBe('deep')
    expect(await status(world, ['tier'])).toBe('quick')
    world.write(`${STATE}/latest-status.json`, '{"session":')
    expect(await status(world, ['tier'])).toBe('quick')
    world.write(`${STATE}/latest-status.json`, DEEP)
    expect(await status(world, ['tier'])).toBe('deep')
  })

  test('cannot name a file outside the status folder', async () => {
    const world = await worldWith(DEEP)
    world.write(`${STATE}/outside.json`, DEEP)

    expect(await status(world, ['--session', '../outside'])).toBe('')
    expect(await status(world, [], { session_id: '../outside' })).toBe('')
  })
})

describe('it exits with 0', () => {
  test.each(['', 'not JSON', '[]', '{"session_id":'])('when stdin is %j', async stdin => {
    expect(await status(await worldWith(DEEP), [], stdin)).toBe('deep · opus/high')
    expect(await status(await worldWith(), [], stdin)).toBe('')
  })

  test.each(['', '{"session_id":', JSON.stringify(HOST)])('when stdin stays open after %j', async written => {
    const { env } = await worldWith(DEEP)
    const child = spawn(process.execPath, [tiergear.built().entry, 'status'], { env })
    child.stdin.write(written)

    expect(await Promise.all([text(child.stdout), once(child, 'exit')])).toEqual(['deep · opus/high\n', [0, null]])
  })

  test('when the state is damaged', async () => {
    const world = await worldWith()
    world.write(`${STATE}/status/s1.json`, '{"session":"s1","ti')
    expect([await status(world, [], HOST), await status(world)]).toEqual(['sonnet/medium', ''])

    rmSync(`${world.root}/${STATE}/status`, { recursive: true })
    world.write(`${STATE}/status`, 'a file where the folder belongs')
    expect([await status(world, [], HOST), await status(world, ['--json'])]).toEqual(['sonnet/medium', 'null'])
  })
})

describe('after a real session', () => {
  const options = { judge: 'embedded' }
  const onPath = (world: World) => {
    putProgramsOnPath(world)
    world.env.PATH = tiergear.built().folder + delimiter + world.env.PATH
  }

  test('the real ccstatusline draws it from a Custom Command widget', async () => {
    const world = await testWorld({ options })
    onPath(world)
    const { id } = await play(world, [`[deep] ${HARD}`])
    await play(world, [EASY])
    const widget = { id: '1', type: 'custom-command', commandPath: 'tiergear status', timeout: 20_000 }
    const config = world.write('ccstatusline.json', { version: 4, lines: [[widget]] })
    const { stdout } = await run(
      world,
      'ccstatusline',
      ['--config', config],
      JSON.stringify({ ...HOST, session_id: id }),
    )

    expect(stripVTControlCharacters(stdout).replaceAll('\u00a0', ' ').trim()).toBe('deep · opus/high')
    expect(await status(world)).toBe('trivial · haiku/low')
  })

  test("Claude Code's own status line shows the session's values, and then the route", async () => {
    const statusLine = {
      type: 'command',
      command: 'tiergear status --format "<{tier} {model} {effort}>"',
      refreshInterval: 1,
    }
    const world = await testWorld({ options, settings: { statusLine } })
    onPath(world)
    const terminal = await startTerminal(world)

    await terminal.sees('<unset opus medium>')
    await terminal.submit(EASY)
    await terminal.sees('<trivial haiku low>')
    expect(world.routes()).toEqual(['haiku/low'])
  })
})
