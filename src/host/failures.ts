import { valueAt } from '../core/json'
import { isCheck, isTestFile } from './checks'

export type ToolReport = {
  tool: string
  input: Readonly<Record<string, unknown>>
  /** The error as the model reads it; absent when the call succeeded. */
  error?: string
  /** The call's id, and the tool's record of what it did. */
  id?: string
  output?: unknown
}

export type Failures = {
  /** The same failure in a row, and a digest of what it was. */
  count: number
  cause?: number
  /** Failing checks since one last passed or the tier rose. */
  checks: number
  /** A test was just written, so the next failing check is the red step of test-first work. */
  isRedExpected: boolean
}

export const NO_FAILURES: Failures = { count: 0, checks: 0, isRedExpected: false }

const EDITING_TOOLS: readonly string[] = ['Edit', 'Write', 'NotebookEdit']
const SHELLS: readonly string[] = ['Bash', 'PowerShell']
const SEARCHES = /^\s*(?:grep|egrep|rg|ag|find|fd|which|git grep|command -v)\s/
const INTERRUPTED = /Request interrupted|Interrupted by user|^Exit code (?:130|137|143)\b|^<tool_use_error>Cancelled/
const REFUSED =
  /permissions? (?:to|for)|approval|haven't granted|(?:was|been|is) (?:denied|rejected|blocked)|want to proceed|hook (?:error|blocked)|withheld/i

/** The file that a tool call changes, if it is one that changes files. */
export function editedPath(tool: string, input: unknown): string | undefined {
  const path = valueAt(input, 'file_path') ?? valueAt(input, 'notebook_path')

  return EDITING_TOOLS.includes(tool) && typeof path === 'string' ? path : undefined
}

/** The command that a tool call runs, if it is a shell's. */
export const shellCommand = (tool: string, { command }: ToolReport['input']): string | undefined =>
  SHELLS.includes(tool) && typeof command === 'string' ? command : undefined

/** A command that was refused never ran, so its error has no exit code. */
export const hasRun = (error: string): boolean => /^(?:Exit code \d+|Command timed out)/.test(error)

/** A refusal, an interruption or an empty search says nothing about how the work is going. */
function isRealFailure(tool: string, command: string | undefined, error: string): boolean {
  const start = error.slice(0, 400)
  if (INTERRUPTED.test(start) || INTERRUPTED.test(error.slice(-100))) return false
  if (!SHELLS.includes(tool)) return !REFUSED.test(start)
  if (/^Exit code 1\s*$/.test(start) && SEARCHES.test(command ?? '')) return false

  return hasRun(start)
}

/** Timings and process ids differ between two runs of one failure, so digits do not count. */
function digestOf(text: string): number {
  let digest = 0
  for (const character of text.replace(/\d+/g, ''))
    digest = (Math.imul(digest, 31) + (character.codePointAt(0) ?? 0)) | 0

  return digest
}

export type FailureCount = { failures: Failures; signal?: 'failures' | 'recovered' }

/** Counts a tool call. At `limit` the count starts again, so each rise takes a fresh run of failures. */
export function tally(before: Failures, { tool, input, error }: ToolReport, limit: number): FailureCount {
  const command = shellCommand(tool, input)
  const isCheckRun = command !== undefined && input.run_in_background !== true && isCheck(command)
  if (error === undefined) {
    if (isCheckRun) return { failures: NO_FAILURES, signal: 'recovered' }
    const isRedExpected = before.isRedExpected || isTestFile(editedPath(tool, input) ?? '')

    return { failures: { ...before, count: 0, cause: undefined, isRedExpected } }
  }
  if (!isRealFailure(tool, command, error)) return { failures: before }
  if (isCheckRun && before.isRedExpected) return { failures: { ...before, isRedExpected: false } }

  const cause = digestOf(`${tool} ${command?.slice(0, 500)} ${error.slice(0, 2000)}`)
  const count = cause === before.cause ? before.count + 1 : 1
  const checks = before.checks + (isCheckRun ? 1 : 0)

  return Math.max(count, checks) >= limit
    ? { failures: NO_FAILURES, signal: 'failures' }
    : { failures: { ...before, count, cause, checks } }
}
