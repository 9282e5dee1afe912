import type { AgentSpawnInput, AgentSpawnResult, EngineInterface } from 'claude-code'
import { type Briefing, Subagent } from '../../src/conversation/subagent'
import { traitsOf } from '../../src/core/models'
import { isHigher } from '../../src/core/routes'
import { isAbove } from '../../src/core/tiers'
import { NO_TOTALS } from '../../src/costs/totals'
import { isReadOnlyAgent, tierOfAgent } from '../../src/delegation/agents'
import { assessBrief, isBriefInDoubt, type StartReason } from '../../src/delegation/assess'
import { policyForSubagents, startCourse } from '../../src/delegation/course'
import { briefJudge } from '../../src/delegation/rate-brief'
import { HOW_TO_ESCALATE } from '../../src/delegation/setbacks'
import type { Hearing } from '../../src/judges/consultation'
import type { Brief } from '../../src/judges/embedded/brief'
import { idOf } from '../../src/routing/account'
import { CHARS_PER_TOKEN, refreshFacts } from '../session/facts'
import { consult } from '../session/judge'
import { briefRequirement } from '../session/project'
import { save } from '../session/save'
import type { Plugin, Session } from '../session/state'
import { namedBy } from './named'

type NextSpawn = ((e: AgentSpawnInput) => Promise<AgentSpawnResult>) & { signal: AbortSignal }

/** How long an unknown loop's first step waits for the spawns under way to learn their ids. */
const SPAWN_WAIT_MS = 1000

/** A finished subagent is remembered because it can be resumed. One that is forgotten runs as it would have. */
const MAX_REMEMBERED = 200

function keep({ subagents }: Plugin, subagent: Subagent): void {
  subagents.set(subagent.spawned.id, subagent)
  if (subagents.size <= MAX_REMEMBERED) return
  const idle = [...subagents.values()].find(({ course, run }) => course && run.totals === NO_TOTALS)
  if (idle) subagents.delete(idle.spawned.id)
}

async function judgedTask(
  $: EngineInterface,
  session: Session,
  brief: Brief,
  signal: AbortSignal,
): Promise<Omit<Briefing, 'requirement'>> {
  const { conversation, plugin } = session
  const policy = policyForSubagents(conversation.routing, conversation.policy)
  let hearing: Hearing | undefined
  const assessment = await assessBrief(brief, policy, async () => {
    const { health, ...heard } = await consult($, plugin, {
      question: { prompt: brief.prompt },
      embedded: briefJudge(brief),
      isFirstTurn: true,
      isWorthAsking: own => conversation.mayAskHaiku && isBriefInDoubt(own),
      health: session.health,
      now: policy.situation.now,
      signal,
    })
    session.health = health
    hearing = heard

    return heard.answer
  })

  return { assessment, judge: hearing?.answer.judge, calls: hearing?.calls }
}

/** The tools and instructions that every request carries. The whole conversation is an upper bound that costs nothing. */
async function prefixTokens($: EngineInterface, session: Session): Promise<number> {
  const { facts } = session.conversation
  const upperBound = facts.contextTokens ?? 0
  const smallest = Math.min(...(['haiku', 'sonnet'] as const).map(model => traitsOf(idOf(model, facts)).window))
  if (upperBound < smallest / 2) return upperBound
  const { breakdown } = (await $.session.usage({ breakdown: 'summary' })).context
  const messages = breakdown?.categories.find(({ id }) => id === 'messages')?.tokens ?? 0

  return breakdown ? breakdown.totalTokens - messages : upperBound
}

/** A teammate outlives its brief, and a workflow's agent may show a placeholder for one. */
function exemption(e: AgentSpawnInput): StartReason | undefined {
  if (e.fork) return 'fork'
  if (e.isTeammate) return 'teammate'
  if (e.workflow) return 'workflow'

  return e.resume ? 'resumed' : undefined
}

