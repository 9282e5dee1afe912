import type { EngineInterface, TurnStepInput } from 'claude-code'
import { shortNameOf } from '../src/core/models'
import type { Tier } from '../src/core/tiers'
import { certainOf } from '../src/core/verdict'
import type { Choice } from '../src/display/choices'
import { NO_FAILURES } from '../src/host/failures'
import { NO_MEMORY, withPick } from '../src/judges/conversation'
import { resumedWithoutRecord } from '../src/records/session-record'
import type { Decision, RoutingEvent } from '../src/routing/events'
import { offerOf } from '../src/routing/model-rules'
import { writeIsOn } from './project-switch'
import { recall } from './recall'
import { save } from './save'
import { addToLog, apply, policyOf, type Session } from './session'
import { onOwnModel } from './step'

function byHand($: EngineInterface, session: Session, event: RoutingEvent): Decision | undefined {
  const decision = apply(session, event, 'manual')
  save($, session)

  return decision
}

export function choose($: EngineInterface, session: Session, choice: Choice): Decision | undefined {
  session.failures = NO_FAILURES
  // The first prompt after manual ends is the task that the judge reads.
  session.memory = choice === 'manual' ? NO_MEMORY : withPick(session.memory, choice)
  if (choice !== 'manual' && session.turn) session.turn.verdict = certainOf(choice)

  return byHand($, session, choice === 'manual' ? { kind: 'manual' } : { kind: 'pick', tier: choice })
}

export function setFloor($: EngineInterface, session: Session, tier: Tier): Decision | undefined {
  return byHand($, session, { kind: 'floor', tier })
}

export function answerOffer($: EngineInterface, session: Session, isAccepted: boolean): Decision | undefined {
  // A double click answers twice.
  const isOffered = offerOf(session.routing, policyOf(session)) !== undefined

  return isOffered ? byHand($, session, { kind: 'offerAnswered', isAccepted }) : undefined
}

/**
 * A main-loop step while tiergear is off. It warms the own model's cache, so once back on, the session carries on from
 * there like one that was never routed, keeping only the bounds and the choice of manual that the user set.
 */
export function passWhileOff(session: Session, asked: TurnStepInput): TurnStepInput {
  const e = onOwnModel(session, asked)
  const { floor, launch, isManual, refused, blocked } = session.routing
  const kept = { floor: floor?.setBy === 'judge' ? undefined : floor, launch, isManual, refused, blocked }
  session.lastModel = shortNameOf(e.model)
  session.routing = { ...resumedWithoutRecord(session.lastModel, Date.now()), ...kept }
  session.facts.ownEffort = undefined
  session.shown = {}

  return e
}

/** False when the choice holds for this session but could not be remembered. */
export async function setIsOn($: EngineInterface, session: Session, isOn: boolean): Promise<boolean> {
  if (isOn && !session.isOn && !session.routing.isManual) session.memory = await recall($, session.memory.firstPrompt)
  if (!isOn) {
    if (session.turn?.pendingLine) addToLog(session, session.turn.pendingLine)
    Object.assign(session, { turn: undefined, failures: NO_FAILURES })
  }
  session.isOn = isOn
  save($, session)

  return writeIsOn($, isOn).then(
    () => true,
    () => false,
  )
}
