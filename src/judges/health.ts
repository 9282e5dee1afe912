import type { Answer, JudgeName } from './judge'

const FAILURES_TO_PAUSE = 3
const PAUSE_MS = 5 * 60_000

/** The failures in a row of the judge that was last asked. Plain JSON, kept with the session. */
export type JudgeHealth = { judge?: JudgeName; failures: number; pausedUntil: number }

export const HEALTHY: JudgeHealth = { failures: 0, pausedUntil: 0 }

export const isPaused = (health: JudgeHealth, judge: JudgeName, now: number): boolean =>
  health.judge === judge && now < health.pausedUntil

/** Only an answer clears the count, so a judge that is still down after its pause costs one wait and not three. */
export function healthAfter(health: JudgeHealth, answer: Answer, now: number): JudgeHealth {
  if (answer.kind === 'verdict') return HEALTHY
  if (answer.kind === 'abstained' || answer.isPromptsFault) return health
  const failures = (health.judge === answer.judge ? health.failures : 0) + 1

  return { judge: answer.judge, failures, pausedUntil: failures >= FAILURES_TO_PAUSE ? now + PAUSE_MS : 0 }
}
