import { describe, expect, it } from 'vitest'
import { MODELS } from '../../src/core/models'
import { priceOf } from '../../src/costs/tokens'
import { useCli } from '../rig/cli'
import { ALLOW_TOOLS, play, print, startHeadless } from '../rig/headless'
import { startTerminal, turnEnds } from '../rig/terminal'
import { testWorld } from '../rig/test-world'
import { EASY, HARD } from './prompts'

const tiergear = useCli()
const EMBEDDED = { judge: 'embedded' }
const SUMMARY = { text: '<summary>The work was committed and pushed.</summary>' }

const totalsOf = (world, session) => world.log(session.id).findLast(line => line.type === 'savings')?.totals
const hostCostOf = session => session.rows.findLast(row => row.type === 'result').total_cost_usd
const replayed = async world => JSON.parse((await tiergear(world, ['replay', '--json'])).stdout)

function idOf({ name }) {
  const [family, version] = name.toLowerCase().replace('.', '-').split(' ')
  if (version.startsWith('3')) return `claude-${version}-${family}-${version === '3-7' ? '20250219' : '20241022'}`

  return `claude-${family}-${version}${version === '4' ? '-20250514' : ''}`
}

describe('the price table', () => {
  it.each([...MODELS.map(model => [idOf(model), 1]), ['claude-haiku-5-5', 10]])(
    'gives the cost that Claude Code reports for %s, with prompts %d times as long',
    async (id, times) => {
      const [input, cacheRead, write5m, write1h] = [1013, 17_011, 3001, 7019].map(count => count * times)
      const usage = {
        input_tokens: input,
        output_tokens: 509,
        cache_read_input_tokens: cacheRead,
        cache_creation_input_tokens: write5m + write1h,
        cache_creation: { ephemeral_5m_input_tokens: write5m, ephemeral_1h_input_tokens: write1h },
      }
      const env = { CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: '1' }
      const world = await testWorld({ isBare: true, host: 'pinned', env, script: () => ({ usage }) })
      const { stdout } = await print(world, 'hi', ['--model', id, '--output-format', 'json'])
      const tokens = { input, output: 509, cacheRead, write5m, write1h }
      expect(priceOf(id, tokens)).toBeCloseTo(JSON.parse(stdout).total_cost_usd, 9)
    },
  )
})

