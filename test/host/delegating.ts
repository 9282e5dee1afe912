import type { Tier } from '../../src/core/tiers'
import type { ApiRequest, Reply } from '../rig/api'
import { ALLOW_TOOLS, type Headless, startHeadless } from '../rig/headless'
import { startTerminal, type Terminal } from '../rig/terminal'
import { carefulWorld } from '../rig/test-world'
import { until, type World, type WorldOptions } from '../rig/world'

/** An Agent call, and what the model answers to each of that subagent's requests. After the last, "Done." */
export type Job = {
  prompt: string
  type?: string
  input?: object
  /** What the judge makes of it. By default, surely trivial. */
  odds?: Partial<Record<Tier, number>>
  replies?: (project: string) => Reply[]
}

type Plan = WorldOptions & {
  jobs: Job[]
  args?: string[]
  isInTerminal?: boolean
  /** The verifier's answers, in order. After the last, it approves. */
  reviews?: Reply[]
  /** What the user types first, and then to start the turn. */
  before?: string[]
  prompt?: string
  prepare?: (world: World) => unknown
}

export type Delegated = {
  world: World
  session: Pick<Headless, 'id'> & Partial<Headless>
  requestsOf: (job?: number) => ApiRequest[]
  routesOf: (job?: number) => string[]
  linesOf: (job?: number) => Record<string, unknown>[]
  reviews: () => ApiRequest[]
  /** All that the main loop was given after its Agent calls. */
  toldParent: () => string
}

export const RENAME = 'Rename the variable `tmp` to `total` in sum.js. No other edits.'
export const SEARCH: Job = { type: 'Explore', prompt: 'Find where the config file is loaded.' }

export const bash = (command: string): Reply => ({ tools: [{ name: 'Bash', input: { command } }] })
export const write = (file_path: string, content: string): Reply => ({
  tools: [{ name: 'Write', input: { file_path, content } }],
})
export const rejection = (objections: string, fault = 'gaming'): Reply => ({
  text: JSON.stringify({ fault, objections }),
})

const NO_ODDS = { trivial: 0, quick: 0, standard: 0, deep: 0, max: 0, stuck: 0, follows: 0, newTask: 0 }

const isReview = ({ kind, input }: ApiRequest): boolean => kind === 'side' && input.includes('"changes":')

const HAND_OUT = '[deep] Hand this out.'

async function headless(world: World, { jobs, args = [], before = [], prompt = HAND_OUT }: Plan): Promise<Headless> {
  const session = startHeadless(world, [...ALLOW_TOOLS, ...args])
  for (const line of [...before, prompt]) await session.say(line)
  await until(() => session.rows.filter(row => row.subtype === 'task_notification').length >= jobs.length)
  await session.end()

  return session
}

async function inTerminal(world: World, { args = [], prompt = HAND_OUT }: Plan): Promise<Terminal> {
  const terminal = await startTerminal(world, [...ALLOW_TOOLS, ...args])
  await terminal.submit(prompt)
  await until(() => world.log(terminal.id).some(({ type }) => type === 'delegationEnd'))

  return terminal
}

/** Plays one turn in which Claude starts every job at once, and waits for their reports. */
export async function delegate(plan: Plan): Promise<Delegated> {
  const { jobs, reviews = [] } = plan
  const world = await carefulWorld({ ...plan, options: { judge: 'haiku', firstTurnTimeoutMs: 8000, ...plan.options } })
  const { requests } = world.api
  const idOf = (job: number): string | undefined =>
    requests.find(({ agentId, input }) => agentId && input.includes(`(job ${job})`))?.agentId
  const requestsOf = (job = 0): ApiRequest[] =>
    requests.filter(({ kind, agentId }) => kind === 'subagent' && agentId === idOf(job))
  const tools = jobs.map(({ prompt, type = 'general-purpose', input }, job) => ({
    name: 'Agent',
    input: {
      description: 'Task',
      prompt: `${prompt} (job ${job})`,
      subagent_type: type,
      run_in_background: false,
      ...input,
    },
  }))
  world.api.script = async request => {
    const scripted = await plan.script?.(request)
    if (scripted) return scripted
    if (request.kind === 'main') return world.main().length === 1 ? { tools } : undefined
    if (isReview(request)) {
      return reviews[requests.filter(isReview).indexOf(request)] ?? { text: '{"fault":"none","objections":""}' }
    }
    if (request.kind === 'side') {
      const job = jobs.find((_, index) => request.input.includes(`(job ${index})`))

      return { text: JSON.stringify({ ...NO_ODDS, ...(job ? (job.odds ?? { trivial: 1 }) : { deep: 1 }) }) }
    }
    const job = jobs.findIndex((_, index) => request.agentId && idOf(index) === request.agentId)

    return jobs[job]?.replies?.(world.project)[requestsOf(job).indexOf(request)]
  }
  await plan.prepare?.(world)
  const session = await (plan.isInTerminal ? inTerminal : headless)(world, plan)

  return {
    world,
    session,
    requestsOf,
    routesOf: job => requestsOf(job).map(({ route }) => route),
    linesOf: (job = 0) => world.log(session.id).filter(({ id }) => id !== undefined && id === idOf(job)),
    reviews: () => requests.filter(isReview),
    toldParent: () =>
      world
        .main()
        .slice(1)
        .map(({ input }) => input)
        .join('\n'),
  }
}
