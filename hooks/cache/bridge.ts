import type { EngineInterface } from 'claude-code'
import { bridgesFor } from '../../src/conversation/between-turns'
import { type ModelName, traitsOf } from '../../src/core/models'
import type { Sent } from '../../src/core/routes'
import { HOUR_MS } from '../../src/core/time'
import { asCachedOn, entryOn, findingOf, LOOKBACK_REQUESTS } from '../../src/costs/cache'
import { withCacheRead } from '../../src/costs/ledger'
import { tokensOf } from '../../src/costs/tokens'
import type { Session } from '../session/state'

const NUDGE = 'This only keeps the prompt cache warm. Reply with "ok" and do nothing else.'
const TIMEOUT_MS = 30_000
/** More rows than the longest stretch that is bridged can have. */
const ROWS_READ = 1000

/** Has a model read the conversation, as far as the row `upTo`, and books it. Undefined when the call failed. */
export async function readCache(
  $: EngineInterface,
  { conversation }: Session,
  {
    model,
    upTo,
    purpose,
    signal,
  }: { model: ModelName; upTo?: string; purpose: 'bridge' | 'pings'; signal?: AbortSignal },
): Promise<'warm' | 'cold' | undefined> {
  const { effort } = asCachedOn(conversation.caches, model)
  // Where thinking has a budget, a cap on tokens would change it and miss.
  const maxTokens = traitsOf(model).hasEffortPerMessage ? 1 : undefined
  const result = await $.model
    .complete({ from: { upTo }, model, effort, prompt: NUDGE, maxTokens, timeoutMs: TIMEOUT_MS }, { signal })
    .catch(() => undefined)
  if (!result || (!result.isAnswered && result.reason !== 'empty-reply')) return undefined
  // Its usage does not say how long the write lasts, which is as long as the conversation's own.
  const tokens = tokensOf(result.usage, conversation.caches.ttlMs === HOUR_MS ? Number.POSITIVE_INFINITY : 0)
  const call = { model, effort, at: conversation.setup.clock(), tokens }
  const isWarm = findingOf(conversation.caches, call) === 'hit'
  conversation.book(ledger => withCacheRead(ledger, call, purpose, upTo ? LOOKBACK_REQUESTS : Number.POSITIVE_INFINITY))

  return isWarm ? 'warm' : 'cold'
}

/**
 * The API finds a model's cache only a few requests back. After a longer stretch on other models, reading the
 * conversation up to every fourth of their requests carries the cache along, for far less than writing it again.
 */
export async function bridgeTo($: EngineInterface, session: Session, sent: Sent, signal?: AbortSignal): Promise<void> {
  const { conversation } = session
  const bridges = bridgesFor(conversation, sent)
  if (bridges === 0) return
  const read = await $.session.messages({ last: ROWS_READ }).catch(() => undefined)
  const rows = Array.isArray(read) ? read : []
  const requestEnds = rows.filter((row, index) => row.role === 'user' && rows[index + 1]?.role === 'assistant')
  const elsewhere = requestEnds.slice(-(entryOn(conversation.caches, sent.model)?.behind ?? 0))
  for (let bridge = 1; bridge <= bridges; bridge++) {
    const upTo = elsewhere[bridge * LOOKBACK_REQUESTS - 1]?.uuid
    if (!upTo || (await readCache($, session, { model: sent.model, upTo, purpose: 'bridge', signal })) !== 'warm')
      return
  }
}
