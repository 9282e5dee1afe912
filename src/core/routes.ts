import type { Effort, Tier } from './tiers'

/** What a step runs on. An absent model or effort is the session's own. */
export type Route = { tier?: Tier; model?: string; effort?: Effort }

/** What a request goes out with. */
export type Sent = { model: string; effort?: Effort }

/**
 * What a repository's rules ask for the work in hand: a floor by word or path, a stage's floor, and a ticket's own
 * lines, which go before the stage's floor and after any other.
 */
export type Requirement = { tier?: Tier; stage?: Tier; model?: string; effort?: Effort }
