import { type Failures, NO_FAILURES, type ToolReport, tally } from '../host/failures'

/** `checkCause` is the last failing check's, which outlasts the edits made between two runs of it. */
export type Setbacks = { failures: Failures; checkCause?: number }

export const NO_SETBACKS: Setbacks = { failures: NO_FAILURES }

/** Added to the brief of a subagent that may be moved down. The agents in agents/ are told the same. */
export const HOW_TO_ESCALATE =
  'If this task proves beyond you, do not guess or work around it. End with a line that starts "NEEDS ESCALATION:" and says why.'

const ASKS =
  /^[\s>*_#`-]{0,12}(?:status\W{1,6})?(?:(?:I|we|this|this task|it) )?(?:needs?|requires?)[ _-]escalation\b(?![*_:\s]{1,8}(?:no|none|false|n\/a)\W{0,4}$|\?)/im

export const asksForEscalation = (report: string): boolean => ASKS.test(report)

/** A subagent is stuck at its second failure on one cause, or after `checkLimit` failing checks of any kind. */
export function tallySetback(
  before: Setbacks,
  outcome: ToolReport,
  checkLimit: number,
): { setbacks: Setbacks; isStuck: boolean } {
  const { failures, signal } = tally(before.failures, outcome, Number.POSITIVE_INFINITY)
  const isFailedCheck = failures.checks > before.failures.checks
  const isRepeat = failures.count >= 2 || (isFailedCheck && failures.cause === before.checkCause)
  const isStuck = isRepeat || failures.checks >= checkLimit
  if (isStuck || signal === 'recovered') return { setbacks: NO_SETBACKS, isStuck }

  return { setbacks: { failures, checkCause: isFailedCheck ? failures.cause : before.checkCause }, isStuck }
}
