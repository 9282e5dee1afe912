import { modelOf } from '../core/models'
import { coldPrompt } from './cache'
import { NO_TOKENS, priceOf, type Tokens } from './tokens'

/** What a ping adds to the conversation that it reads. */
const PING: Partial<Tokens> = { input: 30, output: 16 }

/**
 * How many pings cost, together, no more than the rebuild of the cache that they put off. A model with no known price
 * is given the proportions of the one whose reads cost the most.
 */
export function pingsWorthSending(modelId: string, size: number, ttlMs: number): number {
  const priced = (tokens: Tokens): number => priceOf(modelOf(modelId) ? modelId : 'claude-opus-5', tokens) ?? 0
  const warm = { ...NO_TOKENS, cacheRead: size }

  return Math.floor((priced(coldPrompt(size, ttlMs)) - priced(warm)) / priced({ ...warm, ...PING }))
}
