import type { EngineInterface, ModelCompleteResult } from 'claude-code'
import { type ModelName, shortNameOf, traitsOf } from '../../src/core/models'
import { type CacheEntry, entryOn } from '../../src/costs/cache'
import { pingsWorthSending } from '../../src/costs/keep-warm'
import { withOverhead, withPing } from '../../src/costs/ledger'
import { priceOf, tokensOf } from '../../src/costs/tokens'
import { idOf } from '../../src/routing/account'
import { heldModelOf } from '../../src/routing/state'
import { thousands } from '../../src/text/counts'
import { save } from '../session/save'
import { LIFETIMES_MS } from '../session/savings'
import { activeSession, type Session, sayOnce } from '../session/state'

const PING = 'This only keeps the prompt cache warm. Reply with "ok" and do nothing else.'
const PING_TOKENS = 16
const PING_TIMEOUT_MS = 30_000
/** How far into the cache's life a ping goes out: at 4.5 minutes of 5, or 54 of 60. */
const SHARE_WAITED = 0.9

const DEFAULT_COMPACT_TOKENS = 400_000
/** Under this, the system prompt and a summary would leave little to gain. */
const MIN_COMPACT_TOKENS = 50_000
/** Time for a run of one prompt to end, which has no use for a summary. */
const COMPACT_DELAY_MS = 500

/** An idle stretch. `cache` is the session's entry for `model`, which any other request or a compaction replaces. */
type IdleStretch = { model: ModelName; cache: CacheEntry; ttlMs: number; expiresAt: number; pingsLeft: number }

/** These calls are optional, so anything out of the ordinary stops them. */
function maySpend(session: Session): boolean {
  const { plugin, submission, conversation } = session

  return plugin.session === session && !submission && conversation.mayAct && !conversation.facts.isNearLimit
}

/** The model that the next request would go to, if it also answered the last and so holds the whole conversation. */
function warmModel({ conversation }: Session): ModelName | undefined {
  const model = idOf(heldModelOf(conversation.routing, conversation.policy), conversation.facts)

  return shortNameOf(model) === conversation.state.lastModel ? model : undefined
}

function outcomeOf(result: ModelCompleteResult | undefined, cache: CacheEntry): 'warm' | 'cold' | 'failed' {
  if (!result || (!result.isAnswered && result.reason !== 'empty-reply')) return 'failed'

  return result.usage.cache_read_input_tokens >= cache.tokens / 2 ? 'warm' : 'cold'
}

async function ping($: EngineInterface, session: Session, watch: IdleStretch): Promise<void> {
  const { model, cache, ttlMs } = watch
  const { conversation } = session
  const isCurrent = (): boolean => entryOn(conversation.caches, model) === cache && warmModel(session) === model
  const at = Date.now()
  // A timer fires late on a machine that slept.
  if (!maySpend(session) || !isCurrent() || at >= watch.expiresAt) return
  // A fork would go to the session's own model. Where thinking has a budget, a cap on tokens would change it and miss.
  const maxTokens = traitsOf(model).hasEffortPerMessage ? PING_TOKENS : undefined
  const result = await $.model
    .complete({ from: {}, model, effort: cache.effort, prompt: PING, maxTokens, timeoutMs: PING_TIMEOUT_MS })
    .catch(() => undefined)
  const outcome = outcomeOf(result, cache)
  conversation.log({ type: 'ping', at, model: shortNameOf(model), outcome })
  if (result && outcome !== 'failed') {
    conversation.book(ledger => withOverhead(ledger, priceOf(model, tokensOf(result.usage)), true))
    conversation.logSavings()
  }
  if (outcome === 'warm' && isCurrent()) {
    conversation.book(ledger => withPing(ledger, model, at))
    const renewed = { cache: entryOn(conversation.caches, model) ?? cache, expiresAt: at + ttlMs }
    schedule($, session, { ...watch, ...renewed, pingsLeft: watch.pingsLeft - 1 })
  } else if (outcome !== 'warm') {
    const what = outcome === 'cold' ? 'found the cache cold' : 'failed'
    sayOnce($, session, `A ping ${what}, so the cache is not kept warm until your next prompt.`)
  }
  save($, session)
}

function schedule($: EngineInterface, session: Session, watch: IdleStretch): void {
  const { timers } = session.plugin
  timers.idle?.cancel()
  const wait = watch.expiresAt - watch.ttlMs * (1 - SHARE_WAITED) - Date.now()
  if (watch.pingsLeft > 0)
    timers.idle = $.clock.after(Math.max(0, Math.round(wait)), () => void ping($, session, watch))
}

async function keepWarm($: EngineInterface, session: Session): Promise<void> {
  const { promptCache } = await $.session.usage()
  const model = warmModel(session)
  const cache = model && entryOn(session.conversation.caches, model)
  if (!model || !cache || !promptCache?.expiresAt) return
  const ttlMs = LIFETIMES_MS[promptCache.ttl]
  // The host's clock also moves for a fork, which warms only the session's own model.
  const expiresAt = Math.min(promptCache.expiresAt, cache.at + ttlMs)
  schedule($, session, { model, cache, ttlMs, expiresAt, pingsLeft: pingsWorthSending(model, cache.tokens, ttlMs) })
}

/** As if the user had typed it: the desktop app refuses a plugin's direct call. It waits for a running turn to end. */
export function compact($: EngineInterface): void {
  $.command.run({ command: 'compact' }).catch(() => $.ui.toast('The conversation could not be compacted'))
}

function compactLimit($: EngineInterface, session: Session): number {
  const wanted = session.plugin.options.compactAtTokens ?? DEFAULT_COMPACT_TOKENS
  if (typeof wanted === 'number' && wanted >= MIN_COMPACT_TOKENS) return wanted
  sayOnce($, session, `The option compactAtTokens must be ${MIN_COMPACT_TOKENS} or more, so its default is used.`)

  return DEFAULT_COMPACT_TOKENS
}

/** A compaction that failed, or left the conversation too large, is not tried again until it has grown by half. */
function isDueToCompact($: EngineInterface, session: Session): boolean {
  const [size, limit] = [session.conversation.facts.contextTokens ?? 0, compactLimit($, session)]
  if (session.raisedCompactLimit === Infinity) session.raisedCompactLimit = size > limit ? size * 1.5 : 0

  return size > Math.max(limit, session.raisedCompactLimit ?? 0)
}

/** Call when a turn of the main loop has been answered. */
export function careForCache($: EngineInterface, session: Session): void {
  const { compactAfterReply, keepCacheWarm } = session.plugin.options
  if (!maySpend(session)) return
  if (compactAfterReply === true && isDueToCompact($, session)) {
    session.raisedCompactLimit = Infinity
    $.clock.after(COMPACT_DELAY_MS, () => {
      if (activeSession(session.plugin) !== session) return
      $.ui.log(
        `Compacting, since the conversation has reached ${thousands(session.conversation.facts.contextTokens ?? 0)} tokens.`,
      )
      compact($)
    })
  } else if (keepCacheWarm === true) keepWarm($, session).catch(() => undefined)
}
