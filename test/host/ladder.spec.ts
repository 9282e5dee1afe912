import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { ALLOW_TOOLS, startHeadless } from '../rig/headless'
import { startTerminal } from '../rig/terminal'
import { carefulWorld } from '../rig/test-world'
import { until } from '../rig/world'
import { EASY, ORDINARY } from './prompts'

const bash = command => ({ name: 'Bash', input: { command } })
const [FAILS, PASSES] = [bash('node --test broken.js'), bash('node --test fixed.js')]
const times = (count, item) => Array(count).fill(item)

/** A world whose model makes these tool calls, one a request, and then answers. */
async function worldCalling(calls, options) {
  const world = await carefulWorld(options)
  world.write('project/broken.js', 'process.exit(1)')
  world.write('project/fixed.js', '')
  const queue = typeof calls === 'function' ? calls(world) : [...calls]
  world.api.script = request =>
    request.kind === 'main' && queue.length > 0 ? { tools: [queue.shift()].flat() } : undefined

  return world
}

async function calling(calls, options = {}, args = ALLOW_TOOLS) {
  const world = await worldCalling(calls, options)

  return { world, session: startHeadless(world, args) }
}

/** The same in the terminal, where a turn can be paused. Resolves once the turn has its last answer. */
async function callingInTerminal(calls, options = {}, prepare = () => undefined) {
  const world = await worldCalling(calls, options)
  prepare(world)
  const terminal = await startTerminal(world, ALLOW_TOOLS)
  await terminal.submit(`[trivial] ${EASY}`)
  await terminal.sees(/Done\..*done/s)

  return { world, terminal }
}

it("raises the effort inside the turn after three failing runs, and the user's Stop hook runs once", async () => {
  const settings = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'cat >> stops' }] }] } }
  const { world } = await callingInTerminal(times(3, FAILS), { settings })
  expect(world.routes()).toEqual([...times(3, 'haiku/low'), 'haiku/medium'])
  const stop = JSON.parse(readFileSync(join(world.project, 'stops'), 'utf8'))
  expect(stop).toMatchObject({ stop_hook_active: false, last_assistant_message: 'Done.' })
})

it('carries on with the work when another plugin answers Stop first, and pauses no more', async () => {
  const { world } = await callingInTerminal(times(6, FAILS), {}, ({ write, root, args }) => {
    write('other/.claude-plugin/plugin.json', { name: 'aaa-stopper', version: '0.0.1' })
    write('other/hooks/hooks.json', { modules: ['./register.ts'] })
    write('other/hooks/register.ts', "export const register = on => { on('classic.Stop', () => ({})) }")
    args.unshift('--plugin-dir', join(root, 'other'))
  })
  expect(world.main()).toHaveLength(7)
  expect(world.main().filter(({ input }) => input.includes('Carry on from the tool results'))).toHaveLength(1)
})

it('raises only the model headless, and returns to where the task started after a passing check', async () => {
  const { world, session } = await calling([...times(3, FAILS), PASSES])
  await session.say(EASY)
  await session.say(EASY)
  expect(world.routes().slice(2)).toEqual(['haiku/low', 'sonnet/low', 'sonnet/low', 'sonnet/low'])
  expect(JSON.stringify(world.main().at(-1).body.messages)).not.toMatch(/Switching to|tiergear moved/)
})

it('changes the model only where a message begins, and tells Claude once to stop at the top', async () => {
  const { world } = await callingInTerminal(times(24, FAILS))
  const requests = world.main()
  const changes = requests.filter((request, index) => request.route !== requests[index - 1]?.route)
  expect(changes.map(({ route }) => route)).toEqual([
    'haiku/low',
    'haiku/medium',
    'haiku/high',
    'opus/high',
    'opus/max',
  ])
  expect(changes.some(({ isToolStep }) => isToolStep)).toBe(false)
  expect(requests.filter(({ input }) => input.includes('ask how to go on'))).toHaveLength(1)
})

it('raises for the same tool failure three times', async () => {
  const { world, session } = await calling(times(3, { name: 'Read', input: { file_path: 'missing.txt' } }))
  await session.say(EASY)
  expect(world.routes().at(-1)).toBe('sonnet/low')
})

it('leaves an interrupt an interrupt when a raise is due', async () => {
  const { world, session } = await calling([...times(2, FAILS), [FAILS, bash('sleep 20')]])
  const result = session.say(EASY)
  await until(() => world.log(session.id).some(({ by }) => by === 'failures'))
  session.send({ type: 'control_request', request_id: 'stop', request: { subtype: 'interrupt' } })
  expect(await result).toMatchObject({ is_error: true })
  expect(world.main()).toHaveLength(3)
})

it('does not count the red step after a test is written', async () => {
  const { world, session } = await calling(({ project }) => [
    { name: 'Write', input: { file_path: join(project, 'sum.test.js'), content: 'test()' } },
    ...times(3, FAILS),
  ])
  await session.say(EASY)
  expect(world.routes()).toEqual(times(5, 'haiku/low'))
})

it('does not count a refusal or a search that finds nothing', async () => {
  const { world, session } = await calling(
    ({ project }) => [
      ...times(3, FAILS),
      ...times(3, { name: 'Write', input: { file_path: join(project, 'a.txt'), content: '' } }),
      ...times(3, bash('grep absent broken.js')),
    ],
    {},
    ['--permission-mode', 'manual'],
  )
  expect((await session.say(EASY)).permission_denials).toHaveLength(6)
  expect(world.routes()).toEqual(times(10, 'haiku/low'))
})

it('sends every change of a long turn, even where the host allows one Stop block in a row', async () => {
  const picks = Array(3).fill(['deep', 'quick']).flat()
  const world = await carefulWorld({ env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: '1' } })
  const terminal = await startTerminal(world, ALLOW_TOOLS)
  world.api.script = async ({ kind }) => {
    const count = world.main().length
    if (kind !== 'main') return undefined
    if (count > picks.length) return { text: 'All over.' }
    await terminal.submit(`/tiergear ${picks[count - 1]}`)
    await until(() => world.log(terminal.id).filter(({ by }) => by === 'manual').length === count)

    return { tools: [bash('true')] }
  }
  await terminal.submit(ORDINARY)
  await terminal.sees('All over.')
  expect(world.routes().slice(1)).toEqual(Array(3).fill(['opus/high', 'opus/low']).flat())
})

it('makes no pause when a gateway answers as a model with no effort', async () => {
  const { world, session } = await calling(times(3, PASSES))
  const { script } = world.api
  world.api.script = request => script(Object.assign(request, { model: 'claude-haiku-4-5' }))
  await session.say(`[deep] ${EASY}`)
  expect(world.main().map(({ isToolStep }) => isToolStep)).toEqual([false, true, true, true])
})
