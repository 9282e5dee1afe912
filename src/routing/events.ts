import type { Alias } from '../core/models'
import type { Requirement, Route } from '../core/routes'
import type { Tier } from '../core/tiers'
import type { Verdict } from '../core/verdict'
import type { Obstacle } from './account'
import type { Dial } from './options'
import type { RoutingState } from './state'

export type PromptEvent = {
  kind: 'prompt'
  /** The judge's verdict, or why there is none. */
  verdict: Verdict | 'abstained' | 'failed' | 'skipped'
  /** A slash command that starts a turn: it may raise the tier and lowers nothing. */
  isCommand?: boolean
  /** Nobody typed it: a notification, a schedule, another session's message. It is routed, and leaves the tier machine alone. */
  isUntyped?: boolean
  marker?: Tier
  /** A marker that names a model. */
  model?: Alias
  /** The user asked Claude Code itself for deeper reasoning on this turn. */
  isUltrathink?: boolean
  /** It asks for work that cannot be undone. `isOfferIrreversible`: the reply before it offered such work. */
  isIrreversible?: boolean
  isOfferIrreversible?: boolean
  requirement?: Requirement
}

/** What the user does with the band, a command or Claude Code's own controls. */
export type HandEvent =
  | { kind: 'pick'; tier: Tier }
  | { kind: 'floor'; tier: Tier }
  | { kind: 'ceiling'; tier: Tier }
  | { kind: 'model'; model: Alias }
  /** Without a dial, the session follows the options again. */
  | { kind: 'dial'; dial?: Dial }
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
  /** The turn goes on from planning to carrying out a plan, of which this is the judge's verdict. */
  | { kind: 'planAccepted'; verdict?: Verdict; isIrreversible?: boolean }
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
  | 'cannot be undone'
  | 'deep work'
  | 'cheaper model'
  | 'cheaper to stay'
  | 'easy work'
  | 'not typed'
  | 'plan accepted'
  | 'dial set'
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
  | 'ceiling set'
  | 'named model'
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
  /** The judge's probability for `tier`, on the prompt that it last read. */
  chance?: number
  /** The word, path or stage of the project's rule that decided. */
  rule?: string
  /** It settles no route: turns are priced, and the next one's depends on its prompt. */
  isOpen?: boolean
  /** The floor that decided is the one that tiergear sets by itself. */
  isFloorAutomatic?: boolean
  /** What the cheapest route on a weaker model was expected to save, in dollars. Negative if it would have cost. */
  gain?: number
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
