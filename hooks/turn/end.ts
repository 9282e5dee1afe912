import type { EngineInterface, ToolCallInput, ToolCallResult, TurnCompleteInput } from 'claude-code'
import type { Loop } from '../../src/conversation/loop'
import type { ToolReport } from '../../src/host/failures'
import { save } from '../session/save'
import { settle } from '../session/savings'
import type { Session } from '../session/state'

/** Undefined for a call that a plugin refused, which never ran. */
export function reportOf(e: ToolCallInput, result: ToolCallResult): ToolReport | undefined {
  if (result.deny !== undefined) return undefined

  const error = result.isError ? (result.text ?? '') : undefined

  return { tool: e.tool, input: e as Record<string, unknown>, error, id: e.tool_use_id, output: result.result }
}

/** Counts one of the main loop's tool calls, and returns its result as Claude should read it. */
export function afterTool(
  $: EngineInterface,
  session: Session,
  e: ToolCallInput,
  result: ToolCallResult,
): ToolCallResult {
  const { conversation, turn, log } = session
  const report = reportOf(e, result)
  const [logged, { checks }] = [log.added, conversation.state.failures]
  const word = report && turn?.toolRan(report)
  if (log.added !== logged) save($, session)
  else if (conversation.state.failures.checks !== checks) $.ui.invalidate('ui.render')

  return word ? ({ ...result, context: [...(result.context ?? []), word] } as ToolCallResult) : result
}

/** Blocks a loop's Stop with `block`, or passes it on as the user's own hooks would have seen it. */
export function stopOf<Stop extends { stop_hook_active: boolean }>(
  loop: Loop,
  e: Stop,
  block: string | undefined,
): Stop {
  return { ...e, stop_hook_active: loop.isUsersStopHookActive(e.stop_hook_active, block !== undefined) }
}

export async function endTurn($: EngineInterface, session: Session, e: TurnCompleteInput): Promise<void> {
  const { turn, plugin, conversation } = session
  const settling = settle($, session)
  Object.assign(session, { turn: undefined, submission: undefined })
  const resumption = turn?.takeResumption()
  if (resumption && !e.isAborted) {
    // Another plugin answered Stop first. The work is picked up in a turn of its own, and no other is paused.
    plugin.isStopTaken = true
    conversation.facts.maySpeak = false
    $.prompt.submit({ text: resumption }).catch(() => undefined)
  }
  turn?.end(e.answer)
  save($, session)
  if (await settling) save($, session)
}
