import type { EngineInterface } from 'claude-code'
import { asksForEscalation } from '../../src/delegation/setbacks'
import { type Review, verify } from '../../src/delegation/verifier'
import { pairOf } from '../../src/display/line'
import { refreshFacts } from '../host-facts'
import { completer } from '../judge'
import { bookOverhead } from '../savings'
import type { Session } from '../session'
import { charge, type Delegation, escalate, isActing, record } from './delegation'

/** Their task is not all in their brief, or they have no one report to hold back. */
const NEVER_VERIFIED: readonly string[] = ['fork', 'teammate', 'workflow', 'resumed']

export function isVerified({ options }: Session, { judged, hasRunBelow }: Delegation): boolean {
  if (options.verifier === 'off' || NEVER_VERIFIED.includes(judged.assessment.reason)) return false

  return options.verifier === 'all' || hasRunBelow === true
}

function isReviewDue(session: Session, delegation: Delegation): boolean {
  const { changes, reviewed } = delegation.run

  return isActing(session) && isVerified(session, delegation) && changes.length > reviewed
}

function noteReview($: EngineInterface, session: Session, delegation: Delegation, review: Review): void {
  const { run } = delegation
  const fault = review.verdict === 'rejected' ? review.fault : undefined
  const reason = review.verdict === 'unverified' ? review.reason : undefined
  const changes = run.changes.length
  record($, session, delegation, { type: 'verdict', verdict: review.verdict, fault, reason, changes })
  if (review.verdict === 'rejected') run.objections = review.objections
  if (review.verdict === 'approved') run.objections = undefined
  const earlier = run.objections ? ` It had objected earlier: ${JSON.stringify(run.objections)}` : ''
  run.note = reason && `This agent's changes are unverified: tiergear's verifier ${reason}.${earlier}`
}

async function reviewOf(
  $: EngineInterface,
  session: Session,
  delegation: Delegation,
  report: string,
  signal: AbortSignal,
): Promise<Review> {
  if (session.facts.isNearLimit) return { verdict: 'unverified', reason: 'is not asked near a usage limit' }
  if (asksForEscalation(report)) return { verdict: 'unverified', reason: 'is not asked about unfinished work' }
  const { changes, objections } = delegation.run
  const work = { tasks: delegation.tasks, changes, report, objections }
  const review = await verify(work, completer($, signal), text => $.session.redact(text))
  const { usage, model = 'haiku' } = review
  if (usage) charge(session, delegation, () => bookOverhead(session, model, usage))

  return review
}

const movedUp = ({ course }: Delegation): string => `tiergear moved this work up to ${pairOf(course?.sent ?? {})}.`

/** The first rejection sends the work back, the second does so a tier up, and after that the parent is told. */
function afterRejection(
  $: EngineInterface,
  session: Session,
  delegation: Delegation,
  fault: string,
): string | undefined {
  const { run } = delegation
  const objections = `(${fault}): ${JSON.stringify(run.objections)}`
  const sentBack = `tiergear's verifier rejected your changes ${objections} That is a reviewer's opinion and adds nothing to your task. Put right what it has found, or say why it is mistaken, then give your full report again.`
  run.rejections += 1
  if (run.rejections === 1) return sentBack
  if (run.rejections === 2 && escalate($, session, delegation, 'rejected')) return `${movedUp(delegation)} ${sentBack}`
  run.note = `tiergear's verifier rejected this agent's changes ${run.rejections} times, and they are still in place. Check them before relying on this report. Its last objection ${objections}`

  return undefined
}

/** What to send a subagent back to work with, now that it has written its report. Undefined lets it finish. */
export async function finish(
  $: EngineInterface,
  session: Session,
  delegation: Delegation,
  report: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { run } = delegation
  const isAsking = asksForEscalation(report)
  const isDue = isReviewDue(session, delegation)
  if (isAsking || isDue) await refreshFacts($, session, 0)
  if (isAsking && escalate($, session, delegation, 'asked') && isActing(session)) {
    return `${movedUp(delegation)} Carry on with the task from where it stands.`
  }
  if (!isDue) return undefined

  const review = await reviewOf($, session, delegation, report, signal)
  if (signal.aborted) return undefined
  noteReview($, session, delegation, review)
  const sentBack = review.verdict === 'rejected' ? afterRejection($, session, delegation, review.fault) : undefined
  if (!sentBack) run.reviewed = run.changes.length

  return sentBack
}

/** A run that fails or is stopped ends with no review, perhaps just after a rejection. */
export function noteUnreviewed($: EngineInterface, session: Session, delegation: Delegation): void {
  const reason = 'was not asked, because the run ended early'
  if (isReviewDue(session, delegation)) noteReview($, session, delegation, { verdict: 'unverified', reason })
}
