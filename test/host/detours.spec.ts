import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { ApiRequest } from '../rig/api'
import { useCli } from '../rig/cli'
import { ALLOW_TOOLS, play, startHeadless } from '../rig/headless'
import { onSubscription } from '../rig/subscription'
import { testWorld } from '../rig/test-world'
import { until } from '../rig/world'
import { EASY, HARD, HARD_BUG, ORDINARY } from './prompts'

const tiergear = useCli()
const isBridge = ({ input }: ApiRequest) => input.includes('keeps the prompt cache warm')
const turnsIn = world => world.main().filter(request => !request.isToolStep && !isBridge(request))
const familiesIn = world => turnsIn(world).map(({ route }) => route.split('/')[0])
const totalsOf = (world, session) => world.log(session.id).findLast(line => line.type === 'savings').totals
const hostCostOf = session => session.rows.findLast(row => row.type === 'result').total_cost_usd

/** Each turn takes the next number of tool steps, each with text and a result of `resultChars`. */
async function stepping(steps: number[], given = {}, resultChars = 2000) {
  const world = await testWorld({ ...given, options: { judge: 'embedded', ...given.options } })
  let [turn, left] = [0, 0]
  world.api.script = request => {
    if (request.kind !== 'main' || isBridge(request)) return given.onOther?.(request)
    if (!request.isToolStep) left = steps[turn++] ?? 0
    const command = `printf '%0${resultChars}d' ${turn}${left}`

    return left-- > 0
      ? { text: 'On it.', tools: [{ name: 'Bash', input: { command } }], usage: { output_tokens: 200 } }
      : undefined
  }

  return world
}

describe('hard, easy, hard', () => {
  test.each([
    [3, 0],
    [13, 3],
  ])(
    'with %i steps in the middle goes Opus, Haiku, Opus, and reads its cache after %i bridges',
    async (steps, bridges) => {
      const world = await stepping([6, steps, 0], {}, 12_000)
      await play(world, [HARD, EASY, HARD_BUG], ALLOW_TOOLS)
      const left = world
        .main()
        .findLast(request => request.model.includes('opus') && request.isToolStep && !isBridge(request)).usage

      expect(familiesIn(world)).toEqual(['opus', 'haiku', 'opus'])
      expect(world.api.requests.filter(isBridge)).toHaveLength(bridges)
      expect(turnsIn(world)[2].usage.cache_read_input_tokens).toBeGreaterThanOrEqual(
        left.cache_read_input_tokens + left.cache_creation_input_tokens,
      )
    },
  )

  test('makes no more bridges in a session where one has missed', async () => {
    const onOther = () => ({ usage: { cache_read_input_tokens: 0, cache_creation_input_tokens: 30_000 } })
    const world = await stepping([6, 13, 0, 13, 0], { onOther }, 12_000)
    await play(world, [HARD, EASY, HARD_BUG, EASY, HARD], ALLOW_TOOLS)

    expect(world.api.requests.filter(isBridge)).toHaveLength(1)
  })
})

test('a prompt that keeps Opus as an opener keeps it after an easy one', async () => {
  const prompts = [
    'Add OAuth login with Google and GitHub, with account linking',
    'The site is down since the deploy, find out why',
    HARD_BUG,
  ]
  for (const prompt of prompts) {
    const [alone, after] = await Promise.all([stepping([]), stepping([])])
    await Promise.all([play(alone, [prompt]), play(after, [EASY, prompt])])

    expect(familiesIn(after)).toEqual(['haiku', ...familiesIn(alone)])
    expect(familiesIn(alone)).not.toEqual(['haiku'])
  }
})

test('three [quick] prompts pay for one cheap cache, and none for Sonnet', async () => {
  const world = await stepping([])
  await play(world, [HARD, '[quick] One.', '[quick] Two.', '[quick] Three.'])

  expect(familiesIn(world)).toEqual(['opus', 'haiku', 'haiku', 'haiku'])
})

test('a command is judged by its text, and a notification by the work that it reports on', async () => {
  const world = await testWorld({ options: { judge: 'embedded' } })
  const task = { name: 'Bash', input: { command: 'sleep 2', run_in_background: true } }
  world.api.script = ({ input, isToolStep }) =>
    input.includes(HARD_BUG) && !isToolStep ? { tools: [task] } : undefined
  world.write('project/.claude/commands/ship.md', 'Commit the changes and push.')
  world.write('project/.claude/commands/ponder.md', HARD)
  const session = startHeadless(world, ALLOW_TOOLS)
  for (const prompt of ['/ship', '/ponder', HARD_BUG, EASY]) await session.say(prompt)
  const notified = await until(() => world.main().find(({ input }) => input.includes('<task-notification>')))

  expect(familiesIn(world).slice(0, 4)).toEqual(['haiku', 'opus', 'opus', 'haiku'])
  expect(notified.model).toContain('opus')
})

test.each(['force push to main', 'delete all the old branches', 'drop the users table in prod', 'rotate the AWS keys'])(
  '"%s" runs on the own model and effort, and the next easy prompt does not',
  async prompt => {
    const world = await stepping([])
    await play(world, [EASY, prompt, 'run the tests'])

    expect(world.routes()).toEqual(['haiku/low', 'opus/medium', 'haiku/low'])
  },
)

describe('on generated sessions', () => {
  const turn = fc.record({
    prompt: fc.constantFrom(EASY, 'run the tests', ORDINARY, HARD, HARD_BUG),
    steps: fc.nat(12),
  })
  const sessions = fc.sample(fc.array(turn, { minLength: 3, maxLength: 5 }), {
    seed: 13,
    numRuns: Number(process.env.TIERGEAR_TEST_CASES ?? 6),
  })

  test.each(sessions.map((turns, index) => [index, turns]))(
    "the ledger and replay give the difference between Claude Code's totals (%i)",
    async (index, turns) => {
      const steps = turns.map(each => each.steps)
      const options = { savings: index % 3 === 2 ? 'frugal' : 'balanced' }
      const worlds = await Promise.all([stepping(steps, { options }, 6000), stepping(steps, { isBare: true }, 6000)])
      if (index % 2 === 1) for (const world of worlds) onSubscription(world)
      const [routed, bare] = await Promise.all(
        worlds.map(world =>
          play(
            world,
            turns.map(each => each.prompt),
            ALLOW_TOOLS,
          ),
        ),
      )
      const difference = hostCostOf(bare) - hostCostOf(routed)
      const totals = totalsOf(worlds[0], routed)
      const replayed = JSON.parse(
        (await tiergear(worlds[1], ['replay', '--json', '--set', `savings=${options.savings}`])).stdout,
      )
      // A session that saves next to nothing is held to half a per cent of its bill.
      const allowed = Math.max(0.05 * Math.abs(difference), 0.005 * hostCostOf(bare))

      expect(totals.routed).toBeCloseTo(hostCostOf(routed), 6)
      expect(replayed.asRan).toBeCloseTo(hostCostOf(bare), 6)
      expect(Math.abs(totals.own - totals.routed - difference)).toBeLessThan(allowed)
      expect(Math.abs(replayed.saving - difference)).toBeLessThan(allowed)
    },
  )
})
