import type { ToolUse } from '../conversation/loop'
import type { Sent } from '../core/routes'
import type { SentRequest } from '../costs/cache'

/** False for what an earlier transcript already held, or what is older than the period: it only sets the scene. */
type Counted = { isCounted: boolean }

export type LoggedPrompt = Counted & {
  session: string
  id: string
  at: number
  text: string
  /** False for a notification or another session's message. */
  isTyped: boolean
  isCommand: boolean
  isAttended: boolean
  mode?: string
}

export type MainRequest = Counted &
  SentRequest & {
    kind: 'main'
    /** The session's own model and effort. Absent where a skill or Claude Code's fallback chose the model. */
    own?: Sent
    toolUses: ToolUse[]
    mode?: string
  }

export type LoggedStep =
  | MainRequest
  | (Counted & SentRequest & { kind: 'subagent' })
  | (Counted & { kind: 'compaction'; at: number; size?: number })
  /** `/model` or `/effort`. `isModelFixed` is absent when the model was not touched. */
  | { kind: 'manualChange'; isModelFixed?: boolean }

/** A prompt and everything up to the next. What precedes a transcript's first prompt is a turn without one. */
export type LoggedTurn = {
  prompt?: LoggedPrompt
  steps: LoggedStep[]
  /** The assistant's last words. */
  reply: string
}
