import { type ModelName, shortNameOf } from '../core/models'
import type { Sent } from '../core/routes'
import { entryOn, promptOn, type SentRequest } from './cache'
import { NO_TOKENS, priceOf } from './tokens'
import { compare, NO_TOTALS, plus, savingOf, type Totals } from './totals'
import { compacted, imagine, NEW_TWIN, type Twin } from './twin'

export const MAIN_LOOP = 'main'
/** Subagents come and go, and only those still running have a cache that matters. */
const MAX_LOOPS = 40
/** Smaller than any request, and larger than what adding up floating-point numbers leaves over. */
const ROUNDING = 1e-7
const LOSS_WORTH_TELLING = { dollars: 0.25, share: 0.05 }

/** A live session's accounts. Plain JSON. */
export type Ledger = {
  totals: Totals
  /** By loop, the one used last at the end. */
  twins: Record<string, Twin>
  /** What the host's total for the session should be by now. Absent until it is next read. */
  expected?: number
}

export const NEW_LEDGER: Ledger = { totals: NO_TOTALS, twins: {} }

function expecting({ expected }: Ledger, cost: number | undefined): number | undefined {
  return expected === undefined || cost === undefined ? undefined : expected + cost
}

/** Books a request of one loop that would have gone to `own` without tiergear. */
export function withRequest(ledger: Ledger, loop: string, request: SentRequest, own: Sent): Ledger {
  const { [loop]: before = NEW_TWIN, ...twins } = ledger.twins
  const { twin, tokens } = imagine(before, request, own)
  const subagents = Object.keys(twins).filter(name => name !== MAIN_LOOP)
  for (const name of subagents.slice(0, -MAX_LOOPS)) delete twins[name]

  return {
    totals: plus(ledger.totals, compare(request, { model: own.model, tokens })),
    twins: { ...twins, [loop]: twin },
    expected: expecting(ledger, priceOf(request.model, request.tokens)),
  }
}

/** Books a call that only tiergear makes. `isInHostTotal` is false for a judge that bills on its own. */
export function withOverhead(ledger: Ledger, cost: number | undefined, isInHostTotal: boolean): Ledger {
  return {
    ...ledger,
    totals: plus(ledger.totals, cost === undefined ? { unpriced: 1 } : { routed: cost, overhead: cost }),
    expected: isInHostTotal ? expecting(ledger, cost) : ledger.expected,
  }
}

export const withCompaction = (ledger: Ledger): Ledger => withMainTwin(ledger, compacted(mainTwinOf(ledger)))

/** What one request to `model` with the whole conversation costs extra, because routing has left its cache behind. */
function sideMiss({ real, imagined }: Twin, model: ModelName, unexplained: number): number {
  const kept = entryOn(imagined, model)
  if (!kept) return 0
  const cold = promptOn(real, { model, effort: kept.effort }, kept.tokens, kept.at)
  const { rebuilds, own } = compare(
    { model, tokens: cold },
    { model, tokens: { ...NO_TOKENS, cacheRead: kept.tokens } },
  )
  // Far less than that is something small, such as another plugin's call, which routing made no dearer.
  const isWholeConversation = unexplained >= rebuilds / 4

  return isWholeConversation ? Math.max(0, Math.min(rebuilds, unexplained - own)) : 0
}

/**
 * Books what the host's total holds beyond the requests that were seen: compaction, `/btw`, forks. They go to
 * `sideModel` whatever the route, so the cache miss counts against routing and the rest counts on both sides.
 */
export function reconciled(ledger: Ledger, hostTotal: number, sideModel: ModelName): Ledger {
  if (ledger.expected === undefined) return { ...ledger, expected: hostTotal }
  const unexplained = hostTotal - ledger.expected
  if (unexplained < ROUNDING) return ledger
  const twin = mainTwinOf(ledger)
  const side = sideMiss(twin, sideModel, unexplained)
  const written = side > 0 ? entryOn(twin.imagined, sideModel) : undefined
  const entries = { ...twin.real.entries, [shortNameOf(sideModel)]: written }

  return {
    totals: plus(ledger.totals, { own: unexplained - side, routed: unexplained, side }),
    twins: written ? { ...ledger.twins, [MAIN_LOOP]: { ...twin, real: { ...twin.real, entries } } } : ledger.twins,
    expected: hostTotal,
  }
}

/** More than the odd cache rebuild that a cheap stretch is about to repay. */
export function isLosing(totals: Totals): boolean {
  return -savingOf(totals) >= Math.max(LOSS_WORTH_TELLING.dollars, totals.own * LOSS_WORTH_TELLING.share)
}

export const mainTwinOf = ({ twins }: Ledger): Twin => twins[MAIN_LOOP] ?? NEW_TWIN

export const withMainTwin = (ledger: Ledger, twin: Twin): Ledger => ({
  ...ledger,
  twins: { ...ledger.twins, [MAIN_LOOP]: twin },
})

/** A ping read the model's cache, which starts its life again. Without tiergear it would have run out. */
export function withPing(ledger: Ledger, model: ModelName, at: number): Ledger {
  const twin = mainTwinOf(ledger)
  const entry = entryOn(twin.real, model)
  const entries = { ...twin.real.entries, [shortNameOf(model)]: entry && { ...entry, at } }

  return withMainTwin(ledger, { ...twin, real: { ...twin.real, entries } })
}

export function withLifetime(ledger: Ledger, ttlMs: number): Ledger {
  const { real, imagined } = mainTwinOf(ledger)

  return withMainTwin(ledger, { real: { ...real, ttlMs }, imagined: { ...imagined, ttlMs } })
}
