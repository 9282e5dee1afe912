/** A tool call as the ladder sees it. One that was refused or interrupted says nothing about the work and is left out. */
export type ToolOutcome = {
  tool: string
  input: Readonly<Record<string, unknown>>
  /** The error's text; absent when the call succeeded. */
  error?: string
}

export type Failures = {
  /** The same failure in a row, and a digest of what it was. */
  count: number
  cause?: number
  /** Failing checks since one last passed. */
  checks: number
  /** A test was just written, so the next failing check is expected. */
  isRedExpected: boolean
}

export const NO_FAILURES: Failures = { count: 0, checks: 0, isRedExpected: false }
