import type { AgentSpawnInput, AgentSpawnResult, EngineInterface } from 'claude-code'
import { traitsOf } from '../../src/core/models'
import type { Requirement } from '../../src/core/routes'
import { isAbove } from '../../src/core/tiers'
import { isReadOnlyAgent, tierOfAgent } from '../../src/delegation/agents'
import { assessByRule, assessByVerdict, type Brief, type StartReason } from '../../src/delegation/assess'
import { isHigher, startCourse } from '../../src/delegation/course'
import { briefJudge } from '../../src/delegation/rate-brief'
import { HOW_TO_ESCALATE } from '../../src/delegation/setbacks'
import { floorOf } from '../../src/routing/bounds'
import { idOf } from '../../src/routing/reach'
import { FRESH } from '../../src/routing/state'
import { isPinned } from '../../src/routing/tier-rules'
import { CHARS_PER_TOKEN, refreshFacts } from '../host-facts'
import { consult } from '../judge'
import { bookJudges } from '../savings'
import type { Session } from '../session'
import {
  boundsFor,
  charge,
  type Delegation,
  delegations,
  escalate,
  isActing,
  isDeciding,
  type Judged,
  newRun,
  remember,
} from './delegation'
import { namedBy } from './named'

type NextSpawn = ((e: AgentSpawnInput) => Promise<AgentSpawnResult>) & { signal: AbortSignal }

/** How long an unknown loop's first step waits for the spawns under way to learn their ids. */
const SPAWN_WAIT_MS = 1000

const starting = new Set<Promise<unknown>>()

async function judgedTask(
  $: EngineInterface,
  session: Session,
  brief: Brief,
  signal: AbortSignal,
): Promise<Omit<Judged, 'requirement'>> {
  const { policy } = boundsFor(session)
  const byRule = assessByRule(brief, policy)
  if (byRule) return { assessment: byRule }
  if (isPinned(FRESH, policy)) return { assessment: { tier: floorOf(FRESH, policy), reason: 'pinned' } }
  const { answer, calls, health } = await consult($, session.options, {
    question: { prompt: brief.prompt },
    embedded: briefJudge,
    isFirstTurn: true,
    isModelAtStake: true,
    mayCallModel: !session.facts.isNearLimit,
    health: session.health,
    now: policy.situation.now,
    signal,
  })
  session.health = health
  const unjudged = { reason: answer.kind === 'failed' ? 'no answer' : 'low confidence' } as const
  const assessment = answer.kind === 'verdict' ? assessByVerdict(brief, answer.verdict, policy) : unjudged

  return { assessment, judge: answer.judge, calls }
}

/** The tools and instructions that every request carries. The whole conversation is an upper bound that costs nothing. */
async function prefixTokens($: EngineInterface, session: Session): Promise<number> {
  const { situation } = boundsFor(session).policy
  const upperBound = session.facts.contextTokens ?? 0
  const smallest = Math.min(...['haiku', 'sonnet'].map(model => traitsOf(idOf(model, situation)).window))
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
  delegation: Delegation,
  { prompt }: AgentSpawnInput,
  signal: AbortSignal,
): Promise<void> {
  const { agent, course, tasks } = delegation
  if (prompt && !prompt.includes(tasks.at(-1) ?? prompt)) tasks.push(prompt)
  if (!prompt || !course || !delegation.isRouted || !isDeciding(session)) return
  const { assessment, calls = [] } = await judgedTask($, session, { agent, prompt }, signal)
  charge(session, delegation, () => bookJudges(session, calls))
  const fresh = startCourse({ agent, assessment, own: course.own }, boundsFor(session, delegation.contextTokens))
  if (isHigher(fresh.sent, course.sent)) escalate($, session, delegation, 'harder message', fresh)
}

/** Judges a subagent's task. Its requests are routed step by step, so that each can fall back to what it would have been. */
export async function spawn(
  $: EngineInterface,
  session: Session,
  e: AgentSpawnInput,
  next: NextSpawn,
  requirement?: Requirement,
): Promise<AgentSpawnResult> {
  const known = e.resume && delegations.get(e.resume.agentId)
  if (known) {
    await resume($, session, known, e, next.signal)

    return next(e)
  }
  const { subagentType: agent, description, prompt } = e
  const task = `${description}\n\n${prompt}`
  const isWanted = session.options.subagents !== 'off' && isDeciding(session)
  const isForAll = session.options.subagents === 'all'
  const [namer] = await Promise.all([namedBy($, session, e), isWanted && refreshFacts($, session, 0)])
  const exempt = exemption(e) ?? (namer && !isForAll ? 'named' : undefined)
  const judged: Judged =
    isWanted && !exempt
      ? { ...(await judgedTask($, session, { agent, description, prompt }, next.signal)), requirement }
      : { assessment: { reason: exempt ?? 'not routed' } }
  const { tier } = judged.assessment
  const contextTokens = tier && (await prefixTokens($, session)) + Math.ceil(task.length / CHARS_PER_TOKEN)
  const isTold = tier && isAbove('deep', tier) && !tierOfAgent(agent) && isActing(session)

  const started = next(isTold ? { ...e, prompt: `${prompt}\n\n${HOW_TO_ESCALATE}` } : e).then(result => {
    // Claude Code's own agents can name a model too. Explore's is only a cap on the one that it inherits.
    const isOwnChoice = result.model !== e.parentModel && !isReadOnlyAgent(agent) && !tierOfAgent(agent)
    const isKept = isWanted && !exempt && isOwnChoice && !isForAll
    const delegation: Delegation = {
      id: result.agentId ?? '',
      agent,
      name: e.name,
      tasks: [task],
      judged: isKept ? { ...judged, assessment: { reason: 'named' } } : judged,
      isRouted: isWanted && !exempt && !isKept,
      isLogged: isWanted || session.options.verifier === 'all',
      isInheriting: e.fork || (result.model === e.parentModel && namer !== 'model' && !tierOfAgent(agent)),
      contextTokens,
      run: newRun(),
    }
    if (judged.calls) charge(session, delegation, () => bookJudges(session, judged.calls ?? []))
    if (result.agentId) remember(delegation)

    return result
  })
  starting.add(started)

  return started.finally(() => starting.delete(started))
}

/** Undefined for a loop that no spawn announced: a skill's fork, a compaction. */
export async function delegationAt(
  $: EngineInterface,
  { agentId = '', index }: { agentId?: string; index: number },
): Promise<Delegation | undefined> {
  // A subagent's first step can overtake the answer that gives its id.
  if (!delegations.has(agentId) && index === 0 && starting.size > 0) {
    const waiting = new AbortController()
    const timeout = $.clock.sleep(SPAWN_WAIT_MS, { signal: waiting.signal }).catch(() => undefined)
    await Promise.race([Promise.allSettled(starting), timeout])
    waiting.abort()
  }

  return delegations.get(agentId)
}
