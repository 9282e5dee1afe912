import type { Alias } from '../core/models'
import { TIERS, type Tier } from '../core/tiers'
import { topTier } from '../core/verdict'
import { type Ask, callOf, type Hearing } from '../judges/consultation'
import type { Judge } from '../judges/judge'
import { type DecisionLine, rounded } from '../records/log'
import { splitMarker } from '../routing/marker'
import type { Conversation } from './conversation'

/** What starts a turn. */
export type Prompt = {
  /** Without its marker. */
  text: string
  /** False for a notification, a schedule, or another session's or plugin's message. */
  isTyped: boolean
  isCommand?: boolean
  /** What a command expands to. */
  body?: string
  marker?: Tier
  model?: Alias
  /** The id of its row in the conversation. */
  row?: string
  isUltrathink?: boolean
}

/** In manual, brackets are the user's own text. */
export function promptOf(
  text: string,
  given: Omit<Prompt, 'text' | 'marker' | 'model'>,
  { routing }: Conversation,
): Prompt {
  const mayBeMarked = given.isTyped && !given.isCommand && !routing.session.isManual

  return { ...given, ...(mayBeMarked ? splitMarker(text) : { text }) }
}

/** `embedded` is the embedded judge with what it has learnt. */
export type Inquiry = Pick<Ask, 'question' | 'isWorthAsking'> & {
  embedded: Judge
  isEmbeddedOnly: boolean
  isFirstTurn: boolean
}

/** Asks whichever judges are due. Undefined when the user has called the turn off meanwhile. */
export type Consult = (inquiry: Inquiry) => Promise<Hearing | undefined>

/** For a command line, where one judge is named and nobody waits on a turn. */
export function consulting(judge: Judge): Consult {
  return async ({ question, embedded, isEmbeddedOnly }) => {
    const answer = await (isEmbeddedOnly ? embedded : judge)(question)

    return { answer, calls: [callOf(answer, 0)] }
  }
}

/** What the log keeps of a hearing. */
export function detailsOf({ answer, calls }: Hearing): Partial<DecisionLine> {
  if (calls.length === 0) return {}
  const details = { judge: answer.judge, calls }
  if (answer.kind !== 'verdict') return answer.kind === 'failed' ? { ...details, failure: answer.reason } : details
  const probabilities = { ...answer.verdict.tiers }
  for (const tier of TIERS) probabilities[tier] = rounded(probabilities[tier])

  return { ...details, judgedTier: topTier(answer.verdict.tiers), probabilities }
}
