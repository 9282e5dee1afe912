import type { EngineInterface } from 'claude-code'
import { NO_MEMORY, remember } from '../src/judges/conversation'
import { resumeMessage } from './pause'
import { save } from './save'
import { logSavings } from './savings'
import { addToLog, advance, nextSent, type Session } from './session'

export function endTurn($: EngineInterface, session: Session, reply: string): void {
  const { turn } = session
  session.turn = undefined
  // A pause that was interrupted must not resume the next turn's Stop.
  resumeMessage()
  advance(session, { kind: 'turnEnded' })
  if (turn?.isChangedByHand) session.shown = { ...session.shown, running: nextSent(session) }
  if (turn?.pendingLine) addToLog(session, turn.pendingLine)
  if (session.routing.isManual) session.memory = NO_MEMORY
  else if (turn?.prompt) {
    const { prompt, isTyped, verdict, requests } = turn
    const work = { tools: [...turn.tools], requests, filesEdited: turn.filesEdited.size }
    session.memory = remember(session.memory, { prompt, reply, isTyped, verdict, ...work })
  }
  logSavings($, session)
  save($, session)
}
