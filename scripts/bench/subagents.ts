// What tiergear adds to a subagent that it moves down, against a plugin that only passes `turn.step` through.
import { ALLOW_TOOLS, startHeadless } from '../../test/rig/headless'
import { createWorld, type World } from '../../test/rig/world'
import { compareSides, gapsIn, type Samples } from './sides'

const [SESSIONS, SPAWNS, STEPS] = [6, 4, 20]
const TASK = 'Rename the variable `tmp` to `total` in sum.js. No other edits.'
const LONG_BRIEF = `${TASK}\n\n`.repeat(1500)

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

async function sample(world: World): Promise<Samples> {
  const session = startHeadless(world, ALLOW_TOOLS)
  const runs: number[][] = []
  for (const task of [...Array(SPAWNS).fill(TASK), LONG_BRIEF]) {
    runs.push(gapsIn(await delegate(world, session.say, task)))
  }
  await session.end()
  const spawns = runs.flatMap(gaps => gaps.slice(0, 1))

  return {
    'Agent call to first request': spawns.slice(0, -1),
    'the same with a 100 kB brief': spawns.slice(-1),
    "a subagent's tool step, Write": runs.flatMap(gaps => gaps.slice(1)),
  }
}

await compareSides(await createWorld({ options: { judge: 'embedded' } }), SESSIONS, sample)
