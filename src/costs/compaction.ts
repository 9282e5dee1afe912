import type { ModelName } from '../core/models'
import { HOUR_MS, MINUTE_MS } from '../core/time'
import { asCachedOn, type Caches, readableOn, withRead } from './cache'
import { estimatedPriceOf, NO_TOKENS } from './tokens'

/** What real compactions kept above the conversation's opening size was 11K to 16K tokens. */
const SUMMARY_KEEPS_TOKENS = 16_000
/** The 20 requests after one grew by 2K to 7K more than usual. This is twice the most. */
export const READ_AGAIN_TOKENS = 14_000
/** What the summary's own request writes. */
const SUMMARY_OUTPUT_TOKENS = 8000
/** The median of the training sessions' first requests. */
const OPENING_TOKENS = 30_000

/** The size that a compacted conversation is taken to have, with what must be read again. */
export const sizeAfterCompaction = (opening = OPENING_TOKENS): number =>
  opening + SUMMARY_KEEPS_TOKENS + READ_AGAIN_TOKENS

/** The price of a summary of `size` tokens. What its request writes to the cache lasts five minutes, whatever the plan. */
export function summaryPriceOn(
  caches: Caches,
  model: ModelName,
  size: number,
  now: number,
  hasOutput: boolean,
): number {
  const read = readableOn(caches, asCachedOn(caches, model), size, now)
  const output = hasOutput ? SUMMARY_OUTPUT_TOKENS : 0

  return estimatedPriceOf(model, withRead({ ...NO_TOKENS, cacheRead: size, output }, read, 5 * MINUTE_MS))
}

/**
 * On accounts where Anthropic has turned it on, Claude Code compacts an idle conversation by itself, in the terminal. Nothing
 * tells which those are, so no saving is claimed that this would have made.
 */
export const HOST_IDLE_COMPACTION = { tokens: 200_000, afterMs: 54 * MINUTE_MS }

export function doesHostCompact(size: number, idleMs: number, ttlMs: number): boolean {
  return ttlMs === HOUR_MS && size >= HOST_IDLE_COMPACTION.tokens && idleMs >= HOST_IDLE_COMPACTION.afterMs
}
