import type { EngineInterface, TurnStepInput, TurnStepResult } from 'claude-code'
import type { Sent } from '../../src/core/routes'
import { parseEffort } from '../../src/core/tiers'
import { promptSize, tokensOf } from '../../src/costs/tokens'
import { tierOfAgent } from '../../src/delegation/agents'
import { blockedAfter, type Course, isHigher, obstacleOn, startCourse } from '../../src/delegation/course'
import { pairOf } from '../../src/display/line'
import { rounded } from '../../src/records/log'
import type { Obstacle } from '../../src/routing/events'
import { FRESH } from '../../src/routing/state'
import { attempt, fallbackNotice, type NextStep, type Step } from '../fallback'
import { needsPause, pause } from '../pause'
import { bookRequest } from '../savings'
import { type Session, sayOnce } from '../session'
import { onOwnModel, wasIgnored } from '../step'
import { boundsFor, charge, type Delegation, isActing, record } from './delegation'
import { delegationAt } from './spawn'

/** Only the first request shows the effort that the subagent would have had, so its course is set here. */
function begin($: EngineInterface, session: Session, delegation: Delegation, own: Sent): Course {
  const { agent, judged, contextTokens } = delegation
  const { assessment, requirement, judge, calls } = judged
  const course: Course = delegation.isRouted
    ? startCourse({ agent, assessment, own, requirement }, boundsFor(session, contextTokens))
    : { state: FRESH, own, sent: own }
  const { tier, sent, obstacle } = course
  const confidence = assessment.confidence && rounded(assessment.confidence)
  const details = { reason: assessment.reason, own, confidence, obstacle, judge, calls }
  record($, session, delegation, { type: 'delegation', agent, tier, ...sent, ...details })

  return course
}

function giveUpRoute($: EngineInterface, session: Session, delegation: Delegation, obstacle: Obstacle): void {
  const { course } = delegation
  if (!course) return
  delegation.course = { ...course, sent: course.own }
  record($, session, delegation, { type: 'fallback', obstacle, ...course.own })
}

/** The whole session leaves the route alone, but the main conversation keeps its own unless that is the same one. */
function block(session: Session, course: Course, isBusy: boolean): void {
  session.routing = { ...session.routing, blocked: blockedAfter(course, isBusy, boundsFor(session)) }
}

function noteResponse(session: Session, delegation: Delegation, own: Sent, sent: Sent, result: TurnStepResult): void {
  const { usage, toolUses } = result
  delegation.run.isAwaitingTools = toolUses.length > 0
  if (!usage || !session.isOn) return
  const ran = { model: usage.model, effort: sent.effort }
  const isMoved = sent.model !== own.model
  const { ownModel } = session.facts
  const expected = tierOfAgent(delegation.agent) ? { model: ownModel, effort: sent.effort } : own
  delegation.hasRunBelow ||= delegation.isRouted && isHigher(expected, isMoved ? ran : sent)
  delegation.answeredBy = usage.model
  delegation.contextTokens = promptSize(tokensOf(usage)) + usage.output_tokens
  const target = { model: isMoved ? own.model : undefined, effort: own.effort }
  charge(session, delegation, () =>
    bookRequest(session, usage, { agentId: delegation.id, effort: sent.effort, own: target }),
  )
}

async function* routedStep(
  $: EngineInterface,
  session: Session,
  { delegation, course, e }: { delegation: Delegation; course: Course; e: TurnStepInput },
  next: NextStep,
): Step {
  const { own, sent } = course
  const outcome = yield* attempt({ ...e, model: sent.model, effort: sent.effort ?? e.effort }, next, { isRouted: true })
  if (outcome.result) {
    const isIgnored = wasIgnored(session, sent, outcome.result.usage?.model ?? '', own.model)
    noteResponse(session, delegation, own, isIgnored ? { ...sent, model: own.model } : sent, outcome.result)
    if (isIgnored) {
      delegation.sent = { ...sent, model: own.model }
      block(session, course, false)
      giveUpRoute($, session, delegation, 'model not allowed')
    }

    return outcome.result
  }
  delegation.sent = { model: own.model, effort: delegation.run.isAwaitingTools ? sent.effort : own.effort }
  giveUpRoute($, session, delegation, 'model failed')
  const result = yield* next(e)
  // When the subagent's own model fails too, the route was not at fault.
  if (result.stopReason !== null) {
    block(session, course, outcome.isBusy)
    sayOnce($, session, fallbackNotice(`${pairOf(sent)} failed for a subagent`, own, outcome.isBusy))
  }
  noteResponse(session, delegation, own, delegation.sent, result)

  return result
}

/** One request of any loop but the main one. */
export async function* subagentStep($: EngineInterface, session: Session, asked: TurnStepInput, next: NextStep): Step {
  const delegation = await delegationAt($, asked)
  if (!delegation) {
    const result = yield* next(asked)
    if (result.usage && session.isOn) bookRequest(session, result.usage, { agentId: asked.agentId })

    return result
  }
  const e = delegation.isInheriting ? onOwnModel(session, asked) : asked
  const own: Sent = { model: e.model, effort: parseEffort(e.effort) }
  delegation.course ??= begin($, session, delegation, own)
  const obstacle = obstacleOn(delegation.course, boundsFor(session, delegation.contextTokens))
  if (obstacle) giveUpRoute($, session, delegation, obstacle)

  const { course, run } = delegation
  // Any other model is the host's fallback or a skill's.
  const isOwnStep = own.model === course.own.model
  const isChanged = course.sent.model !== course.own.model || course.sent.effort !== course.own.effort
  const isRouted = isOwnStep && isChanged && isActing(session)
  const wanted = isRouted ? course.sent : own
  if (isRouted) delegation.sent ??= own
  if (isOwnStep && run.isAwaitingTools && delegation.sent && needsPause(delegation.sent, wanted)) {
    run.isAwaitingTools = false

    return yield* pause(e, wanted)
  }
  run.isRising = false
  if (delegation.sent) delegation.sent = wanted
  if (isRouted) return yield* routedStep($, session, { delegation, course, e }, next)
  const result = yield* next(e)
  noteResponse(session, delegation, own, own, result)

  return result
}
