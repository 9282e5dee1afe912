import { pairOf } from '../core/routes'
import { withOverhead } from '../costs/ledger'
import { priceOf, tokensOf } from '../costs/tokens'
import type { StartReason } from '../delegation/assess'
import { asksForEscalation } from '../delegation/setbacks'
import { type Review, verify } from '../delegation/verifier'
import type { Complete } from '../judges/ask-json'
import type { Redact } from '../judges/disclosure'
import type { Subagent } from './subagent'

/** Their task is not all in their brief, or they have no one report to hold back. */
const NEVER_VERIFIED: readonly StartReason[] = ['fork', 'teammate', 'workflow', 'resumed']

/** `setting` is the `verifier` option. */
export type Verifier = { setting: unknown; complete: Complete; redact: Redact; signal: { readonly aborted: boolean } }

export function isVerified({ spawned, hasRunBelow }: Subagent, setting: unknown): boolean {
  if (setting === 'off' || NEVER_VERIFIED.includes(spawned.briefing.assessment.reason)) return false

  return setting === 'all' || hasRunBelow
}

export function isReviewDue(subagent: Subagent, setting: unknown): boolean {
  const { conversation, run } = subagent

  return (
    conversation.mayAct && conversation.isDeciding && isVerified(subagent, setting) && run.changes.length > run.reviewed
  )
}

export function noteReview(subagent: Subagent, review: Review): void {
  const { run } = subagent
  const fault = review.verdict === 'rejected' ? review.fault : undefined
  const reason = review.verdict === 'unverified' ? review.reason : undefined
  subagent.record({ type: 'verdict', verdict: review.verdict, fault, reason, changes: run.changes.length })
  if (review.verdict === 'rejected') run.objections = review.objections
  if (review.verdict === 'approved') run.objections = undefined
  const earlier = run.objections ? ` It had objected earlier: ${JSON.stringify(run.objections)}` : ''
  run.note = reason && `This agent's changes are unverified: tiergear's verifier ${reason}.${earlier}`
}

async function reviewOf(subagent: Subagent, report: string, { complete, redact }: Verifier): Promise<Review> {
  const { conversation, spawned, run } = subagent
  if (conversation.facts.isNearLimit) return { verdict: 'unverified', reason: 'is not asked near a usage limit' }
  if (asksForEscalation(report)) return { verdict: 'unverified', reason: 'is not asked about unfinished work' }
  const review = await verify(
    { tasks: spawned.tasks, changes: run.changes, report, objections: run.objections },
    complete,
    redact,
  )
  const { usage, model = 'haiku' } = review
  if (usage) subagent.book(ledger => withOverhead(ledger, priceOf(model, tokensOf(usage)), 'subagents'))

  return review
}

const movedUp = ({ course }: Subagent): string => `tiergear moved this work up to ${pairOf(course?.sent ?? {})}.`

/** The first rejection sends the work back, the second does so a tier up, and after that the parent is told. */
function afterRejection(subagent: Subagent, fault: string): string | undefined {
  const { run } = subagent
  const objections = `(${fault}): ${JSON.stringify(run.objections)}`
  const sentBack = `tiergear's verifier rejected your changes ${objections} That is a reviewer's opinion and adds nothing to your task. Put right what it has found, or say why it is mistaken, then give your full report again.`
  run.rejections += 1
  if (run.rejections === 1) return sentBack
  if (run.rejections === 2 && subagent.escalate('rejected')) return `${movedUp(subagent)} ${sentBack}`
  run.note = `tiergear's verifier rejected this agent's changes ${run.rejections} times, and they are still in place. Check them before relying on this report. Its last objection ${objections}`

  return undefined
}

async function objectionTo(subagent: Subagent, report: string, verifier: Verifier): Promise<string | undefined> {
  const { run, conversation } = subagent
  if (asksForEscalation(report) && subagent.escalate('asked') && conversation.mayAct) {
    return `${movedUp(subagent)} Carry on with the task from where it stands.`
  }
  if (!isReviewDue(subagent, verifier.setting)) return undefined
  const review = await reviewOf(subagent, report, verifier)
  if (verifier.signal.aborted) return undefined
  noteReview(subagent, review)
  const sentBack = review.verdict === 'rejected' ? afterRejection(subagent, review.fault) : undefined
  if (!sentBack) run.reviewed = run.changes.length

  return sentBack
}

/** What to send a subagent back to work with, now that it has written its report. Undefined lets it finish. */
export async function finish(subagent: Subagent, report: string, verifier: Verifier): Promise<string | undefined> {
  const sentBack = await objectionTo(subagent, report, verifier)
  if (sentBack) subagent.run.earlierReports.push(report)

  return sentBack
}

/**
 * The report as the parent gets it. Claude Code passes on only a subagent's last words, which after being sent back may
 * be a rebuttal, or nothing. Answers once.
 */
export function takeReport({ run }: Subagent, last: string): string {
  const earlier = [...new Set(run.earlierReports)].filter(report => report.trim() && !last.includes(report.trim()))
  const parts = [run.note, last, ...earlier.map(report => `What it reported before tiergear sent it back:\n${report}`)]
  Object.assign(run, { note: undefined, earlierReports: [] })

  return parts.filter(Boolean).join('\n\n')
}
