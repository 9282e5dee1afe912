import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { pingsWorthSending } from '../../src/costs/keep-warm'
import type { ApiRequest, Script } from '../rig/api'
import { print, startHeadless } from '../rig/headless'
import { onSubscription, windowHeaders } from '../rig/subscription'
import { startTerminal, turnEnds } from '../rig/terminal'
import { testWorld } from '../rig/test-world'
import { until, type World } from '../rig/world'

/** Ten times the wait for a ping, for showing that none comes. */
const QUIET_MS = 1000
const isPing = ({ input }: ApiRequest) => input.includes('keeps the prompt cache warm')
const isSummary = ({ input }: ApiRequest) => /summary of the conversation/.test(input)
const summary: Script = request => (isSummary(request) ? { text: '<summary>Nothing much.</summary>' } : undefined)
const pingsIn = (world: World) => world.api.requests.filter(isPing)
const summariesIn = (world: World) => world.api.requests.filter(isSummary)
const unmarked = (value: unknown) => JSON.stringify(value, (key, held) => (key === 'cache_control' ? undefined : held))

/** A world whose copy of the plugin pings after 1/3000 of the cache's life: a tenth of a second, or 1.2 on a subscription. */
async function hurried(options: object, script?: Script) {
  const world = await testWorld({ options: { ...options }, script })
  const file = join(world.plugin, 'hooks/cache/care.ts')
  const source = readFileSync(file, 'utf8')
  expect(source).toContain('SHARE_WAITED = 0.9')
  world.write(file, source.replace('SHARE_WAITED = 0.9', 'SHARE_WAITED = 1 / 3000'))

  return world
}

describe('keeping the cache warm', () => {
  const ON = { keepCacheWarm: true }

  test('is off by default', async () => {
    const world = await hurried({})
    await startHeadless(world).say('[quick] Fix the typo.')
    await sleep(QUIET_MS)

    expect(pingsIn(world).length).toBe(0)
  })

  test('goes to the routed model, stops at break-even, and books the cost', async () => {
    const world = await hurried(ON, request => (isPing(request) ? { usage: { output_tokens: 4 } } : undefined))
    const session = startHeadless(world)
    await session.say('/tiergear quick')
    await session.say('Fix the typo.')
    const [turn] = world.main()
    const worth = pingsWorthSending('sonnet', Math.ceil(JSON.stringify(turn.body).length / 4), 300_000)
    await until(() => pingsIn(world).length >= worth)
    await sleep(QUIET_MS)

    expect(pingsIn(world).map(({ route }) => route)).toEqual(Array(worth).fill('sonnet/low'))
    const { totals } = world.log(session.id).findLast(({ type }) => type === 'savings')
    const rebuild = ((JSON.stringify(turn.body).length / 4) * (2.5 - 0.1)) / 1e6
    expect(totals.overhead / rebuild).toSatisfy(share => share > 0.8 && share <= 1)
    expect(totals.side).toBe(0)

    await session.say('And the next.')
    expect(JSON.stringify(world.main().findLast(request => !isPing(request)).body)).not.toContain(
      'keeps the prompt cache',
    )
    await until(() => pingsIn(world).length > worth)
  })

  test('sends what the next request begins with, after a change of effort too', async () => {
    const world = await hurried(ON)
    const session = startHeadless(world)
    for (const line of ['/tiergear quick', 'One.', '/tiergear standard', 'Two.']) await session.say(line)
    const ping = await until(() => pingsIn(world).find(({ body }) => JSON.stringify(body.messages).includes('Two.')))
    await session.say('Three.')
    const next = world.main().find(({ input }) => input.includes('Three.'))
    const shared = next.body.messages.findLastIndex(({ role }) => role === 'assistant')
    const prefixOf = ({ body: { model, system, tools, thinking, output_config, messages } }) =>
      JSON.parse(unmarked({ model, system, tools, thinking, output_config, messages: messages.slice(0, shared) }))

    expect([ping.route, next.route]).toEqual(['sonnet/medium', 'sonnet/medium'])
    expect(prefixOf(ping)).toEqual(prefixOf(next))
  })

  test("moves tiergear's own record of when the cache expires", async () => {
    const world = await hurried(ON, request => (pingsIn(world).indexOf(request) > 0 ? { status: 400 } : undefined))
    const session = startHeadless(world)
    await session.say('/tiergear quick')
    await session.say('Fix the typo.')
    await until(() => session.notices().length > 0)
    await session.end()
    const pings = world.log(session.id).filter(({ type }) => type === 'ping')

    expect(pings).toMatchObject([{ model: 'sonnet', outcome: 'warm' }, { outcome: 'failed' }])
    const folder = join(world.home, '.claude/plugins/store')
    const stored = JSON.parse(
      readFileSync(
        join(
          folder,
          readdirSync(folder).find(name => /^tiergear.*json$/.test(name)),
        ),
        'utf8',
      ),
    )
    expect(stored[`session:${session.id}`].twin.real.entries.sonnet.at).toBeGreaterThanOrEqual(pings[0].at)
    expect(session.notices()).toEqual([expect.stringContaining('A ping failed')])
  })

  test('stops on finding it cold', async () => {
    const cold = { usage: { cache_read_input_tokens: 0, cache_creation_input_tokens: 12_000 } }
    const world = await hurried(ON, request => (isPing(request) ? cold : undefined))
    const session = startHeadless(world)
    await session.say('[deep] Think.')
    await until(() => session.notices().length > 0)
    await sleep(QUIET_MS)

    expect(pingsIn(world).map(({ route }) => route)).toEqual(['opus/high'])
    expect(session.notices()).toEqual([expect.stringContaining('found the cache cold')])
  })

  test.each([
    [50, true],
    [92, false],
  ])('with %i%% of a usage window spent, pinging is %s', async (percent, isPinged) => {
    const world = await hurried(ON, () => ({ headers: windowHeaders(percent, Date.now() + 3_600_000) }))
    onSubscription(world)
    await startHeadless(world).say('[deep] Think.')
    await (isPinged ? until(() => pingsIn(world)[0]) : sleep(3 * QUIET_MS))

    expect(pingsIn(world).length > 0).toBe(isPinged)
  })

  test('sends nothing during a turn or after /clear', async () => {
    const world = await hurried(ON, ({ input }) => (input.includes('Slowly') ? { delayMs: QUIET_MS } : undefined))
    const session = startHeadless(world)
    await session.say('[deep] Think.')
    await session.say('[deep] Slowly.')
    await session.say('/clear')
    const [slow, cleared] = [world.main().find(({ input }) => input.includes('Slowly')).at, performance.now()]
    await sleep(QUIET_MS)

    expect(pingsIn(world).filter(({ at }) => (at > slow + 300 && at < slow + QUIET_MS) || at > cleared + 300)).toEqual(
      [],
    )
  })

  test('does not keep a one-prompt run from ending', async () => {
    const world = await testWorld({ options: ON })

    expect(await print(world, '[quick] Fix the typo.')).toMatchObject({ code: 0, stdout: 'Done.\n' })
    expect(pingsIn(world).length).toBe(0)
  })
})

