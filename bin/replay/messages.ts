import type { Message } from './rows'

export type Meaning =
  | { kind: 'prompt'; text: string; isTyped: boolean; isCommand: boolean }
  /** What a command such as `/model` printed. */
  | { kind: 'output'; text: string }

/** Text that Claude Code or an editor adds beside what was typed. */
const ADDED = /^\s*<(system-reminder|ide_[a-z_]+)>/
/** Logged as the user's, though it starts no turn. A command that does start one names its message first. */
const STARTS_NOTHING = /^(\[Request interrupted|<(command-name|local-command-|bash-|user-memory-input))/
const FROM_ELSEWHERE = /^<(task-notification|teammate-message|cross-session-message|channel|tick)\b/

function tagIn(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`)
  const end = text.lastIndexOf(`</${tag}>`)

  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end) : ''
}

export function outputIn(text: string): Meaning | undefined {
  return text.startsWith('<local-command-stdout>')
    ? { kind: 'output', text: tagIn(text, 'local-command-stdout') }
    : undefined
}

/** What a user row of the main conversation is. Undefined for tool results and the rest of a turn's machinery. */
export function meaningOf({ message, isMeta, isCompactSummary, origin, promptSource }: Message): Meaning | undefined {
  if (isCompactSummary || message.content.some(({ type }) => type === 'tool_result')) return undefined
  const own = message.content.filter(({ text }) => !ADDED.test(text ?? ''))
  const text = own.flatMap(block => block.text ?? []).join('\n')
  const isSent = (origin?.kind ?? 'human') !== 'human' || promptSource === 'system' || FROM_ELSEWHERE.test(text)
  if (isSent) return { kind: 'prompt', text, isTyped: false, isCommand: false }
  if (isMeta || own.length === 0) return undefined
  if (STARTS_NOTHING.test(text)) return outputIn(text)
  const isCommand = text.startsWith('<command-message>')
  const typed = isCommand ? `${tagIn(text, 'command-name')} ${tagIn(text, 'command-args')}`.trim() : text

  return { kind: 'prompt', text: typed, isTyped: true, isCommand }
}