/** A message that resumes a subagent can raise it, and lowers nothing. */
async function resume(
  $: EngineInterface,
  session: Session,
  subagent: Subagent,
  { prompt }: AgentSpawnInput,
  signal: AbortSignal,
): Promise<void> {
  const { course, spawned, conversation } = subagent
  const { agent, tasks } = spawned
  if (prompt && !prompt.includes(tasks.at(-1) ?? prompt)) tasks.push(prompt)
  if (!prompt || !course || !spawned.isRouted || !conversation.isDeciding) return
  const { assessment, calls } = await judgedTask($, session, { agent, prompt }, signal)
  subagent.bookJudges(calls)
  const fresh = startCourse({ agent, assessment, own: course.own }, subagent.policy)
  if (isHigher(fresh.sent, course.sent) && subagent.escalate('harder message', fresh)) save($, session)
}

/** Judges a subagent's task. Its requests are routed step by step, so that each can fall back to what it would have been. */
export async function spawn(
  $: EngineInterface,
  session: Session,
  e: AgentSpawnInput,
  next: NextSpawn,
): Promise<AgentSpawnResult> {
  const { plugin, conversation } = session
  const known = e.resume && plugin.subagents.get(e.resume.agentId)
  if (known) {
    await resume($, session, known, e, next.signal)

    return next(e)
  }
  const { subagentType: agent, description, prompt } = e
  const task = `${description}\n\n${prompt}`
  const isWanted = plugin.options.subagents !== 'off' && conversation.isDeciding
  const isForAll = plugin.options.subagents === 'all'
  const [namer, requirement] = await Promise.all([
    namedBy($, session, e),
    briefRequirement($, session, task),
    isWanted && refreshFacts($, session, 0),
  ])
  const exempt = exemption(e) ?? (namer && !isForAll ? 'named' : undefined)
  const briefing: Briefing =
    isWanted && !exempt
      ? { ...(await judgedTask($, session, { agent, description, prompt }, next.signal)), requirement }
      : { assessment: { reason: exempt ?? 'not routed' } }
  const { tier } = briefing.assessment
  const contextTokens = tier && (await prefixTokens($, session)) + Math.ceil(task.length / CHARS_PER_TOKEN)
  const isTold = tier && isAbove('deep', tier) && !tierOfAgent(agent) && conversation.mayAct

  const started = next(isTold ? { ...e, prompt: `${prompt}\n\n${HOW_TO_ESCALATE}` } : e).then(result => {
    // Claude Code's own agents can name a model too. Explore's is only a cap on the one that it inherits.
    const isOwnChoice = result.model !== e.parentModel && !isReadOnlyAgent(agent) && !tierOfAgent(agent)
    const isKept = isWanted && !exempt && isOwnChoice && !isForAll
    const subagent = new Subagent(conversation, {
      id: result.agentId ?? '',
      agent,
      name: e.name,
      tasks: [task],
      briefing: isKept ? { ...briefing, assessment: { reason: 'named' } } : briefing,
      isRouted: isWanted && !exempt && !isKept,
      isLogged: isWanted || plugin.options.verifier === 'all',
      isInheriting: e.fork || (result.model === e.parentModel && namer !== 'model' && !tierOfAgent(agent)),
      contextTokens,
    })
    subagent.bookJudges(briefing.calls)
    if (result.agentId) keep(plugin, subagent)

    return result
  })
  plugin.spawning.add(started)

  return started.finally(() => plugin.spawning.delete(started))
}

/** Undefined for a loop that no spawn announced: a skill's fork, a compaction. */
export async function subagentAt(
  $: EngineInterface,
  { subagents, spawning }: Plugin,
  { agentId = '', index }: { agentId?: string; index: number },
): Promise<Subagent | undefined> {
  // A subagent's first step can overtake the answer that gives its id.
  if (!subagents.has(agentId) && index === 0 && spawning.size > 0) {
    const waiting = new AbortController()
    const timeout = $.clock.sleep(SPAWN_WAIT_MS, { signal: waiting.signal }).catch(() => undefined)
    await Promise.race([Promise.allSettled(spawning), timeout])
    waiting.abort()
  }

  return subagents.get(agentId)
}