describe('compacting', () => {
  /** Plays a turn for each size, with the API reporting that size, and returns the number of summaries after each. */
  async function summariesAfter(sizes: number[], options: object) {
    let size = 0
    const world = await testWorld({
      options: { ...options },
      script: request =>
        summary(request) ?? { usage: { cache_read_input_tokens: size, cache_creation_input_tokens: 0 } },
    })
    const session = startHeadless(world)
    const counts = []
    for (size of sizes) {
      await session.say('[deep] Go on.')
      await sleep(1.5 * QUIET_MS)
      await until(
        () =>
          session.rows.filter(row => row.subtype === 'compact_boundary').length ===
          session.notices().filter(notice => notice.includes('Compacting')).length,
      )
      counts.push(summariesIn(world).length)
    }

    return { counts, session, world }
  }

  test('is off by default', async () => {
    expect((await summariesAfter([500_000], {})).counts).toEqual([0])
  })

  test('follows the reply that passes 400K', async () => {
    const { counts, session } = await summariesAfter([390_000, 410_000, 30_000, 410_000], { compactAfterReply: true })

    expect(counts).toEqual([0, 1, 1, 2])
    expect(session.notices()[0]).toContain('reached 410K tokens')
  })

  test('is not repeated after every reply when it does not help', async () => {
    const options = { compactAfterReply: true, compactAtTokens: 60_000 }

    expect((await summariesAfter([70_000, 70_000, 80_000, 110_000], options)).counts).toEqual([1, 1, 1, 2])
  })

  test('leaves a one-prompt run alone', async () => {
    const world = await testWorld({
      options: { compactAfterReply: true },
      script: () => ({ usage: { cache_read_input_tokens: 500_000 } }),
    })

    expect(await print(world, '[deep] Go on.')).toMatchObject({ code: 0, stdout: 'Done.\n' })
    expect(summariesIn(world).length).toBe(0)
  })

  test('is a button in the pane, after which the cache counts as cold', async () => {
    const world = await testWorld({ script: summary })
    const terminal = await startTerminal(world)
    await terminal.submit('[deep] Think.')
    await turnEnds(terminal, /Done\.[\s\S]*cache \d+m/)
    await terminal.submit('/tiergear')
    await turnEnds(terminal, /\d+K tokens/)
    await terminal.click('Compact', /\d+K tokens/)
    await terminal.sees('Compacted')
    await until(() => !/cache \d+m/.test(terminal.screen()), terminal.screen)

    expect(summariesIn(world)).toHaveLength(1)
  })
})
