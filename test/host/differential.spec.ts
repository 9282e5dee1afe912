import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { familyOf } from '../../src/core/models'
import { ALLOW_TOOLS, print } from '../rig/headless'
import { testWorld } from '../rig/test-world'
import { EASY, HARD, ORDINARY } from './prompts'

/** What every model but the own one does, from the job's `from`th step on. */
const FAULTS = {
  none: undefined,
  400: { status: 400 },
  403: { status: 403 },
  404: { status: 404 },
  429: { status: 429, headers: { 'retry-after': '59' } },
  500: { status: 500 },
  529: { status: 529 },
  'overloaded after a token': { text: 'Let me', breaksWith: 529 },
  'cut off': { text: 'Let me', breaksWith: 'cut' },
  empty: { isEmpty: true },
  blank: { text: ' ' },
  max_tokens: { text: 'Let me', stopReason: 'max_tokens' },
}
const SCHEMA = JSON.stringify({ type: 'object', properties: { steps: { type: 'number' } }, required: ['steps'] })

const script = fc.record({
  prompt: fc.constantFrom(EASY, EASY, ORDINARY, HARD, `[trivial] ${EASY}`, `[quick] ${EASY}`, '[max] hi'),
  job: fc.array(fc.constantFrom('check', 'check', 'check', 'write'), { maxLength: 7, size: 'max' }),
  fault: fc.constantFrom(...Object.keys(FAULTS)),
  from: fc.nat(2),
  spareTurns: fc.constantFrom(undefined, 0, 0, -1),
  hasSchema: fc.boolean(),
  flags: fc.constantFrom([], [], [], ['--effort', 'max'], ['--model', 'sonnet'], ['--no-session-persistence']),
})

/** A model that does the job step by step, wherever the conversation stands, and stops if it is told to. */
function worker({ job, hasSchema }, project) {
  return ({ body, input }) => {
    const done = body.messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result').length
    const answer = { name: 'StructuredOutput', input: { steps: done } }
    if (input.includes('Do not try again')) return { text: 'I gave up.' }
    if (hasSchema && (done === job.length || input.includes('MUST call the StructuredOutput')))
      return { tools: [answer] }
    if (done >= job.length) return { text: `Finished ${done}.` }
    const write = { name: 'Write', input: { file_path: join(project, `file-${done}`), content: `${done}` } }

    return {
      tools: [job[done] === 'write' ? write : { name: 'Bash', input: { command: 'node --test missing.js' } }],
      done,
    }
  }
}

async function outcomeOf(given, ownId) {
  const { prompt, job, fault, from, spareTurns, hasSchema, flags } = given
  const world = await testWorld({ isBare: !ownId, options: { judge: 'embedded' } })
  const work = worker(given, world.project)
  world.api.script = request => {
    const { done = job.length, ...reply } = work(request)
    const isFaulty = ownId && request.model !== ownId && done >= Math.min(from, job.length)

    return (isFaulty && FAULTS[fault]) || reply
  }
  const limit = spareTurns === undefined ? [] : ['--max-turns', `${Math.max(1, job.length + 1 + spareTurns)}`]
  const args = [
    ...ALLOW_TOOLS,
    '--output-format',
    'json',
    ...limit,
    ...(hasSchema ? ['--json-schema', SCHEMA] : []),
    ...flags,
  ]
  const { code, stdout } = await print(world, prompt, args)
  const { subtype, result, structured_output } = JSON.parse(stdout)
  const files = readdirSync(world.project).map(name => [name, readFileSync(join(world.project, name), 'utf8')])

  return { ids: world.main().map(({ model }) => model), outcome: { code, subtype, result, structured_output, files } }
}

const FOUR_TURNS = {
  prompt: EASY,
  job: ['check', 'check', 'check'],
  fault: 'none',
  from: 0,
  hasSchema: false,
  flags: [],
}
const scripts = [
  { ...FOUR_TURNS, spareTurns: 0 },
  { ...FOUR_TURNS, job: [...FOUR_TURNS.job, 'write'], hasSchema: true },
  { ...FOUR_TURNS, job: [...Array(20).fill('check'), 'write'] },
  ...Object.keys(FAULTS).map(fault => ({
    ...FOUR_TURNS,
    job: ['write'],
    fault,
    from: fault.length % 2,
    spareTurns: 0,
  })),
  ...fc.sample(script, { numRuns: Number(process.env.TIERGEAR_TEST_SCRIPTS ?? 12) }),
]

it.each(scripts)('ends as it would without tiergear: %j', async given => {
  const bare = await outcomeOf(given)
  const [ownId] = bare.ids
  const routed = await outcomeOf(given, ownId)

  expect(routed.outcome).toEqual(bare.outcome)
  expect(routed.ids.filter(id => id !== ownId && familyOf(id) === familyOf(ownId))).toEqual([])
})
