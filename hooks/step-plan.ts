import type { EngineInterface, TurnStepInput } from 'claude-code'
import { shortNameOf } from '../src/core/models'
import type { Route, Sent } from '../src/core/routes'
import { effortRank, parseEffort } from '../src/core/tiers'
import { takesEffort } from '../src/routing/reach'
import { needsPause } from './pause'
import { apply, routeNow, type Session, type Turn } from './session'

export type StepPlan = { route: Route; sent: Sent; isPause: boolean }

const withoutWindow = (model: string): string => model.replace(/\[1m]$/i, '')

/** Notes the session's own model and effort. False when the step's model is a skill's or the host's fallback. */
async function isOwnStep($: EngineInterface, session: Session, turn: Turn, e: TurnStepInput): Promise<boolean> {
  const { facts } = session
  const isSameModel = withoutWindow(e.model) === withoutWindow(facts.ownModel)
  if (!isSameModel) {
    const ownModel = facts.isModelFixed ? e.model : await $.session.model()
    if (withoutWindow(ownModel) !== withoutWindow(e.model)) return false
    facts.ownModel = ownModel
  }
  if (turn.skill.hasModel) return false
  if (turn.skill.hasEffort) return true
  const effort = parseEffort(e.effort)
  // An editor's effort control raises no event, so a change that nothing announced is the user's too.
  const isUnannounced = isSameModel && facts.ownEffort !== undefined && effort !== facts.ownEffort
  facts.ownEffort = effort
  if (isUnannounced && !session.routing.ownValues) apply(session, { kind: 'manualChange' }, 'manual')

  return true
}

function asksMoreEffort(wanted: Sent, current: Sent): boolean {
  return wanted.effort !== undefined && effortRank(wanted.effort) > (current.effort ? effortRank(current.effort) : -1)
}

/** What the main loop's next request goes out with. */
export async function planStep($: EngineInterface, session: Session, turn: Turn, e: TurnStepInput): Promise<StepPlan> {
  const own: Sent = { model: e.model, effort: parseEffort(e.effort) }
  const isOwn = await isOwnStep($, session, turn, e)
  apply(session, { kind: 'step' }, 'rule')
  if (!isOwn) return { route: {}, sent: own, isPause: false }

  const wanted = turn.isUntouched ? {} : routeNow(session)
  const route = turn.skill.hasEffort ? { ...wanted, effort: undefined } : wanted
  const model = route.model ?? own.model
  const hasEffort = takesEffort(model, session.facts)
  const sent = { model, effort: hasEffort ? (route.effort ?? own.effort) : undefined }
  const current = turn.isAwaitingTools ? turn.sent : undefined
  if (!current || session.isShadow || !needsPause(current, sent)) return { route, sent, isPause: false }

  const isSameModel = shortNameOf(sent.model) === shortNameOf(current.model)
  const isDue = !isSameModel || turn.isChangedByHand || asksMoreEffort(sent, current)
  if (isDue) return { route, sent, isPause: true }

  return { route, sent: { model, effort: sent.effort && current.effort }, isPause: false }
}
