// What tiergear adds to a subagent that it moves down, against a plugin that only passes steps and tool calls through.
import { ALLOW_TOOLS, startHeadless } from '../../test/rig/headless'
import { createWorld, type World } from '../../test/rig/world'
import { median } from './median'
import { passThrough } from './pass-through'

const [SESSIONS, SPAWNS, STEPS] = [6, 4, 20]
const TASK = 'Rename the variable `tmp` to `total` in sum.js. No other edits.'
const LONG_BRIEF = `${TASK}\n\n`.repeat(1500)

type Samples = Record<'spawn' | 'long' | 'step', number[]>

/** The arrival times of the request that calls Agent, and then of each of the subagent's. */
async function delegate(world: World, say: (prompt: string) => Promise<unknown>, prompt: string): Promise<number[]> {
  const { requests } = world.api
  requests.length = 0
  world.api.script = ({ kind }) => {
    const call = { name: 'Agent', input: { description: 'Rename', prompt, run_in_background: false } }
    const write = { name: 'Write', input: { file_path: `${world.project}/${performance.now()}.js`, content: TASK } }
    if (kind === 'main') return requests.length === 1 ? { tools: [call] } : undefined

    return kind === 'subagent' && requests.length <= STEPS ? { tools: [write] } : undefined
  }
  await say('hand this out')

  return requests.filter(({ kind }, index) => index === 0 || kind === 'subagent').map(({ at }) => at)
}

async function sampleSession(world: World, samples: Samples): Promise<void> {
  const session = startHeadless(world, ALLOW_TOOLS)
  for (let round = 0; round <= SPAWNS; round++) {
    const times = await delegate(world, session.say, round < SPAWNS ? TASK : LONG_BRIEF)
    const [spawn = Number.NaN, ...steps] = times.slice(1).map((at, index) => at - (times[index] ?? at))
    samples[round < SPAWNS ? 'spawn' : 'long'].push(spawn)
    samples.step.push(...steps)
  }
  await session.end()
}

const sides = [await passThrough({ hasToolHook: true }), await createWorld({ options: { judge: 'embedded' } })].map(
  world => ({
    world,
    samples: { spawn: [], long: [], step: [] } as Samples,
  }),
)
try {
  for (let round = 0; round < SESSIONS; round++) {
    for (const { world, samples } of sides) await sampleSession(world, samples)
  }
  const rows: [keyof Samples, string][] = [
    ['spawn', 'Agent call to first request'],
    ['long', 'the same with a 100 kB brief'],
    ['step', "subagent's tool step (target: 2 ms more)"],
  ]
  for (const [key, label] of rows) {
    const [bare = 0, routed = 0] = sides.map(({ samples }) => median(samples[key]))
    const figures = `${bare.toFixed(1)} → ${routed.toFixed(1)} ms, ${(routed - bare).toFixed(1)} ms more`
    console.log(`${label.padEnd(46)} ${figures}, ${(routed / bare).toFixed(2)} times`)
  }
} finally {
  await Promise.all(sides.map(({ world }) => world.close()))
}
