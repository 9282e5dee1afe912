import type { EngineInterface, PluginOptions } from 'claude-code'
import { shortNameOf } from '../src/core/models'
import type { Route, Sent } from '../src/core/routes'
import type { Verdict } from '../src/core/verdict'
import type { Shown } from '../src/display/line'
import type { Failures } from '../src/host/failures'
import type { Memory } from '../src/judges/conversation'
import type { JudgeHealth } from '../src/judges/health'
import { type DecisionLine, type LogLine, MAX_LOG_LINES, rounded } from '../src/records/log'
import { decide } from '../src/routing/decide'
import type { Decision, RoutingEvent } from '../src/routing/events'
import type { Policy, Situation } from '../src/routing/policy'
import { routeOf } from '../src/routing/route'
import type { RoutingState } from '../src/routing/state'
import type { Project } from './project'
import type { Savings } from './savings'

/** The main loop's turn, from its prompt to its last response. */
export type Turn = {
  prompt: string
  isTyped: boolean
  verdict?: Verdict
  requests: number
  tools: Set<string>
  filesEdited: Set<string>
  /** Something went wrong, so the rest of the turn runs as it would without tiergear. */
  isUntouched: boolean
  /** A skill of this turn names its own. */
  skill: { hasModel?: boolean; hasEffort?: boolean }
  /** The prompt's decision, logged once its first request shows what was really sent. */
  pendingLine?: DecisionLine
  /** What the last request went out with. */
  sent?: Sent
  /** The next step holds only tool results. */
  isAwaitingTools: boolean
  /** The user changed the route by hand, so it applies now even if it is lower. */
  isChangedByHand: boolean
  /** The host takes a pause for a Stop hook's block, and would tell the user's own Stop hooks that one is active. */
  isStopFlagOurs?: boolean
  isToldToStop?: boolean
}

/** One conversation. This object is the truth; the state, store and files are copies of it. */
export type Session = {
  id: string
  options: PluginOptions
  /** Absent when the environment names none; then no file is read or written. */
  home?: string
  /** False while tiergear is off for the project: every hook then passes its event on. */
  isOn: boolean
  isShadow: boolean
  rules: Omit<Policy, 'situation'>
  /** Absent when the project has no file of rules. */
  project?: Project
  facts: Omit<Situation, 'now'>
  /** The model that the host took for the session's own when it resumed. Its steps are given the real one. */
  restoredModel?: string
  /** The short name of the model that answered last. */
  lastModel?: string
  routing: RoutingState
  memory: Memory
  health: JudgeHealth
  failures: Failures
  shown: Shown
  savings: Savings
  /** A judge is being waited for. */
  isJudging: boolean
  turn?: Turn
  /** The decision log, a JSON text per line. */
  log: string[]
  /** How many lines have been logged since the session was opened. */
  logged: number
  notices: Set<string>
}

export function newTurn(prompt: string, isTyped: boolean): Turn {
  return {
    prompt,
    isTyped,
    requests: 0,
    tools: new Set(),
    filesEdited: new Set(),
    isUntouched: false,
    skill: {},
    isAwaitingTools: false,
    isChangedByHand: false,
  }
}

export function policyOf(session: Session): Policy {
  return { ...session.rules, situation: { ...session.facts, now: Date.now() } }
}

export const routeNow = (session: Session): Route => routeOf(session.routing, policyOf(session))

/** What the next request will go out with, as far as that is known. */
export function nextSent(session: Session, { model, effort }: Route = routeNow(session)): Partial<Sent> {
  const { ownModel, ownEffort } = session.facts
  const isKnown = model !== undefined || ownEffort !== undefined

  return { model: isKnown ? (model ?? ownModel) : undefined, effort: effort ?? ownEffort }
}

/** Tells the user, once a session. */
export function sayOnce($: EngineInterface, session: Session, notice: string): void {
  if (session.notices.has(notice)) return
  session.notices.add(notice)
  $.ui.log(notice)
}

export function addToLog<Line extends LogLine>(session: Session, line: Line): void {
  session.log.push(JSON.stringify(line))
  if (session.log.length > MAX_LOG_LINES) session.log.shift()
  session.logged += 1
}

export function lineFor(session: Session, decision: Decision, by: DecisionLine['by']): DecisionLine {
  const confidence = decision.confidence && rounded(decision.confidence)
  const [own, isShadow] = [shortNameOf(session.facts.ownModel), session.isShadow || undefined]

  return { type: 'decision', at: Date.now(), by, ...decision, confidence, own, isShadow }
}

/** Puts an event through the engine and shows the result. Nothing is logged or written. */
export function advance(session: Session, event: RoutingEvent): Decision | undefined {
  const { state, decision } = decide(session.routing, event, policyOf(session))
  session.routing = state
  if (!decision) return undefined
  // While a turn runs, the line waits for a request to carry the change.
  const running = session.turn?.sent ? session.shown.running : nextSent(session, decision)
  // In manual no tier is in effect, and the line keeps the one at which routing stopped.
  session.shown = { decision: state.isManual ? { ...decision, tier: state.tier } : decision, running }

  return decision
}

/** `advance`, with the decision logged. */
export function apply(session: Session, event: RoutingEvent, by: DecisionLine['by']): Decision | undefined {
  const decision = advance(session, event)
  if (decision) addToLog(session, lineFor(session, decision, by))
  if (by === 'manual' && session.turn) Object.assign(session.turn, { isChangedByHand: true, isUntouched: false })

  return decision
}
