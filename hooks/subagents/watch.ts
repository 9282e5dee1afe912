import type { EngineInterface, On, ToolCallInput, ToolCallResult, TurnStepInput } from 'claude-code'
import { finish, isReviewDue, isVerified, noteReview, takeReport } from '../../src/conversation/review'
import type { Subagent } from '../../src/conversation/subagent'
import { valueAt } from '../../src/core/json'
import { withRequest } from '../../src/costs/ledger'
import { isReadOnlyAgent } from '../../src/delegation/agents'
import { changesIn } from '../../src/delegation/changes'
import { asksForEscalation } from '../../src/delegation/setbacks'
import { refreshFacts } from '../session/facts'
import { completer } from '../session/judge'
import { sessionOf } from '../session/open'
import { onOwnModel } from '../session/own-model'
import { save } from '../session/save'
import { activeSession, type Plugin, type Session } from '../session/state'
import { reportOf, stopOf } from '../turn/end'
import { type NextStep, replyIn, type StepStream, send, sentIn } from '../turn/send'
import { spawn, subagentAt } from './spawn'

/** After `/clear`, a background subagent can be the first to need the session. */
async function find(
  $: EngineInterface,
  plugin: Plugin,
  agentId = '',
): Promise<{ session: Session; subagent: Subagent } | undefined> {
  const subagent = plugin.subagents.get(agentId)
  const session = subagent && (await sessionOf($, plugin))

  return session && { session, subagent }
}

/** Saves if `act` logs anything. */
async function saving<Result>($: EngineInterface, session: Session, act: () => Result): Promise<Awaited<Result>> {
  const logged = session.log.added
  const result = await act()
  if (session.log.added !== logged) save($, session)

  return result
}

/** One request of any loop but the main one. */
export async function* subagentStep(
  $: EngineInterface,
  session: Session,
  asked: TurnStepInput,
  next: NextStep,
): StepStream {
  const { plugin, conversation } = session
  plugin.openSteps += 1
  try {
    const subagent = await subagentAt($, plugin, asked)
    const e = subagent?.spawned.isInheriting ? onOwnModel(plugin, asked) : asked
    if (subagent) {
      const plan = await saving($, session, () => subagent.plan(sentIn(e)))

      return yield* send($, session, { loop: subagent, plan, e }, next)
    }
    const result = yield* next(e)
    const reply = replyIn(result)
    // Left out, it would be taken for one of the host's side requests.
    if (reply && conversation.mayAct) {
      conversation.book(ledger => withRequest(ledger, e.agentId ?? '', { ...reply, at: Date.now() }, reply))
    }

    return result
  } finally {
    plugin.openSteps -= 1
  }
}

/** Keeps a subagent's changes for the verifier, and counts its failures. The next step carries any rise. */
export async function afterSubagentTool(
  $: EngineInterface,
  plugin: Plugin,
  e: ToolCallInput,
  result: ToolCallResult,
): Promise<void> {
  const [found, report] = [await find($, plugin, e.agentId), reportOf(e, result)]
  if (!found?.session.conversation.isOn || !report) return
  const { session, subagent } = found
  const { run, spawned } = subagent
  const { verifier } = plugin.options
  // A tool can end before the response that called it does, which is when it is known whether the agent ran below.
  if (verifier !== 'off' && (spawned.isRouted || isVerified(subagent, verifier))) {
    const { isError, isReadOnly } = result
    run.changes.push(
      ...changesIn(
        { ...report, result: report.error ?? result.result, isError, isReadOnly },
        isReadOnlyAgent(spawned.agent),
      ),
    )
  }
  if (!subagent.isStuckAfter(report)) return
  await refreshFacts($, session, 0)
  await saving($, session, () => subagent.escalate('failures'))
}

export async function endSubagentRun($: EngineInterface, plugin: Plugin, agentId: string): Promise<void> {
  const { session, subagent } = (await find($, plugin, agentId)) ?? {}
  if (!session || !subagent) return
  await saving($, session, () => {
    // A run that fails or is stopped ends with no review, perhaps just after a rejection.
    const reason = 'was not asked, because the run ended early'
    if (isReviewDue(subagent, plugin.options.verifier)) noteReview(subagent, { verdict: 'unverified', reason })
    subagent.endRun()
  })
}

async function objectionsTo(
  $: EngineInterface,
  session: Session,
  subagent: Subagent,
  report: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const setting = session.plugin.options.verifier
  if (asksForEscalation(report) || isReviewDue(subagent, setting)) await refreshFacts($, session, 0)
  const verifier = { setting, signal, complete: completer($, signal), redact: (text: string) => $.session.redact(text) }

  return saving($, session, () => finish(subagent, report, verifier))
}

export function watchSubagents(on: On, plugin: Plugin): void {
  on('agent.spawn', async ($, e, next) => {
    const session = await sessionOf($, plugin)

    // Even while tiergear is off, a subagent must not inherit a model that only stands in for the own one.
    return session && (session.conversation.isOn || plugin.standIn) ? spawn($, session, e, next) : next(e)
  })

  on('tool.call', { tool: 'Agent' }, async (_$, e, next) => {
    if (!e.effort || !e.tool_use_id) return next(e)
    plugin.callsNamingEffort.add(e.tool_use_id)
    const result = await next(e)
    plugin.callsNamingEffort.delete(e.tool_use_id)

    return result
  })

  // What a subagent is told later is part of the task that its changes are held against.
  on('tool.call', { tool: 'SendMessage' }, (_$, e, next) => {
    const [to, message] = [valueAt(e, 'to'), valueAt(e, 'message')]
    const known = activeSession(plugin) ? [...plugin.subagents.values()].map(({ spawned }) => spawned) : []
    if (typeof message === 'string') known.findLast(({ id, name }) => id === to || name === to)?.tasks.push(message)

    return next(e)
  })

  // In auto mode the report goes out through this tool, before the subagent stops.
  on('tool.call', { tool: /^SubagentHandback$/ }, async ($, e, next) => {
    const found = await find($, plugin, e.agentId)
    if (!found) return next(e)
    const deny = await objectionsTo($, found.session, found.subagent, String(valueAt(e, 'message') ?? ''), next.signal)
    found.subagent.run.isHandedBack = !deny

    return deny ? { deny } : next(e)
  })

  on('classic.SubagentStop', async ($, e, next) => {
    const found = await find($, plugin, e.agent_id)
    if (!found) return next(e)
    const { session, subagent } = found
    const report = e.last_assistant_message ?? ''
    const block =
      subagent.takeResumption() ??
      (subagent.run.isHandedBack ? undefined : await objectionsTo($, session, subagent, report, next.signal))
    const stop = stopOf(subagent, e, block)

    return block ? { block } : next(stop)
  })

  on('agent.report', async (_$, e, next) => {
    const result = await next(e)
    const subagent = plugin.subagents.get(e.agentId)

    return subagent && result.text !== undefined ? { ...result, text: takeReport(subagent, result.text) } : result
  })
}
