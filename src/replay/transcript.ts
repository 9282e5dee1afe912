import type { ToolUse } from '../conversation/loop'
import type { Prompt } from '../conversation/prompt'
import type { Sent } from '../core/routes'
import type { SentRequest } from '../costs/cache'
import type { Brief } from '../judges/embedded/brief'

/** False for what an earlier transcript already held, or what is older than the period: it only sets the scene. */
type Counted = { isCounted: boolean }

export type LoggedPrompt = Counted &
  Pick<Prompt, 'text' | 'isTyped' | 'isCommand' | 'body'> & {
    session: string
    id: string
    at: number
    isAttended: boolean
    mode?: string
    /** Where the session ran. */
    folder?: string
  }

/** With its `error` if it failed. */
export type LoggedCall = ToolUse & { id?: string; error?: string }

export type LoggedRequest = Counted & SentRequest & { session?: string; toolUses: LoggedCall[] }

export type MainRequest = LoggedRequest & {
  kind: 'main'
  /** The session's own model and effort. Absent where a skill or Claude Code's fallback chose the model. */
  own?: Sent
  mode?: string
}

/** `brief` is absent where the transcripts do not show what it was asked, or the call named its model. */
export type SubagentRequest = LoggedRequest & { kind: 'subagent'; agentId: string; brief?: Brief }

/** `isBilled`: its request is logged in a file of its own, and counted there. */
export type LoggedCompaction = Counted & { kind: 'compaction'; at: number; size?: number; isBilled: boolean }

export type LoggedStep =
  | MainRequest
  | SubagentRequest
  | LoggedCompaction
  /** `/model` or `/effort`. `isModelFixed` is absent when the model was not touched. */
  | { kind: 'manualChange'; isModelFixed?: boolean }

/** A prompt and everything up to the next. What precedes a transcript's first prompt is a turn without one. */
export type LoggedTurn = {
  prompt?: LoggedPrompt
  steps: LoggedStep[]
  /** The assistant's last words. */
  reply: string
}
