import type { EngineInterface } from 'claude-code'
import { certainOf } from '../../src/core/verdict'
import { isPaused } from '../../src/judges/health'
import { labelTurns } from '../../src/judges/labeller'
import { completer, isJoinedByHaiku } from '../session/judge'
import { save } from '../session/save'
import type { Session } from '../session/state'

async function labelBatch($: EngineInterface, session: Session): Promise<void> {
  const { conversation, plugin } = session
  const turns = conversation.learning.takeBatch()
  if (turns.length === 0 || isPaused(session.health, 'haiku', Date.now()) || !(await isJoinedByHaiku($, plugin))) return
  plugin.openSteps += 1
  const { tiers, call } = await labelTurns(turns, completer($), text => $.session.redact(text)).finally(() => {
    plugin.openSteps -= 1
  })
  for (const [index, { question }] of turns.entries()) {
    const tier = tiers[index]
    if (tier) conversation.learning.teach(question, certainOf(tier), 'judge')
  }
  if (call) conversation.bookJudges([call])
  conversation.logSavings()
  save($, session)
}

/** Call when a turn has ended. Nothing waits for the answer. */
export function labelSoon($: EngineInterface, session: Session): void {
  const { learning, mayAct, mayAskHaiku } = session.conversation
  if (!learning.hasBatch || !mayAct || !mayAskHaiku) return
  $.clock.after(0, () => void labelBatch($, session).catch(() => undefined))
}
