import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { familyOf } from '../../src/core/models'
import { ALLOW_TOOLS, play, startHeadless } from '../rig/headless'
import { carefulWorld } from '../rig/test-world'
import { until } from '../rig/world'
import { bash } from './delegating'
import { EASY, HARD } from './prompts'

const failing = (model, reply) => request =>
  request.kind === 'main' && request.model.includes(model) ? reply : undefined

describe('a routed model that fails', () => {
  it.each([400, 403, 404, 429, 529])('with %i gives way to the own model and is not tried again', async status => {
    // A wait for this Retry-After would outlast the test.
    const world = await carefulWorld({ script: failing('haiku', { status, headers: { 'retry-after': '59' } }) })
    const session = startHeadless(world)
    expect(await session.say(EASY)).toMatchObject({ result: 'Done.', is_error: false })
    const firstTurn = world.routes()
    await session.say(EASY)
    expect([firstTurn[0], firstTurn.at(-1)]).toEqual(['haiku/low', 'opus/medium'])
    if (status > 404) expect(firstTurn).toHaveLength(2)
    expect(world.routes().slice(firstTurn.length)).toEqual([expect.stringMatching(/^opus/)])
    expect(session.notices()).toEqual([expect.stringContaining(status > 404 ? 'five minutes' : 'this session')])
    expect(JSON.stringify(session.rows)).not.toContain('API Error')
  })

  it.each([403, 404])('with %i does not send Claude Code down to an older Opus', async status => {
    const bare = await carefulWorld({ isBare: true })
    await play(bare, [EASY])
    const ownId = bare.main()[0].model
    const world = await carefulWorld({ script: ({ model }) => (model === ownId ? undefined : { status }) })
    const session = await play(world, [EASY, EASY])
    const ids = world.main().map(({ model }) => model)
    expect(session.rows.filter(row => row.type === 'result').map(row => row.result)).toEqual(['Done.', 'Done.'])
    expect(ids.slice(ids.indexOf(ownId))).toEqual([ownId, ownId])
  })

  it.each([
    ['before its first word', { delayMs: 30_000 }],
    ['in the middle of its answer', { text: 'Let me', holdUntil: new Promise(() => undefined) }],
    ['in the middle of a tool call', { ...bash('echo once'), holdUntil: new Promise(() => undefined) }],
  ])('by hanging %s gives way to the own model', async (_, reply) => {
    const world = await carefulWorld({ script: failing('haiku', reply) })
    const file = join(world.plugin, 'src/conversation/loop.ts')
    const hurried = 'return { firstMs: 1500, laterMs: 1500 }'
    writeFileSync(file, readFileSync(file, 'utf8').replace(/return \{ firstMs: .*/, hurried))
    const session = await play(world, [EASY, EASY], ALLOW_TOOLS)
    expect(session.rows.filter(row => row.type === 'result').map(row => row.result)).toEqual(['Done.', 'Done.'])
    expect(world.main().map(({ model }) => familyOf(model))).toEqual(['haiku', 'opus', 'opus'])
  })

  it('by refusing is named, has that request sent nowhere else, and is spared the next prompt', async () => {
    const world = await carefulWorld({ script: failing('haiku', { text: 'No.', stopReason: 'refusal' }) })
    const session = startHeadless(world)
    await session.say(EASY)
    const refused = world.routes()
    await session.say(EASY)
    expect([new Set(refused), world.routes().slice(refused.length)]).toEqual([new Set(['haiku/low']), ['opus/medium']])
    expect(session.notices()).toEqual([expect.stringContaining('It was haiku that refused')])
  })

  it('leaves a conversation that can be resumed', async () => {
    const world = await carefulWorld({ script: failing('haiku', { status: 403 }) })
    const { id } = await play(world, [EASY])
    await play(world, [HARD], ['--resume', id])
    const answers = world
      .main()
      .at(-1)
      .body.messages.filter(({ role }) => role === 'assistant')
    expect(answers.map(({ content }) => content.map(block => block.text))).toEqual([['Done.']])
  })

  it('for want of credits is recorded as the model that answered', async () => {
    const world = await carefulWorld({ script: failing('fable', { status: 403, text: 'This model needs credits.' }) })
    const session = await play(world, ['[max] hi', '[max] hi'])
    expect(world.routes()).toEqual(['fable/xhigh', 'opus/medium', 'opus/max'])
    const status = readFileSync(join(world.home, '.local/state/tiergear/status', `${session.id}.json`), 'utf8')
    expect(JSON.parse(status)).toMatchObject({ model: 'opus', modelId: expect.stringMatching(/^claude-opus-5-\d$/) })
  })

  it('between two tool calls loses neither', async () => {
    const world = await carefulWorld()
    world.api.script = request => {
      if (world.main().length === 1) return { tools: [{ name: 'Bash', input: { command: 'echo found-it' } }] }

      return request.model.includes('haiku') ? { status: 529 } : undefined
    }
    const result = await startHeadless(world, ALLOW_TOOLS).say(EASY)
    expect(result).toMatchObject({ result: 'Done.', is_error: false })
    expect(world.main().at(-1)).toMatchObject({
      model: expect.stringMatching(/^claude-opus/),
      input: expect.stringContaining('found-it'),
    })
  })

  it('is not blamed when the own model fails too', async () => {
    const world = await carefulWorld({ script: () => ({ status: 403 }) })
    const session = startHeadless(world)
    expect(await session.say(EASY)).toMatchObject({ is_error: true, result: expect.stringContaining('403') })
    world.api.script = () => undefined
    await session.say(EASY)
    expect([world.routes()[1], world.routes().at(-1)]).toEqual(['opus/medium', 'haiku/low'])
  })
})

it('withdraws an effort that is refused', async () => {
  const world = await carefulWorld({ script: request => (request.effort === 'high' ? { status: 400 } : undefined) })
  const session = startHeadless(world)
  expect(await session.say(HARD)).toMatchObject({ result: 'Done.' })
  const sent = world.main().length
  await session.say(HARD)
  expect(world.routes().slice(sent - 1)).toEqual(['opus/medium', 'opus/medium'])
})

it('streams a good response as it arrives', async () => {
  let finish = () => undefined
  const holdUntil = new Promise(resolve => {
    finish = resolve
  })
  const world = await carefulWorld({ script: () => ({ text: 'Early words', holdUntil }) })
  const session = startHeadless(world, ['--include-partial-messages'])
  const result = session.say(EASY)
  await until(() => session.rows.some(row => row.event?.delta?.text === 'Early words'))
  finish()
  expect([(await result).result, world.routes()]).toEqual(['Early words', ['haiku/low']])
})

it('carries on when its folder cannot be written, and says so once', async () => {
  const world = await carefulWorld()
  // Permissions do not stop root, but a file where the folder belongs stops everyone.
  world.write('home/.local/state', 'not a folder')
  const session = await play(world, [EASY, HARD])
  expect(session.rows.filter(row => row.type === 'result').map(row => row.result)).toEqual(['Done.', 'Done.'])
  expect(session.notices()).toEqual([expect.stringContaining('cannot be written')])
})

it.each([
  ['hooks/session/open.ts', /( +const log = )/, ['opus/medium', 'opus/medium']],
  ['src/conversation/turn.ts', /( +const verdict = )/, ['opus/medium', 'opus/medium']],
  ['src/conversation/loop.ts', /( +const wanted = )/, ['opus/medium', 'opus/medium']],
  ['src/conversation/loop.ts', /( +const alias = )/, ['haiku/low', 'haiku/low']],
  ['hooks/turn/end.ts', /( +const word = )/, ['haiku/low', 'haiku/low']],
  ['hooks/turn/end.ts', /( +const resumption = )/, ['haiku/low', 'haiku/low']],
])('finishes the turn after a throw in %s (%#)', async (name, place, routes) => {
  const world = await carefulWorld()
  const file = join(world.plugin, name)
  const source = readFileSync(file, 'utf8')
  expect(source).toMatch(place)
  const thrower = "if (Date.now()) throw new Error('broken');\n"
  writeFileSync(file, source.replace(place, `${thrower}$1`))
  const tools = [{ name: 'Bash', input: { command: 'echo once >> ran' } }]
  world.api.script = request => (request.isToolStep ? undefined : { tools })
  expect(await startHeadless(world, ALLOW_TOOLS).say(EASY)).toMatchObject({ result: 'Done.', is_error: false })
  expect(world.routes()).toEqual(routes)
  expect(readFileSync(join(world.project, 'ran'), 'utf8')).toBe('once\n')
})
