import type { Sent } from '../core/routes'
import { afterRequest, type Caches, emptied, entryOn, findingOf, type SentRequest, withEntryChanged } from './cache'
import { compare } from './compare'
import { cachedSize, priceOf, type Tokens } from './tokens'
import { NO_TOTALS, plus, savingOf, type Totals } from './totals'
import { imagine, NEW_TWIN, type Twin } from './twin'

export const MAIN_LOOP = 'main'
/** Subagents come and go, and only those still running have a cache that matters. */
const MAX_LOOPS = 40
const LOSS_WORTH_TELLING = { dollars: 0.25, share: 0.05 }

/** A session's accounts. Plain JSON. */
export type Ledger = {
  totals: Totals
  main: Twin
  /** By agent id, the one used last at the end. */
  subagents: Record<string, Twin>
  /** What the host's total for the session should be by now. Absent until it is next read. */
  expected?: number
  /** The list prices of the requests that were booked since then. */
  unsquared?: { own: number; routed: number }
  /** The factor by which the host charges the own model above its list price, as it does in fast mode. */
  ownRate?: number
}

export const NEW_LEDGER: Ledger = { totals: NO_TOTALS, main: NEW_TWIN, subagents: {} }

/** What a request would have been without tiergear. A replay knows its `tokens`, and otherwise they are imagined. */
export type OwnSide = Sent & { tokens?: Tokens; isOpening?: boolean }

function expecting({ expected }: Ledger, cost: number | undefined): number | undefined {
  return expected === undefined || cost === undefined ? undefined : expected + cost
}

function twinsWith(ledger: Ledger, loop: string, twin: Twin): Pick<Ledger, 'main' | 'subagents'> {
  if (loop === MAIN_LOOP) return { main: twin, subagents: ledger.subagents }
  const others = Object.entries(ledger.subagents).filter(([id]) => id !== loop)

  return { main: ledger.main, subagents: Object.fromEntries([...others.slice(-MAX_LOOPS), [loop, twin]]) }
}

export const twinOf = (ledger: Ledger, loop: string): Twin =>
  loop === MAIN_LOOP ? ledger.main : (ledger.subagents[loop] ?? NEW_TWIN)

export function withRequest(ledger: Ledger, loop: string, request: SentRequest, own: OwnSide): Ledger {
  const before = twinOf(ledger, loop)
  const { twin, tokens } = own.tokens
    ? { twin: { real: afterRequest(before.real, request), imagined: before.imagined }, tokens: own.tokens }
    : imagine(before, request, own)
  const { compactedFrom, isPinged } = before
  const circumstances = {
    compactedFrom,
    isPinged,
    isOpening: own.isOpening,
    seen: own.tokens ? 'own' : 'routed',
  } as const
  const added = compare(request, { model: own.model, effort: own.effort, tokens }, circumstances)
  const { own: ownCost = 0, routed = 0 } = added
  if (loop !== MAIN_LOOP) added.bySubagents = ownCost - routed
  const { main, subagents } = twinsWith(ledger, loop, twin)

  return {
    main,
    subagents,
    totals: plus(ledger.totals, added),
    expected: expecting(ledger, added.routed),
    unsquared: { own: (ledger.unsquared?.own ?? 0) + ownCost, routed: (ledger.unsquared?.routed ?? 0) + routed },
    ownRate: ledger.ownRate,
  }
}

/** What one of tiergear's own calls was for, which is the part of the saving that it is taken from. */
export type Purpose = 'routing' | 'bridge' | 'subagents' | 'compaction' | 'pings'

const LEVER_OF = { subagents: 'bySubagents', compaction: 'byCompaction', pings: 'byPings' } as const

/** Books a call that only tiergear makes. `isInHostTotal` is false for a judge that bills on its own. */
export function withOverhead(ledger: Ledger, cost: number | undefined, purpose: Purpose, isInHostTotal = true): Ledger {
  const lever =
    purpose === 'routing' || purpose === 'bridge' || cost === undefined ? {} : { [LEVER_OF[purpose]]: -cost }
  const added =
    cost === undefined ? { unpriced: 1 } : { routed: cost, [purpose === 'bridge' ? 'rebuilds' : 'overhead']: cost }

  return {
    ...ledger,
    totals: plus(ledger.totals, { ...added, ...lever }),
    expected: isInHostTotal ? expecting(ledger, cost) : ledger.expected,
  }
}

export const withCaches = (ledger: Ledger, real: Caches): Ledger => ({ ...ledger, main: { ...ledger.main, real } })

/** A compaction that would have happened without tiergear too. Both sides start afresh. */
export function withCompaction(ledger: Ledger): Ledger {
  return { ...ledger, main: { real: emptied(ledger.main.real), imagined: emptied(ledger.main.imagined) } }
}

/** tiergear had a conversation of `size` tokens compacted, which would otherwise have gone on growing. */
export function withOwnCompaction(ledger: Ledger, size: number): Ledger {
  const { real, imagined, dropped } = ledger.main

  return { ...ledger, main: { real: emptied(real), imagined, dropped, compactedFrom: size } }
}

/** A call of tiergear's read a model's cache as far as `requests` further on, and so started its life again. */
export function withCacheRead(ledger: Ledger, call: SentRequest, purpose: Purpose, requests: number): Ledger {
  const { real } = ledger.main
  const entry = entryOn(real, call.model)
  const tokens = cachedSize(call.tokens)
  const isHit = findingOf(real, call) === 'hit'
  const behind = Math.max(0, (entry?.behind ?? 0) - requests)
  const changes = { at: call.at, behind, isBridged: purpose === 'bridge', ...(entry?.behind ? { tokens } : {}) }
  const caches = {
    ...withEntryChanged(real, call.model, changes),
    hasBridgeMissed: real.hasBridgeMissed || (purpose === 'bridge' && !isHit),
  }
  const main = { ...ledger.main, real: caches, isPinged: ledger.main.isPinged || purpose === 'pings' }

  return withOverhead({ ...ledger, main }, priceOf(call.model, call.tokens), purpose)
}

export function withLifetime(ledger: Ledger, ttlMs: number): Ledger {
  const { main } = ledger

  return { ...ledger, main: { ...main, real: { ...main.real, ttlMs }, imagined: { ...main.imagined, ttlMs } } }
}

/** More than the odd cache rebuild that a cheap stretch is about to repay. A compaction is paid for in advance. */
export function isLosing(totals: Totals): boolean {
  const loss = Math.min(0, totals.byCompaction) - savingOf(totals)

  return loss >= Math.max(LOSS_WORTH_TELLING.dollars, totals.own * LOSS_WORTH_TELLING.share)
}

/** Books a summary that Claude Code has the own model write. It is dearer off that model's cache, and cheaper if shorter. */
export function withSummary(ledger: Ledger, own: number, routed: number): Ledger {
  const added = { own, routed, side: Math.max(0, routed - own), byCompaction: Math.max(0, own - routed) }

  return { ...ledger, totals: plus(ledger.totals, added) }
}
