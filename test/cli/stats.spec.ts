import { mkdirSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { judgeSection } from '../../bin/stats/judges'
import { useCli } from '../rig/cli'
import { play } from '../rig/headless'
import { testWorld } from '../rig/test-world'
import type { World } from '../rig/world'
import { EASY, HARD, STATE } from './fixtures'

const tiergear = useCli()

const DAY_MS = 86_400_000

const decision = (fields: object) => ({
  type: 'decision',
  at: Date.now(),
  change: 'hold',
  reason: 'same tier',
  ...fields,
})
const call = (judge: string, ms: number, outcome = 'verdict', reason?: string) => ({ judge, ms, outcome, reason })

function writeLog(world: World, name: string, lines: (object | string)[]): void {
  const texts = lines.map(line => (typeof line === 'string' ? line : JSON.stringify(line)))
  world.write(`${STATE}/decisions/${name}.jsonl`, texts.join('\n'))
}

const statsOf = async (world: World, ...args: string[]) =>
  JSON.parse((await tiergear(world, ['stats', ...args, '--json'])).stdout)

test("it counts a real session's decisions", async () => {
  const world = await testWorld({ options: { judge: 'embedded' } })
  await play(world, [EASY, HARD, HARD])

  expect(await statsOf(world)).toMatchObject({
    damagedLines: 0,
    decisions: 3,
    sessions: 1,
    changes: { set: 1, up: 1, down: 0, hold: 1 },
    tiers: { trivial: 1, deep: 2 },
    judges: { embedded: { calls: 3, answerRate: 1 } },
  })
})

test("it shows the counts, and each judge's answer rate, latency and failures", async () => {
  const world = await testWorld()
  writeLog(world, 'a', [
    decision({ change: 'set', tier: 'quick', calls: [call('jev', 100)] }),
    decision({ change: 'up', tier: 'deep', calls: [call('jev', 300)] }),
    decision({ tier: 'deep', calls: [call('jev', 2000, 'failed', 'timed out after 2000ms'), call('embedded', 0.4)] }),
  ])
  writeLog(world, 'b', [decision({ calls: [call('jev', 200), call('embedded', 1.2, 'abstained')] })])

  expect((await tiergear(world, ['stats'])).stdout).toMatchInlineSnapshot(`
    "Last 7 days
    4 decisions in 2 sessions

    Changes
      set   1  25%
      up    1  25%
      down  0   0%
      hold  2  50%

    Tiers
      trivial   0   0%
      quick     1  25%
      standard  0   0%
      deep      2  50%
      max       0   0%
      unset     1  25%

    Judges
                calls    mean  median     95th  answered
      jev           4  650 ms  200 ms  2000 ms       75%
      embedded      2  0.8 ms  0.4 ms   1.2 ms       50%
      1× jev timed out after 2000ms
    "
  `)
  expect((await statsOf(world)).judges.jev).toEqual({
    calls: 4,
    answered: 3,
    abstained: 0,
    failed: 1,
    answerRate: 0.75,
    latencyMs: { mean: 650, median: 200, p95: 2000 },
    failures: { 'timed out after 2000ms': 1 },
  })
})

test("a judge's calls about subagents count with the rest", async () => {
  const world = await testWorld()
  const start = {
    type: 'delegation',
    at: Date.now(),
    id: 'a1',
    agent: 'general-purpose',
    reason: 'judged',
    model: 'opus',
  }
  writeLog(world, 'a', [decision({ calls: [call('jev', 200)] }), { ...start, calls: [call('jev', 2000, 'failed')] }])

  expect((await statsOf(world)).judges.jev).toMatchObject({ calls: 2, answered: 1, failed: 1 })
})

test('it looks back seven days unless told otherwise', async () => {
  const world = await testWorld()
  writeLog(
    world,
    'a',
    [0.1, 6.9, 7.1, 40].map(days => decision({ at: Date.now() - days * DAY_MS })),
  )
  const counts = await Promise.all([[], ['0.5'], ['30']].map(async days => (await statsOf(world, ...days)).decisions))

  expect(counts).toEqual([2, 1, 3])
})

test('a damaged line is skipped and counted, and a line of another type is no damage', async () => {
  const world = await testWorld()
  const good = JSON.stringify(decision({ calls: [null, { judge: 'jev' }] }))
  const other = { type: 'newer', at: Date.now() }
  writeLog(world, 'a', [`\uFEFF${good}\r`, '', '\r', 'null', other, decision({ change: 5 }), good, good.slice(0, 30)])
  mkdirSync(`${world.root}/${STATE}/decisions/folder.jsonl`)

  expect(await statsOf(world)).toMatchObject({ decisions: 2, damagedLines: 3, judges: {} })
  expect(await tiergear(world, ['stats'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('3 damaged lines skipped'),
    stderr: expect.stringContaining('folder.jsonl cannot be read'),
  })
})

test('with no logs it says so', async () => {
  expect(await tiergear(await testWorld(), ['stats'])).toEqual({
    code: 0,
    stdout: 'Last 7 days\nNo decisions are recorded.\n',
    stderr: '',
  })
})

test('the median and the 95th percentile are those of the sorted latencies', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(50), { minLength: 1, maxLength: 60 }), latencies => {
      const section = judgeSection()
      for (const ms of latencies) section.add(decision({ calls: [call('jev', ms)] }), 'log')
      const ranked = (share: number) => latencies.toSorted((a, b) => a - b)[Math.ceil(share * latencies.length) - 1]

      expect(section.report().json).toMatchObject({
        judges: { jev: { latencyMs: { median: ranked(0.5), p95: ranked(0.95) } } },
      })
    }),
  )
})
