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
    /** On a prompt's decision: the id of the prompt's row in the conversation, or empty if that is not known. */
    row?: string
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

export const opensTurn = ({ row, by }: DecisionLine): boolean => row !== undefined || by === 'judge'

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

/** A session's log, a JSON text a line. Another process may be adding to the same file. */
export class DecisionLog {
  lines: string[] = []
  /** How many lines this process has added, and how many of those the file has. */
  added = 0
  saved = 0

  add(line: LogLine): void {
    if (this.lines.push(JSON.stringify(line)) > MAX_LOG_LINES) this.lines.shift()
    this.added += 1
  }

  /** The lines that this process has added since its `count`th. Those of `saved` on are always last. */
  since(count: number): string[] {
    return count < this.added ? this.lines.slice(count - this.added) : []
  }

  /** Takes the file's text as it now stands, and puts the unsaved lines after it. */
  rebase(text: string): void {
    this.lines = [...text.split('\n').filter(Boolean), ...this.since(this.saved)].slice(-MAX_LOG_LINES)
  }
}
