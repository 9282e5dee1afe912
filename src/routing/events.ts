import type { Requirement, Route } from '../core/routes'
import type { Effort, Tier } from '../core/tiers'
import type { Verdict } from '../core/verdict'

export type PromptEvent = {
  kind: 'prompt'
  /** The judge's verdict, or why there is none. */
  verdict: Verdict | 'abstained' | 'failed' | 'skipped'
  /** A slash command that starts a turn: it may raise the tier and lowers nothing. */
  isCommand?: boolean
  marker?: Tier
  requirement?: Requirement
}

export type ResponseEvent = {
  kind: 'response'
  /** The model that answered, and the effort that was in force. */
  model: string
  effort?: Effort
  /** The whole prompt's size, and how much of it the cache served. */
  tokens: number
  readTokens: number
  ttlMs?: number
}

export type RoutingEvent =
  | PromptEvent
  | ResponseEvent
  | { kind: 'launch'; tier: Tier; ceiling?: Tier }
  | { kind: 'pick'; tier: Tier }
  | { kind: 'floor'; tier: Tier }
  | { kind: 'manual' }
  /** `/model`, `/effort` or a model named on the command line. */
  | { kind: 'manualChange' }
  | { kind: 'offerAnswered'; isAccepted: boolean }
  /** The same tool call, or a check, has failed `stuckFailures` times in a row. */
  | { kind: 'failures' }
  | { kind: 'recovered' }
  | { kind: 'requirement'; requirement: Requirement }
  /** A request is about to go out. */
  | { kind: 'step' }
  /** The routed request failed, or was not honoured, where the session's own model answered. */
  | { kind: 'routeFailed'; model?: string; effort?: Effort; isBusy: boolean }
  | { kind: 'compacted' }
  | { kind: 'turnEnded' }

export type Reason =
  | 'first turn'
  | 'first decision'
  | 'harder step'
  | 'easier step'
  | `easier step ${number}/${number}`
  | 'instant switch'
  | 'cold cache'
  | 'may be deep'
  | 'stuck'
  | 'stuck step 1/2'
  | 'stuck at max'
  | 'no longer stuck'
  | 'no answer'
  | 'low confidence'
  | 'same tier'
  | 'follow-up'
  | 'command'
  | 'keeping the cache'
  | 'at floor'
  | 'at ceiling'
  | 'launch floor'
  | 'floor set'
  | 'plan mode'
  | 'plan mode ended'
  | 'project rule'
  | 'marker'
  | 'manual'
  | 'manual tier'
  | 'manual change'
  | 'offer accepted'
  | 'offer refused'
  | 'route failed'
  | 'resumed'

/** Why the session is not on what the tables say. */
export type Obstacle =
  'context too large' | 'model not allowed' | 'needs auto mode' | 'model failed' | 'near usage limit'

export type Decision = Route & {
  change: 'set' | 'up' | 'down' | 'hold'
  reason: Reason
  /** The probability that the rule used. */
  confidence?: number
  obstacle?: Obstacle
}
