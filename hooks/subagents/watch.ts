import type { EngineInterface, On, PluginOptions, ToolCallInput, ToolCallResult } from 'claude-code'
import { valueAt } from '../../src/core/json'
import { isReadOnlyAgent } from '../../src/delegation/agents'
import { changesIn } from '../../src/delegation/changes'
import { tallySetback } from '../../src/delegation/setbacks'
import { refreshFacts } from '../host-facts'
import { outcomeOf } from '../ladder'
import { activeSession, openSession, sessionOf } from '../open-session'
import { forUsersHooks, resumeMessage } from '../pause'
import { briefRequirement } from '../project'
import type { Session } from '../session'
import { type Delegation, delegations, escalate, newRun, record } from './delegation'
import { finish, isVerified, noteUnreviewed } from './finish'
import { callsNamingEffort } from './named'
import { spawn } from './spawn'

function find(agentId = ''): { session: Session; delegation: Delegation } | undefined {
  const session = openSession()
  const delegation = session && delegations.get(agentId)

  return delegation && { session, delegation }
}

/** Keeps a subagent's changes for the verifier, and counts its failures. The next step carries any rise. */
export async function noteSubagentTool($: EngineInterface, e: ToolCallInput, result: ToolCallResult): Promise<void> {
  const [found, outcome] = [find(e.agentId), outcomeOf(e, result)]
  if (!found || !outcome) return
  const { session, delegation } = found
  const { run, agent } = delegation
  // A tool can end before the response that called it does, which is when it is known whether the agent ran below.
  if (session.options.verifier !== 'off' && (delegation.isRouted || isVerified(session, delegation))) {
    const { isError, isReadOnly } = result
    const toolRun = { ...outcome, result: outcome.error ?? result.result, isError, isReadOnly }
    run.changes.push(...changesIn(toolRun, isReadOnlyAgent(agent)))
  }
  if (!delegation.isRouted || run.isRising) return
  const { setbacks, isStuck } = tallySetback(run.setbacks, outcome, session.rules.options.stuckFailures)
  run.setbacks = setbacks
  if (!isStuck) return
  run.isRising = true
  await refreshFacts($, session, 0)
  escalate($, session, delegation, 'failures')
}

export function endSubagentRun($: EngineInterface, agentId: string): void {
  // A pause that was interrupted must not resume a later run's stop.
  resumeMessage(agentId)
  const found = find(agentId)
  if (!found) return
  const { session, delegation } = found
  noteUnreviewed($, session, delegation)
  const { totals, note } = delegation.run
  record($, session, delegation, { type: 'delegationEnd', answeredBy: delegation.answeredBy, totals })
  delegation.run = { ...newRun(), note }
}

export function watchSubagents(on: On, options: PluginOptions): void {
  on('agent.spawn', async ($, e, next) => {
    const session = await sessionOf($, options)
    // Even while tiergear is off, a subagent must not inherit the routed model that a resumed session started on.
    if (!session || !(session.isOn || session.restoredModel)) return next(e)

    return spawn($, session, e, next, await briefRequirement($, session, `${e.description}\n\n${e.prompt}`))
  })

  on('tool.call', { tool: 'Agent' }, async (_$, e, next) => {
    if (!e.effort || !e.tool_use_id) return next(e)
    callsNamingEffort.add(e.tool_use_id)
    const result = await next(e)
    callsNamingEffort.delete(e.tool_use_id)

    return result
  })

  // What a subagent is told later is part of the task that its changes are held against.
  on('tool.call', { tool: 'SendMessage' }, (_$, e, next) => {
    const [to, message] = [valueAt(e, 'to'), valueAt(e, 'message')]
    const known = activeSession() ? [...delegations.values()] : []
    if (typeof message === 'string') known.findLast(({ id, name }) => id === to || name === to)?.tasks.push(message)

    return next(e)
  })

  // In auto mode the report goes out through this tool, before the subagent stops.
  on('tool.call', { tool: /^SubagentHandback$/ }, async ($, e, next) => {
    await sessionOf($, options)
    const found = find(e.agentId)
    if (!found) return next(e)
    const deny = await finish($, found.session, found.delegation, String(valueAt(e, 'message') ?? ''), next.signal)
    found.delegation.run.isHandedBack = !deny

    return deny ? { deny } : next(e)
  })

  on('classic.SubagentStop', async ($, e, next) => {
    await sessionOf($, options)
    const resumed = resumeMessage(e.agent_id)
    const found = find(e.agent_id)
    if (!found) return resumed ? { block: resumed } : next(e)
    const { session, delegation } = found
    const { run } = delegation
    const report = e.last_assistant_message ?? ''
    const block = resumed ?? (run.isHandedBack ? undefined : await finish($, session, delegation, report, next.signal))
    const stop = forUsersHooks(run, e, block)

    return block ? { block } : next(stop)
  })

  on('agent.report', async (_$, e, next) => {
    const result = await next(e)
    const run = find(e.agentId)?.delegation.run
    const note = run?.note
    if (!run || !note || result.text === undefined) return result
    run.note = undefined

    return { ...result, text: `${note}\n\n${result.text}` }
  })
}
