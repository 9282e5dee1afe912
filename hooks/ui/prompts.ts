import type { EngineInterface } from 'claude-code'
import { excerptOf } from '../../src/display/excerpt'
import type { DecisionLine } from '../../src/records/log'
import type { Session } from '../session/state'

const ROWS_READ = 4000

/** No log holds a prompt, so those of an earlier process are read back from the conversation, once. */
export async function recallPrompts(
  $: EngineInterface,
  { excerpts }: Session,
  lines: readonly DecisionLine[],
): Promise<void> {
  const unknown = new Set(lines.flatMap(({ row }) => (row && !excerpts.has(row) ? [row] : [])))
  if (unknown.size === 0) return
  const read = await $.session.messages({ last: ROWS_READ }).catch(() => undefined)
  const texts = new Map((Array.isArray(read) ? read : []).map(({ uuid, text }) => [uuid, text]))
  for (const row of unknown) excerpts.set(row, excerptOf(texts.get(row) ?? ''))
}

/** `"commit and push"`, or nothing where the conversation no longer has it. */
export function quotedPrompt({ excerpts }: Session, { row = '' }: DecisionLine): string {
  return excerpts.get(row) ? `"${excerpts.get(row)}"` : ''
}
