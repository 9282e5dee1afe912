import { FAMILIES, isSameFamily, isStronger, type ModelName } from '../core/models'
import type { Sent } from '../core/routes'
import { entryPriceOf, isWarm } from '../costs/cache'
import { doesHostCompact, sizeAfterCompaction } from '../costs/compaction'
import { type Idle, type IdleAction, isWorthCompacting, nextIdleAction, stepPricesOf } from '../costs/idle'
import { withCompaction, withOwnCompaction } from '../costs/ledger'
import { idOf, usableModel } from '../routing/account'
import type { Conversation } from './conversation'

/** A conversation that is not compacted when offered, or is no smaller for it, is left alone until it has grown by half. */
const GROWTH_BEFORE_RETRY = 1.5

/** The strongest model with a warm cache, which is the one that costs the most to lose. Without one, the own model. */
function homeOf({ caches, facts, setup }: Conversation): ModelName {
  const isHome = (model: ModelName): boolean => isWarm(caches, model, setup.clock())
  const warm = FAMILIES.findLast(isHome)

  return !warm || (isHome(facts.ownModel) && !isStronger(warm, facts.ownModel)) ? facts.ownModel : idOf(warm, facts)
}

/** The warm model writes the summary, or with none a cheaper one than the own, where Claude Code can be made to ask it. */
function writerOf(conversation: Conversation, home: ModelName): ModelName {
  const { caches, facts, setup, policy } = conversation
  if (!facts.mayChooseWriter) return facts.ownModel
  const wanted = isWarm(caches, home, setup.clock()) ? home : isStronger(facts.ownModel, 'sonnet') ? 'sonnet' : 'haiku'

  return usableModel(wanted, policy.situation).model
}

/** Undefined before the first turn has ended, and after a compaction. */
export function idleOf(conversation: Conversation): Idle | undefined {
  const { caches, facts, setup, state } = conversation
  if (!state.lastTurn || Object.keys(caches.entries).length === 0) return undefined
  const home = homeOf(conversation)
  const { endedAt: since, isAtTaskEnd } = state.lastTurn
  const [size, now, compactAt] = [facts.contextTokens ?? 0, setup.clock(), setup.rules.options.compactAtTokens]

  return { caches, size, home, writer: writerOf(conversation, home), since, now, compactAt, isAtTaskEnd }
}

/** A summary loses detail, so none is made while a plan, a question, a failing check or a background task is open. */
function mayCompact({ state, facts, routing, mayAct }: Conversation): boolean {
  const isFailing = state.failures.checks > 0 || routing.task.stuck?.isFailing
  const isOpen = facts.mode === 'plan' || state.lastTurn?.isAsking || isFailing || facts.hasBackgroundWork

  return mayAct && !isOpen && (facts.contextTokens ?? 0) > (state.compactAbove ?? 0)
}

/** What tiergear does next by itself while the conversation is idle, by the user's standing consent. */
export function idleActionOf(conversation: Conversation): IdleAction | undefined {
  const { setup, facts, mayAct } = conversation
  const { keepCacheWarm, compactAfterReply } = setup.rules.options
  const idle = (keepCacheWarm || compactAfterReply) && mayAct ? idleOf(conversation) : undefined
  if (!idle) return undefined

  return nextIdleAction(idle, {
    ping: keepCacheWarm && !facts.isNearLimit,
    compact: compactAfterReply && mayCompact(conversation),
  })
}

/** `writer` is named when it is not the model that Claude Code would ask. The prices are those of one step. */
export type CompactionOffer = { size: number; now: number; after: number; isCold: boolean; writer?: ModelName }

export function compactionOfferOf(conversation: Conversation): CompactionOffer | undefined {
  const idle = conversation.facts.isAttended && mayCompact(conversation) ? idleOf(conversation) : undefined
  if (!idle) return undefined
  const isGoingCold = nextIdleAction(idle, { ping: false, compact: true })?.at === idle.now
  if (!isGoingCold && !isWorthCompacting(idle)) return undefined
  const isCold = !isWarm(idle.caches, idle.home, idle.now)
  if (conversation.setup.rules.options.compactAfterReply && !isCold) return undefined
  const writer = isSameFamily(idle.writer, conversation.facts.ownModel) ? undefined : idle.writer

  return { size: idle.size, ...stepPricesOf(idle), isCold, writer }
}

export function wouldCompactionHalve(conversation: Conversation): boolean {
  return mayCompact(conversation) && (idleOf(conversation)?.size ?? 0) > 2 * sizeAfterCompaction()
}

/** Call when a compaction is declined, and before one is tried, in case it fails. */
export function postponeCompaction({ state, facts }: Conversation): void {
  state.compactAbove = (facts.contextTokens ?? 0) * GROWTH_BEFORE_RETRY
}

/** The conversation was compacted: by tiergear, or as it would have been anyway. */
export function compacted(conversation: Conversation, isOurs: boolean): void {
  const size = conversation.facts.contextTokens ?? 0
  conversation.book(ledger => (isOurs ? withOwnCompaction(ledger, size) : withCompaction(ledger)))
  conversation.state.compactAbove = isOurs ? Number.MAX_SAFE_INTEGER : undefined
}

/** Call with the size of each request. The first after a compaction shows whether that helped. */
export function noteSize({ state, setup, facts }: Conversation, size: number): void {
  facts.contextTokens = size
  if (state.compactAbove !== Number.MAX_SAFE_INTEGER) return
  state.compactAbove = size > setup.rules.options.compactAtTokens / 2 ? size * GROWTH_BEFORE_RETRY : undefined
}

/** Claude Code would have compacted the longer conversation while the user was away, so no more is claimed for tiergear's. */
export function noteReturn(conversation: Conversation): void {
  const { state, facts, caches, setup } = conversation
  const { dropped = 0, compactedFrom } = state.savings.ledger.main
  const size = dropped + (compactedFrom ?? facts.contextTokens ?? 0)
  const idleMs = setup.clock() - (state.lastTurn?.endedAt ?? setup.clock())
  if (!facts.doesHostCompactIdle || (!dropped && !compactedFrom) || !doesHostCompact(size, idleMs, caches.ttlMs)) return
  conversation.book(ledger => ({ ...ledger, main: { real: ledger.main.real, imagined: ledger.main.real } }))
}

/** How many bridges lead to `model`'s cache for less than writing it again. */
export function bridgesFor({ caches, facts, setup, mayAct }: Conversation, sent: Sent): number {
  return mayAct
    ? entryPriceOf(caches, { ...sent, model: idOf(sent.model, facts) }, facts.contextTokens ?? 0, setup.clock()).bridges
    : 0
}
