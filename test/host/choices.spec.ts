import { describe, expect, it } from 'vitest'
import { ALLOW_TOOLS, play, startHeadless } from '../rig/headless'
import { startTerminal } from '../rig/terminal'
import { testWorld } from '../rig/test-world'
import { until } from '../rig/world'
import { EASY, HARD } from './prompts'

const control = (session, request) => {
  const answered = session.rows.filter(({ type }) => type === 'control_response').length
  session.send({ type: 'control_request', request_id: `${answered}`, request })

  return until(() => session.rows.filter(({ type }) => type === 'control_response').length > answered)
}

describe('an effort on the command line', () => {
  it.each([
    [['--effort', 'max'], {}, 'opus/max'],
    [['--effort', 'low'], {}, 'opus/low'],
    [['--model', 'opus', '--effort', 'high'], { model: 'opus' }, 'opus/high'],
    [['--effort', 'medium'], { effortLevel: 'high' }, 'opus/medium'],
  ])('stands: %j over the settings %j', async (args, settings, route) => {
    const world = await testWorld({ settings })
    await play(world, [EASY, EASY, EASY], args)
    expect(world.routes()).toEqual(Array(3).fill(route))
  })

  it('stands on a resumed conversation too', async () => {
    const world = await testWorld()
    const { id } = await play(world, [EASY])
    await play(world, [EASY], ['--resume', id, '--effort', 'xhigh'])
    expect(world.routes()).toEqual(['haiku/low', 'opus/xhigh'])
  })

  it.each([{ effortLevel: 'xhigh' }, { maxEffortLevel: 'low' }, { effortLevel: 'xhigh', maxEffortLevel: 'high' }])(
    'is not read into the settings %j',
    async settings => {
      const world = await testWorld({ settings })
      await play(world, [EASY])
      expect(world.routes()).toEqual(['haiku/low'])
    },
  )
})

it.each(['max', 'medium'])('sends CLAUDE_CODE_EFFORT_LEVEL=%s with every request', async effort => {
  const world = await testWorld({ env: { CLAUDE_CODE_EFFORT_LEVEL: effort } })
  const tools = [{ name: 'Agent', input: { description: 'Look', prompt: 'Find it.', subagent_type: 'Explore' } }]
  world.api.script = () => (world.api.requests.length === 1 ? { tools } : undefined)
  await play(world, [EASY, HARD, '[quick] hi'], ALLOW_TOOLS)
  const sent = world.api.requests.filter(({ kind }) => kind !== 'side')
  expect(new Set(sent.map(request => request.effort))).toEqual(new Set([effort]))
})

it.each([[[]], [[EASY]]])("keeps the model that the SDK's set_model names, after the prompts %j", async before => {
  const world = await testWorld()
  const session = startHeadless(world)
  for (const prompt of before) await session.say(prompt)
  await control(session, { subtype: 'set_model', model: 'sonnet' })
  await session.say(EASY)
  await session.say(EASY)
  expect(world.routes().slice(-2)).toEqual(['sonnet/medium', 'sonnet/medium'])
})

it('runs ultrathink on the own model at the effort that Claude Code gives it, for that turn', async () => {
  const routes = []
  for (const isBare of [true, false]) {
    const world = await testWorld({ isBare })
    const terminal = await startTerminal(world)
    for (const [index, prompt] of ['ultrathink: commit and push', EASY].entries()) {
      world.api.script = () => ({ text: `Reply ${index}.` })
      await terminal.submit(prompt)
      await terminal.sees(new RegExp(`Reply ${index}.*done`, 's'))
    }
    routes.push(world.routes())
    expect(world.log(terminal.id).map(({ reason }) => reason)).not.toContain('manual change')
  }
  expect(routes[1]).toEqual([routes[0][0], expect.stringMatching(/\/low$/)])
})

it('keeps /effort through easy work, until /tiergear auto', async () => {
  const world = await testWorld()
  await play(world, [HARD, '/effort xhigh', EASY, EASY, EASY, '/tiergear auto', EASY])
  expect(world.routes().slice(1, -1)).toEqual(Array(3).fill('opus/xhigh'))
  expect(world.routes().at(-1)).not.toBe('opus/xhigh')
})

it.each(['ide_opened_file', 'ide_selection'])(
  "reads a marker after an editor's <%s>, and keeps it from Claude",
  async tag => {
    const world = await testWorld()
    const blocks = [`<${tag}>The user opened [quick].ts</${tag}>`, `[deep] ${EASY}`].map(text => ({
      type: 'text',
      text,
    }))
    await play(world, [blocks])
    expect(world.routes()).toEqual(['opus/high'])
    expect(world.main()[0].input).toContain(`[quick].ts</${tag}>\n${EASY}`)
  },
)
