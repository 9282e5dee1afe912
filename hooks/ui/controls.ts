import type { EngineInterface } from 'claude-code'
import { byHand } from '../../src/conversation/by-hand'
import type { Choice } from '../../src/display/choices'
import type { Decision, HandEvent } from '../../src/routing/events'
import { recall } from '../session/resume'
import { save } from '../session/save'
import type { Session } from '../session/state'
import { writeIsOn } from '../session/store'

/** Something that the user does with the band or the command. */
export function act($: EngineInterface, session: Session, event: HandEvent): Decision | undefined {
  const decision = byHand(session.conversation, event, session.turn)
  save($, session)

  return decision
}

export function choose($: EngineInterface, session: Session, choice: Choice): Decision | undefined {
  return act($, session, choice === 'manual' ? { kind: 'manual' } : { kind: 'pick', tier: choice })
}

/** False when the choice holds for this session but could not be remembered. */
export async function setIsOn($: EngineInterface, session: Session, isOn: boolean): Promise<boolean> {
  const { conversation } = session
  const { state } = conversation
  if (isOn && !conversation.isOn && !state.routing.session.isManual) state.memory = await recall($, undefined)
  if (!isOn) {
    session.turn?.end('')
    Object.assign(session, { turn: undefined, submission: undefined })
  }
  conversation.isOn = isOn
  save($, session)

  return writeIsOn($, isOn).then(
    () => true,
    () => false,
  )
}
