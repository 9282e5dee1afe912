// What tiergear adds in the real Claude Code, against a plugin that only passes `turn.step` through, in the same run.
import { setTimeout as sleep } from 'node:timers/promises'
import { ALLOW_TOOLS, type Headless, print, startHeadless } from '../../test/rig/headless'
import { createWorld, type World } from '../../test/rig/world'
import { median } from './median'
import { passThrough } from './pass-through'

const PROMPTS = [
  'why does the importer drop the last row of some files?',
  'add a retry with backoff to the webhook sender',
  'ok, now update the changelog',
  'could the two workers ever take the same job?',
  'run the linter',
]
const LONG_PROMPT = `why does this fail?\n${'2027-01-02 12:00:01 WARN upstream timed out\n'.repeat(120_000)}`
const [STARTS, SESSIONS, TURNS, STEPS] = [15, 6, 20, 25]

const ALL_ON = { effortPerModel: true, keepCacheWarm: true, compactAfterReply: true, subagents: 'all', verifier: 'all' }
const PROJECT_FILE = {
  floors: [{ tier: 'deep', words: ['billing', 'invoice'], paths: ['src/billing/**'] }],
}

/** Every feature on, in a HOME that has seen much use. */
async function tiergear(): Promise<World> {
  const world = await createWorld({ options: { judge: 'embedded', ...ALL_ON } })
  world.write('project/.claude/tiergear.json', PROJECT_FILE)
  for (let index = 0; index < 10_000; index++) {
    world.write(`home/.local/state/tiergear/status/old-${index}.json`, '{}')
    world.write(`home/.local/state/tiergear/decisions/old-${index}.jsonl`, '{}\n')
  }

  return world
}

async function promptToRequest(world: World, session: Headless, prompt: string): Promise<number> {
  // Nobody types the next prompt within the instant that the last reply ends.
  await sleep(30)
  world.api.requests.length = 0
  const start = performance.now()
  await session.say(prompt)

  return (world.main()[0]?.at ?? Number.NaN) - start
}

type Samples = Record<'start' | 'first' | 'prompt' | 'long' | 'step', number[]>

async function sampleSession(world: World, samples: Samples): Promise<void> {
  const session = startHeadless(world, ALLOW_TOOLS)
  await sleep(1500)
  world.api.script = () => undefined
  samples.first.push(await promptToRequest(world, session, 'add pagination to the orders endpoint'))
  for (let turn = 0; turn < TURNS; turn++) {
    samples.prompt.push(await promptToRequest(world, session, PROMPTS[turn % PROMPTS.length] ?? ''))
  }
  world.api.script = () => {
    const file_path = world.write(`project/file-${world.api.requests.length}.txt`, 'text')

    return world.api.requests.length < STEPS ? { tools: [{ name: 'Read', input: { file_path } }] } : undefined
  }
  await promptToRequest(world, session, 'read each of the files')
  const times = world.main().map(({ at }) => at)
  samples.step.push(...times.slice(1).map((at, index) => at - (times[index] ?? at)))
  world.api.script = () => undefined
  await session.say('/clear')
  samples.long.push(await promptToRequest(world, session, LONG_PROMPT))
  await session.end()
}

const sides = [await passThrough(), await tiergear()].map(world => ({
  world,
  samples: { start: [], first: [], prompt: [], long: [], step: [] } as Samples,
}))
try {
  for (let round = 0; round < STARTS; round++) {
    for (const { world, samples } of sides) {
      const start = performance.now()
      await print(world, 'hi')
      samples.start.push(performance.now() - start)
    }
  }
  for (let round = 0; round < SESSIONS; round++) {
    for (const { world, samples } of sides) await sampleSession(world, samples)
  }
  const rows: [keyof Samples, string][] = [
    ['start', 'claude -p, start to exit (target: 1.5 times)'],
    ['first', 'first prompt to request (target: 10 ms more)'],
    ['prompt', 'later prompt to request (target: 10 ms more)'],
    ['long', '5 MB prompt to request'],
    ['step', 'tool step (target: 2 ms more)'],
  ]
  for (const [key, label] of rows) {
    const [bare = 0, routed = 0] = sides.map(({ samples }) => median(samples[key]))
    const figures = `${bare.toFixed(1)} → ${routed.toFixed(1)} ms, ${(routed - bare).toFixed(1)} ms more`
    console.log(`${label.padEnd(46)} ${figures}, ${(routed / bare).toFixed(2)} times`)
  }
} finally {
  await Promise.all(sides.map(({ world }) => world.close()))
}
