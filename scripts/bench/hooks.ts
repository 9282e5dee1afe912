// What tiergear adds in the real Claude Code, against a plugin that only passes `turn.step` through, in the same run.
import { setTimeout as sleep } from 'node:timers/promises'
import { ALLOW_TOOLS, type Headless, print, startHeadless } from '../../test/rig/headless'
import { startTerminal } from '../../test/rig/terminal'
import { createWorld, until, type World } from '../../test/rig/world'
import { compareSides, gapsIn, type Samples } from './sides'

type Tool = { name: string; input: object }

const PROMPTS = [
  'why does the importer drop the last row of some files?',
  'add a retry with backoff to the webhook sender',
  'ok, now update the changelog',
  'could the two workers ever take the same job?',
  'run the linter',
]
const LONG_PROMPT = `why does this fail?\n${'2027-01-02 12:00:01 WARN upstream timed out\n'.repeat(120_000)}`
const [ROUNDS, STARTS, TURNS, STEPS] = [8, 4, 20, 25]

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

async function timeOf(job: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await job()

  return performance.now() - start
}

async function inTurn(count: number, sample: (prompt: string) => Promise<number>): Promise<number[]> {
  const times: number[] = []
  for (let index = 0; index < count; index++) times.push(await sample(PROMPTS[index % PROMPTS.length] ?? ''))

  return times
}

async function toolSteps(world: World, session: Headless, toolFor: (index: number) => Tool): Promise<number[]> {
  const { requests } = world.api
  world.api.script = () => (requests.length < STEPS ? { tools: [toolFor(requests.length)] } : undefined)
  await promptToRequest(world, session, 'go through each of the files')
  world.api.script = () => undefined

  return gapsIn(world.main().map(({ at }) => at))
}

async function enterToRequest(world: World): Promise<number[]> {
  const terminal = await startTerminal(world)
  const times = await inTurn(TURNS / 2, async prompt => {
    terminal.press(prompt)
    await sleep(400)
    world.api.requests.length = 0
    const start = performance.now()
    terminal.press('Enter')

    return (await until(() => world.main()[0])).at - start
  })
  terminal.kill()

  return times
}

async function sample(world: World): Promise<Samples> {
  const starts = await inTurn(STARTS, () => timeOf(() => print(world, 'hi')))
  const session = startHeadless(world, ALLOW_TOOLS)
  await sleep(1500)
  const first = await promptToRequest(world, session, 'add pagination to the orders endpoint')
  const later = await inTurn(TURNS, prompt => promptToRequest(world, session, prompt))
  const read = await toolSteps(world, session, index => ({
    name: 'Read',
    input: { file_path: world.write(`project/file-${index}.txt`, 'text') },
  }))
  const bash = await toolSteps(world, session, index => ({ name: 'Bash', input: { command: `echo ${index}` } }))
  // The host sends no request this large, so the time is to its answer.
  const long = await timeOf(() => session.say(LONG_PROMPT))
  await session.end()

  return {
    'claude -p, start to exit': starts,
    'first prompt to request': [first],
    'later prompt to request': later,
    'Enter to request, in the terminal': await enterToRequest(world),
    '5 MB prompt': [long],
    'tool step, Read': read,
    'tool step, Bash': bash,
  }
}

await compareSides(await tiergear(), ROUNDS, sample)
