import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import type { ApiRequest, Script } from '../rig/api'
import { print, startHeadless } from '../rig/headless'
import { onSubscription, windowHeaders } from '../rig/subscription'
import { testWorld } from '../rig/test-world'
import { skipWaits } from '../rig/time'
import { until, type World } from '../rig/world'

/** Twice the wait for a ping, for showing that none comes. */
const QUIET_MS = 1000
const isPing = ({ input }: ApiRequest) => input.includes('keeps the prompt cache warm')
const pingsIn = (world: World) => world.api.requests.filter(isPing)
const unmarked = (value: unknown) => JSON.stringify(value, (key, held) => (key === 'cache_control' ? undefined : held))

async function hurried(options: object, script?: Script) {
  const world = await testWorld({ options: { savings: 'careful', ...options }, script })
  skipWaits(world)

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

  test('goes to the routed model, stops when a return is too unlikely to pay, and books the cost', async () => {
    const world = await hurried(ON, request => (isPing(request) ? { usage: { output_tokens: 4 } } : undefined))
    const session = startHeadless(world)
    await session.say('/tiergear quick')
    await session.say('Fix the typo.')
    await until(() => pingsIn(world).length > 0 && performance.now() - pingsIn(world).at(-1).at > 2 * QUIET_MS)
    const worth = pingsIn(world).length
    expect(worth).toSatisfy(count => count >= 2 && count <= 5)

    expect(pingsIn(world).map(({ route }) => route)).toEqual(Array(worth).fill('sonnet/low'))
    const { totals } = world.log(session.id).findLast(({ type }) => type === 'savings')
    expect(totals.overhead).toBeGreaterThan(0)
    expect(totals.byPings).toBeCloseTo(-totals.overhead, 9)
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
    expect(stored[`session:${session.id}`].twin.real.entries.sonnet.at).toBeCloseTo(pings[0].at, -2)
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