describe('a routed session', () => {
  it("costs what the host says, and its own model's side is what an unrouted one costs", async () => {
    const worlds = await Promise.all([testWorld({ options: EMBEDDED }), testWorld({ isBare: true })])
    const [routed, bare] = await Promise.all(worlds.map(world => play(world, [EASY, EASY, HARD])))
    const totals = totalsOf(worlds[0], routed)
    expect(worlds[0].routes()).toEqual(['haiku/low', 'haiku/low', 'opus/high'])
    expect(totals.routed).toBeCloseTo(hostCostOf(routed), 9)
    expect(totals.own / hostCostOf(bare)).toBeCloseTo(1, 1)
    expect(totals.rebuilds).toBeGreaterThan(0)

    const stats = JSON.parse((await tiergear(worlds[0], ['stats', '--json'])).stdout)
    expect(stats.savings).toMatchObject(totals)
    // Its own transcript replays to the same figures, and the unrouted one to the same routes.
    const again = await replayed(worlds[0])
    for (const name of ['own', 'routed', 'rebuilds']) expect(again.totals[name]).toBeCloseTo(totals[name], 9)
    const predicted = await replayed(worlds[1])
    expect(predicted.models).toEqual({ haiku: 2, opus: 1 })
    expect(predicted.asRan).toBeCloseTo(hostCostOf(bare), 9)
  })

  it("counts the Haiku judge's calls against the saving", async () => {
    const world = await testWorld({ options: { judge: 'haiku' } })
    const session = await play(world, [EASY])
    const { overhead, own, routed } = totalsOf(world, session)
    expect(overhead).toBeGreaterThan(0)
    expect(routed - own).toBeCloseTo(overhead, 9)
    expect(routed).toBeCloseTo(hostCostOf(session), 9)
  })

  it('is charged for a compaction that finds the own model cold, and is told once when it loses money', async () => {
    const large = { cache_read_input_tokens: 0, cache_creation_input_tokens: 90_000 }
    const shared = { cache_read_input_tokens: 90_000, cache_creation_input_tokens: 0 }
    const script = ({ model }) => ({ ...SUMMARY, usage: model.includes('opus') ? large : shared })
    const world = await testWorld({ options: EMBEDDED, script })
    const session = await play(world, [EASY, '/compact', EASY, EASY])
    const totals = totalsOf(world, session)
    expect(world.routes()[1]).toMatch(/^opus/)
    expect(totals.side).toBeCloseTo((90_000 * (5 - 0.2)) / 1e6, 9)
    expect(totals.routed).toBeCloseTo(hostCostOf(session), 9)
    expect(session.notices().filter(notice => notice.includes('costing more than it saves'))).toEqual([
      expect.stringContaining('uncached side requests took $0.43'),
    ])
  })

  it("does not take a subagent's requests for side requests", async () => {
    const tools = [{ name: 'Agent', input: { description: 'Look', prompt: HARD, subagent_type: 'general-purpose' } }]
    const world = await testWorld({ options: EMBEDDED })
    world.api.script = () => (world.api.requests.length === 1 ? { tools } : undefined)
    const session = await play(world, [EASY, EASY], ALLOW_TOOLS)
    expect(world.api.requests.some(({ kind }) => kind === 'subagent')).toBe(true)
    expect(totalsOf(world, session).side).toBe(0)
  })

  it.each([false, true])('counts each request once beside many subagents (background: %s)', async run_in_background => {
    const input = { description: 'Look', prompt: 'Find the config.', subagent_type: 'Explore', run_in_background }
    const world = await testWorld({ options: EMBEDDED })
    world.api.script = ({ kind, agentId }) => {
      const count = world.api.requests.filter(request => request.agentId === agentId).length
      if (kind === 'main') return count === 1 ? { tools: Array(8).fill({ name: 'Agent', input }) } : undefined

      return count < 7 ? { tools: [{ name: 'Read', input: { file_path: 'missing.txt' } }] } : undefined
    }
    const session = await play(world, [EASY], ALLOW_TOOLS)
    const totals = totalsOf(world, session)
    expect(totals).toMatchObject({ requests: world.api.requests.length, side: 0 })
    expect(totals.routed).toBeCloseTo(hostCostOf(session), 9)
  })

  it('carries its totals over a resume, in the log and in a replay', async () => {
    const world = await testWorld({ options: EMBEDDED })
    const first = await play(world, [EASY])
    const resumed = startHeadless(world, ['--resume', first.id])
    await resumed.say(EASY)
    await resumed.end()
    const totals = totalsOf(world, first)
    expect(totals).toMatchObject({ requests: 2, side: 0 })
    expect((await replayed(world)).totals.own).toBeCloseTo(totals.own, 9)
  })

  it('shows its saving in the pane, with the caveat', async () => {
    const terminal = await startTerminal(await testWorld({ options: EMBEDDED }))
    await terminal.submit(EASY)
    await turnEnds(terminal, 'Done.')
    await terminal.submit('/tiergear')
    await terminal.sees(/Saved \$0\.\d+ \(9\d%\)[\s\S]*token counts held equal/)
  })
})

it('claims no saving in shadow mode', async () => {
  const world = await testWorld({ options: { ...EMBEDDED, shadow: true } })
  expect(totalsOf(world, await play(world, [EASY]))).toBeUndefined()
})

it("replays the host's own transcript: commands, a skill's model, /model and subagents", async () => {
  const tools = [{ name: 'Agent', input: { description: 'Look', prompt: 'Look around.' } }]
  const world = await testWorld({ isBare: true })
  world.api.script = () => (world.api.requests.length === 1 ? { tools } : undefined)
  world.write('project/.claude/commands/greet.md', '---\nmodel: sonnet\n---\nGreet $ARGUMENTS')
  await play(world, [EASY], ALLOW_TOOLS)
  expect((await replayed(world)).totals.requests).toBe(world.api.requests.length)
  const { id } = await play(world, [EASY, '/greet Ann', '/model', '/model fable', EASY])
  const lines = (await tiergear(world, ['replay', '--turns'])).stdout
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
  expect(lines.filter(line => line.session === id).map(line => line.model)).toEqual(['haiku', 'sonnet', 'fable'])
})
