import { objectIn } from '../core/json'
import type { Tier } from '../core/tiers'
import type { JudgeCall, JudgeName } from '../judges/judge'
import type { Decision } from '../routing/events'

/** The newest lines that a session's log keeps. */
export const MAX_LOG_LINES = 1000

/** Every line of a log has these. No line holds a prompt, a reply or a key. */
export type LogLine = { type: string /** Milliseconds since the epoch. */; at: number }

/** Its `model` and `effort` are what tiergear applied; absent, the session's own. */
export type DecisionLine = LogLine &
  Decision & {
    type: 'decision'
    /** What set it off: a prompt, the user's own hand, failing tools, or one of the standing rules. */
    by: 'judge' | 'manual' | 'failures' | 'rule'
    /** The short name of the session's own model. */
    own?: string
    /** Whose answer was used; absent when no judge was asked. */
    judge?: JudgeName
    judgedTier?: Tier
    probabilities?: Record<Tier, number>
    /** Why the judge gave no verdict. */
    failure?: string
    calls?: JudgeCall[]
    /** Decided and shown, but not sent. */
    isShadow?: boolean
  }

/** A probability as it is logged. */
export const rounded = (chance: number): number => Number(chance.toFixed(3))

/** Undefined for a damaged line. */
export function parseLogLine(text: string): LogLine | undefined {
  const line = objectIn(text)

  return typeof line?.type === 'string' && typeof line.at === 'number' ? (line as LogLine) : undefined
}

export function isDecisionLine(line: LogLine): line is DecisionLine {
  const { change, reason } = line as Partial<DecisionLine>

  return line.type === 'decision' && typeof change === 'string' && typeof reason === 'string'
}
