import type { EngineInterface, ToolCallInput, ToolCallResult } from 'claude-code'
import { type ToolOutcome, tally } from '../src/host/failures'
import { save } from './save'
import { advance, apply, type Session } from './session'

const STOP_AND_ASK =
  'tiergear: this keeps failing and there is no higher effort to give it. Do not try again. Tell the user what you tried and what still fails, and ask how to go on.'

/** Undefined for a call that a plugin refused, which never ran. */
export function outcomeOf(e: ToolCallInput, result: ToolCallResult): ToolOutcome | undefined {
  if (result.deny !== undefined) return undefined

  return { tool: e.tool, input: e as Record<string, unknown>, error: result.isError ? (result.text ?? '') : undefined }
}

/** Counts one of the main loop's tool calls. The next step carries any rise; at the top, Claude is told to stop. */
export function climb($: EngineInterface, session: Session, e: ToolCallInput, result: ToolCallResult): ToolCallResult {
  const outcome = outcomeOf(e, result)
  if (!outcome || session.routing.isManual) return result
  const before = session.failures
  const { failures, signal } = tally(before, outcome, session.rules.options.stuckFailures)
  session.failures = failures
  if (failures.checks !== before.checks) $.ui.invalidate('ui.render')
  if (signal === 'recovered') advance(session, { kind: 'recovered' })
  if (signal !== 'failures') return result

  const reason = apply(session, { kind: 'failures' }, 'failures')?.reason
  const { turn } = session
  if (reason === 'stuck' || !turn) return result
  save($, session)
  const isAtTop = reason === 'stuck at max' || reason === 'at ceiling'
  if (!isAtTop || turn.isToldToStop || session.isShadow) return result
  turn.isToldToStop = true

  return { ...result, context: [...(result.context ?? []), STOP_AND_ASK] } as ToolCallResult
}
