import type { Requirement, Route } from '../core/routes'
import type { Tier } from '../core/tiers'
import type { Verdict } from '../core/verdict'
import type { Obstacle } from './account'
import type { RoutingState } from './state'

export type PromptEvent = {
  kind: 'prompt'
  /** The judge's verdict, or why there is none. */
  verdict: Verdict | 'abstained' | 'failed' | 'skipped'
  /** A slash command that starts a turn: it may raise the tier and lowers nothing. */
  isCommand?: boolean
  marker?: Tier
  /** The user asked Claude Code itself for deeper reasoning on this turn. */
  isUltrathink?: boolean
  requirement?: Requirement
}

/** What the user does with the band, a command or Claude Code's own controls. */
export type HandEvent =
  | { kind: 'pick'; tier: Tier }
  | { kind: 'floor'; tier: Tier }
  | { kind: 'manual' }
  /** Leaves manual, a pick, or the user's own model and effort. */
  | { kind: 'auto' }
  /** `/model`, `/effort`, or either named on the command line. */
  | { kind: 'manualChange' }
  | { kind: 'offerAnswered'; isAccepted: boolean }

export type RoutingEvent =
  | PromptEvent
  | HandEvent
  | { kind: 'launch'; tier: Tier; ceiling?: Tier }
  /** A subagent starts. Without a tier it runs as it would have. */
  | { kind: 'delegated'; tier?: Tier; requirement?: Requirement }
  /** The same tool call, or a check, has failed `stuckFailures` times in a row. `isModelOnly`: no new effort can be sent. */
  | { kind: 'failures'; isModelOnly?: boolean }
  | { kind: 'recovered' }
  /** A tool call met one of the repository's rules. */
  | { kind: 'requirement'; requirement: Requirement }
  /** A request is about to go out. */
  | { kind: 'step' }
  /** A routed request failed, so the rest of the turn runs as it would without tiergear. */
  | { kind: 'routeFailed' }
  | { kind: 'refused' }
  | { kind: 'turnEnded' }
  /** Requests went out that tiergear had no say in: while it was off, or before a resume that left no record. */
  | { kind: 'ranUnrouted' }
  | { kind: 'resumed' }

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
  | 'near usage limit'
  | 'launch floor'
  | 'floor set'
  | 'plan mode'
  | 'plan mode ended'
  | 'project rule'
  | 'marker'
  | 'ultrathink'
  | 'manual'
  | 'auto'
  | 'manual tier'
  | 'manual change'
  | 'offer accepted'
  | 'offer refused'
  | 'route failed'
  | 'after a refusal'
  | 'resumed'

export type Decision = Route & {
  change: 'set' | 'up' | 'down' | 'hold'
  reason: Reason
  /** The probability that the rule used. */
  confidence?: number
  obstacle?: Obstacle
}

/** What the first stage makes of an event. */
export type Ruling = {
  state: RoutingState
  reason: Reason
  confidence?: number
  /** The reason stands even where a bound has the last word. */
  isFirm?: boolean
  /** How far the resolver may move the model. By default, as far as the options allow. */
  latitude?: Latitude
}

/** `afresh`: the cache is cold, so table A applies. `upward`: nothing new is known, so the model may rise but not fall. */
export type Latitude = { isAfresh?: boolean; isUpward?: boolean }
