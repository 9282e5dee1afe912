import type { Sent } from '../core/routes'
import type { Request } from '../costs/twin'

/** False for what an earlier transcript already held, or what is older than the period: it only sets the scene. */
type Counted = { isCounted: boolean }

export type Prompt = Counted & {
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
  Request & {
    kind: 'main'
    /** The session's own model and effort. Absent where a skill or Claude Code's fallback chose the model. */
    own?: Sent
    mode?: string
  }

export type Step =
  | MainRequest
  | (Counted & Request & { kind: 'subagent' })
  | (Counted & { kind: 'compaction'; at: number; size?: number })
  /** `/model` or `/effort`. `isModelFixed` is absent when the model was not touched. */
  | { kind: 'manualChange'; isModelFixed?: boolean }

/** A prompt and everything up to the next. What precedes a transcript's first prompt is a turn without one. */
export type Turn = {
  prompt?: Prompt
  steps: Step[]
  /** The assistant's last words. */
  reply: string
  tools: Set<string>
  filesEdited: Set<string>
}
