import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import type { ApiRequest } from '../rig/api'
import { ALLOW_TOOLS, print, startHeadless } from '../rig/headless'
import { startTerminal, turnEnds } from '../rig/terminal'
import { testWorld } from '../rig/test-world'
import { skipWaits, stayAway } from '../rig/time'
import { until, type World } from '../rig/world'
import { EASY } from './prompts'

/** Three times the wait for a compaction, for showing that none comes. */
const QUIET_MS = 1500
const ALWAYS = { compactAfterReply: true }
const isSummary = ({ input }: ApiRequest) => /summary of the conversation/.test(input)
const summariesIn = (world: World) => world.api.requests.filter(isSummary)

/** The API reports a conversation of `world.size` tokens. */
async function sized(size: number, options = {}, script = _ => ({})) {
  const world = Object.assign(await testWorld({ options: { judge: 'embedded', ...options } }), { size })
  world.api.script = request => {
    if (isSummary(request)) return { text: '<summary>Nothing much.</summary>' }
    const usage = { cache_read_input_tokens: world.size - 100, cache_creation_input_tokens: 100 }

    return request.kind === 'main' ? { usage, ...script(request) } : undefined
  }

  return world
}

describe('with compactAfterReply', () => {
  /** Plays a turn at each size, and returns the number of summaries after each. */
  async function summariesAfter(sizes: number[], options: object) {
    const world = await sized(0, options)
    const session = startHeadless(world)
    const counts = []
    for (world.size of sizes) {
      await session.say('[deep] Go on.')
      await sleep(QUIET_MS)
      const begun = () => session.notices().filter(notice => notice.includes('Compacting')).length
      await until(() => session.rows.filter(row => row.subtype === 'compact_boundary').length === begun())
      counts.push(summariesIn(world).length)
    }

    return { counts, session, world }
  }

  test('off, nothing is compacted or offered headless', async () => {
    const { counts, session } = await summariesAfter([500_000], {})

    expect([counts, session.notices()]).toEqual([[0], []])
    expect((await session.say('/tiergear accept')).result).toContain('Nothing is on offer')
  })

  test('follows the reply that passes 250K, and the ledger credits the smaller steps after it', async () => {
    const { counts, session, world } = await summariesAfter([240_000, 260_000, 30_000, 31_000], ALWAYS)
    const saved = world
      .log(session.id)
      .filter(({ type }) => type === 'savings')
      .map(({ added }) => added.byCompaction)

    expect(counts).toEqual([0, 1, 1, 1])
    expect(session.notices()[0]).toContain('reached 260K tokens')
    expect(Math.min(...saved)).toBeLessThan(0)
    expect(saved.at(-1)).toBeCloseTo(((260_000 - 30_000 - 14_000) * 0.2) / 1e6, 2)
  })

  test('is not repeated after every reply when it does not help', async () => {
    expect((await summariesAfter([260_000, 260_000, 300_000, 400_000], ALWAYS)).counts).toEqual([1, 1, 1, 2])
  })

  test('compacts a smaller conversation just before its cache goes cold', async () => {
    const world = await sized(170_000, ALWAYS)
    skipWaits(world)
    await startHeadless(world).say('[deep] Go on.')

    expect((await until(() => summariesIn(world)[0])).model).toContain('opus')
  })

  const once = (name, input) => request => (request.isToolStep ? {} : { tools: [{ name, input }] })
  test.each([
    ['a question', () => ({ text: 'Shall I use the first or the second?' }), ALLOW_TOOLS],
    ['a plan', () => ({}), ['--permission-mode', 'plan']],
    ['a failing check', once('Bash', { command: 'npm test' }), ALLOW_TOOLS],
    ['a background task', once('Bash', { command: 'sleep 8', run_in_background: true }), ALLOW_TOOLS],
  ])('waits while %s is open', async (_, script, args) => {
    const world = await sized(300_000, ALWAYS, script)
    await startHeadless(world, args).say('[deep] Go on.')
    await sleep(QUIET_MS)

    expect(summariesIn(world)).toEqual([])
  })

  test('leaves a one-prompt run alone', async () => {
    const world = await sized(500_000, ALWAYS)

    expect(await print(world, '[deep] Go on.')).toMatchObject({ code: 0, stdout: 'Done.\n' })
    expect(summariesIn(world)).toEqual([])
  })
})

describe('the offer', () => {
  async function offered(world: World) {
    const terminal = await startTerminal(world, [], [80, 30])
    await terminal.submit('[deep] Think.')
    await turnEnds(terminal, /Not now/)

    return terminal
  }

  test('gives the price of a step, compacts this time, and then the resolver chooses afresh', async () => {
    const world = await sized(300_000)
    const terminal = await offered(world)
    expect(terminal.screen().replace(/\s+/g, ' ')).toContain(
      'Compact 300K tokens? A step costs $0.060 now and about $0.012 after.',
    )
    expect(summariesIn(world)).toEqual([])
    world.size = 30_000
    await terminal.click('This time', { removes: 'This time' })
    await turnEnds(terminal, 'Compacted')
    await terminal.submit(EASY)
    await until(() => world.main().length === 3)

    expect(world.routes()).toEqual(['opus/high', expect.stringContaining('opus'), 'haiku/low'])
    expect(terminal.screen()).not.toContain('Not now')
  })

  test('"Not now" is remembered until the conversation has grown by half', async () => {
    const world = await sized(300_000)
    const terminal = await offered(world)
    await terminal.click('Not now', { removes: 'Not now' })
    world.size = 440_000
    await terminal.submit('[deep] More.')
    await turnEnds(terminal, /More\.[\s\S]*Done/)
    expect(terminal.screen()).not.toContain('Not now')
    world.size = 460_000
    await terminal.submit('[deep] Still more.')

    await terminal.sees('Compact 460K')
    expect(summariesIn(world)).toEqual([])
  })

  test('"Always" compacts, and sets the option', async () => {
    const world = await sized(300_000)
    world.args.splice(world.args.indexOf('--settings'), 2)
    const file = world.write('home/.claude/settings.json', {})
    await (await offered(world)).click('Always', { removes: 'Always' })

    await until(() => /"compactAfterReply": ?true/.test(readFileSync(file, 'utf8')))
    expect(summariesIn(world)).toHaveLength(1)
  })

  test('on a cold cache has Sonnet write the summary, and leaves the session on Opus', async () => {
    const world = await sized(300_000)
    stayAway(world, 2 * 3_600_000)
    const terminal = await offered(world)
    await terminal.sees('The cache is cold. Have Sonnet summarise 300K tokens?')
    world.size = 30_000
    await terminal.submit('/tiergear accept')
    await turnEnds(terminal, 'Compacted')
    await terminal.submit('[deep] Again.')
    const next = await until(() => world.main().find(({ input }) => input.includes('Again.')))

    expect([summariesIn(world).map(({ model }) => model), next.model]).toEqual([
      [expect.stringContaining('sonnet')],
      expect.stringContaining('opus'),
    ])
  })

  test('is always there as a button in the pane', async () => {
    const world = await sized(20_000)
    const terminal = await startTerminal(world)
    await terminal.submit('[deep] Think.')
    await turnEnds(terminal, /Done\.[\s\S]*cache \d+m/)
    await terminal.submit('/tiergear')
    await turnEnds(terminal, /\d+K tokens/)
    await terminal.click('Compact', { row: /\d+K tokens/, shows: 'Compacted' })
    await until(() => !/cache \d+m/.test(terminal.screen()), terminal.screen)

    expect(summariesIn(world)).toHaveLength(1)
  })
})
