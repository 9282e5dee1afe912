import type { TurnStepInput } from 'claude-code'
import { shortNameOf, traitsOf } from '../src/core/models'
import type { Sent } from '../src/core/routes'
import { pairOf } from '../src/display/line'
import type { Step } from './fallback'

/** By agent id. The main loop has none. */
const paused = new Map<string | undefined, string>()

/** Whether a step that holds only tool results is unable to make this change: of effort, or, safely, of model. */
export function needsPause(from: Sent, to: Sent): boolean {
  if (shortNameOf(from.model) !== shortNameOf(to.model)) return true

  return from.effort !== to.effort && traitsOf(from.model).hasEffortPerMessage
}

/**
 * A step that holds only tool results cannot carry a new effort. This answers it in the model's place; the loop's Stop
 * hook then blocks with `resumeMessage`, and the request that follows begins with a message, which can. The host
 * limits Stop blocks in a row, but counts afresh after a tool call, and every pause follows one.
 */
export async function* pause(e: TurnStepInput, to: Sent): Step {
  const answer = `Switching to ${pairOf(to)}.`
  paused.set(e.agentId, `tiergear moved this work to ${pairOf(to)}. Carry on from the tool results above.`)
  yield { kind: 'text', index: 0, text: answer }
  yield { kind: 'stop', stopReason: 'end_turn', usage: null }

  return { turnId: e.turnId, index: e.index, answer, toolUses: [], stopReason: 'end_turn', usage: null }
}

/** What to block a Stop with, if that loop stopped only to pause. Answers once. */
export function resumeMessage(agentId?: string): string | undefined {
  const message = paused.get(agentId)
  paused.delete(agentId)

  return message
}

/**
 * What to pass on for a Stop, once `block` is known. After a block of tiergear's the host would tell the user's own
 * hooks that one of them is active, and many then do nothing.
 */
export function forUsersHooks<Stop extends { stop_hook_active: boolean }>(
  run: { isStopFlagOurs?: boolean },
  e: Stop,
  block: string | undefined,
): Stop {
  const isFlagOurs = run.isStopFlagOurs === true
  run.isStopFlagOurs = block !== undefined && (isFlagOurs || !e.stop_hook_active)

  return isFlagOurs ? { ...e, stop_hook_active: false } : e
}
