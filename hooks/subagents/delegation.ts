import type { EngineInterface } from 'claude-code'
import type { Requirement, Sent } from '../../src/core/routes'
import { NO_TOTALS, plus, type Totals } from '../../src/costs/totals'
import type { Assessment } from '../../src/delegation/assess'
import type { Change } from '../../src/delegation/changes'
import { type Bounds, boundsOf, type Course, escalated } from '../../src/delegation/course'
import { NO_SETBACKS, type Setbacks } from '../../src/delegation/setbacks'
import type { JudgeCall, JudgeName } from '../../src/judges/judge'
import type { DelegationEntry, DelegationLine, EscalationCause } from '../../src/records/delegation-lines'
import { save } from '../save'
import { addToLog, policyOf, type Session } from '../session'

/** What was made of a task, before the subagent's first request shows what it would have run on. */
export type Judged = { assessment: Assessment; requirement?: Requirement; judge?: JudgeName; calls?: JudgeCall[] }

/** One run of a subagent, from its brief or a message that resumes it to its report. */
type Run = {
  setbacks: Setbacks
  changes: Change[]
  /** How many of the changes need no further review. */
  reviewed: number
  rejections: number
  objections?: string
  /** What the parent is told with the report. */
  note?: string
  /** The next step holds only tool results. */
  isAwaitingTools?: boolean
  /** It went up and has sent no request since, so the failures of one batch of calls count once. */
  isRising?: boolean
  isStopFlagOurs?: boolean
  isHandedBack?: boolean
  totals: Totals
}

export type Delegation = {
  id: string
  agent: string
  /** What SendMessage may call it besides its id. */
  name?: string
  /** The brief, then each later message. */
  tasks: string[]
  judged: Judged
  /** tiergear chooses its model and effort. */
  isRouted: boolean
  isLogged: boolean
  /** It takes its model from its parent. */
  isInheriting: boolean
  contextTokens?: number
  course?: Course
  /** What its last request went out with, once any has gone out changed. */
  sent?: Sent
  answeredBy?: string
  /** Some of its work was done below what the user would have had. */
  hasRunBelow?: boolean
  run: Run
}

/** A finished subagent is remembered because it can be resumed. One that is forgotten runs as it would have. */
const MAX_REMEMBERED = 200

/** By id, and not by session: a background subagent works on through `/clear`. */
export const delegations = new Map<string, Delegation>()

export function remember(delegation: Delegation): void {
  delegations.set(delegation.id, delegation)
  if (delegations.size <= MAX_REMEMBERED) return
  const idle = [...delegations.values()].find(({ course, run }) => course && run.totals === NO_TOTALS)
  if (idle) delegations.delete(idle.id)
}

export function newRun(): Run {
  return { setbacks: NO_SETBACKS, changes: [], reviewed: 0, rejections: 0, totals: NO_TOTALS }
}

export const isDeciding = ({ isOn, routing }: Session): boolean => isOn && !routing.isManual
export const isActing = (session: Session): boolean => isDeciding(session) && !session.isShadow

export function boundsFor(session: Session, contextTokens?: number): Bounds {
  return boundsOf(session.routing, policyOf(session), contextTokens)
}

export function record($: EngineInterface, session: Session, delegation: Delegation, entry: DelegationEntry): void {
  if (!delegation.isLogged || !session.isOn) return
  const common = { at: Date.now(), id: delegation.id, isShadow: session.isShadow || undefined }
  addToLog<DelegationLine>(session, { ...entry, ...common })
  save($, session)
}

/** Credits the subagent with whatever `book` adds to the session's ledger. */
export function charge({ savings }: Session, { run }: Delegation, book: () => void): void {
  const before = savings.ledger.totals
  book()
  run.totals = plus(run.totals, plus(savings.ledger.totals, before, -1))
}

/** Moves a subagent to `to`, by default one tier up. False when that would not change its requests. */
export function escalate(
  $: EngineInterface,
  session: Session,
  delegation: Delegation,
  cause: EscalationCause,
  to?: Course,
): boolean {
  const { course } = delegation
  if (!course || !delegation.isRouted || !isDeciding(session)) return false
  const next = to ?? escalated(course, boundsFor(session, delegation.contextTokens))
  delegation.course = next
  if (next.sent === course.sent) return false
  delegation.run.isRising = true
  record($, session, delegation, { type: 'escalation', cause, from: course.tier, tier: next.tier, ...next.sent })

  return true
}
