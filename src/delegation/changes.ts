import { valueAt } from '../core/json'
import { isCheck } from '../host/checks'
import { editedPath, hasRun, shellCommand } from '../host/failures'

/** What one tool call did to a file or, with no `path`, a shell command that may have changed some. Unmasked. */
export type Change = { path?: string; text: string }

export type ToolRun = {
  tool: string
  input: Readonly<Record<string, unknown>>
  /** The tool's record of what it did. */
  result: unknown
  isError?: boolean
  /** The host held this call to be read-only. */
  isReadOnly?: boolean
}

const WRITES = new RegExp(
  [
    /(?<![-=<>])>>?(?![>&=]|\s?\/dev\/null)/,
    /\b(?:rm|mv|cp|tee|touch|patch|truncate|git (?:apply|checkout|restore|reset|stash))\s/,
    /\b(?:sed|perl) [^|;&\n]{0,80}?(?<= )-[a-zA-Z]{0,4}i/,
    /\b(?:jest|vitest|test) [^|;&\n]{0,80}?(?<= )-u\b/,
    /\s(?:-delete|--in-place|--fix|--write|--update\w*)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
)

const textAt = (data: unknown, key: string): string => String(valueAt(data, key) ?? '')
const listAt = (data: unknown, key: string): unknown[] => [valueAt(data, key) ?? []].flat()
const marked = (sign: string, text: string): string => text.replace(/^/gm, sign)

function diffOf(hunks: readonly unknown[]): string {
  return hunks.map(hunk => [`@@ line ${textAt(hunk, 'newStart')}`, ...listAt(hunk, 'lines')].join('\n')).join('\n')
}

function editOf({ tool, input, result }: ToolRun): string {
  const diff = diffOf(listAt(result, 'structuredPatch'))
  if (diff) return diff
  if (tool === 'Write') return `Whole file:\n${textAt(input, 'content')}`
  const [before, after] = [input.old_string ?? valueAt(result, 'old_source'), input.new_string ?? input.new_source]

  return `${marked('-', String(before ?? ''))}\n${marked('+', String(after ?? ''))}`
}

/** The host can compare the working tree around a command. `shared` means that another ran meanwhile. */
function shellDiffs(result: unknown): Change[] {
  const diff = valueAt(result, 'bashEditDiff')
  if (valueAt(diff, 'shared')) return []

  return listAt(diff, 'files').map(file => ({
    path: textAt(file, 'filePath'),
    text: valueAt(file, 'deleted') ? 'Deleted.' : diffOf(listAt(file, 'hunks')),
  }))
}

/**
 * A subagent's changes come from its own tool calls and never from the working tree, which also holds what was dirty
 * before and what other agents are doing. The commands of a read-only agent count only if they plainly write.
 */
export function changesIn(run: ToolRun, isReadOnlyAgent: boolean): Change[] {
  const { tool, input, result, isError } = run
  const path = editedPath(tool, input)
  if (path) return isError ? [] : [{ path, text: editOf(run) }]
  const command = shellCommand(tool, input)
  if (command === undefined || run.isReadOnly) return []
  if (isError && !hasRun(String(result))) return []
  const diffs = shellDiffs(result)
  const mayWrite = diffs.length > 0 || WRITES.test(command) || !(isReadOnlyAgent || isCheck(command))

  return mayWrite ? [{ text: command }, ...diffs] : []
}
