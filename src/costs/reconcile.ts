import { type ModelName, shortNameOf, traitsOf } from '../core/models'
import { entryOn, promptOn } from './cache'
import { type Ledger, withCaches, withOverhead } from './ledger'
import { NO_TOKENS, priceOf, US_ONLY_FACTOR } from './tokens'
import { plus } from './totals'

/** Smaller than any request, and larger than what adding up floating-point numbers leaves over. */
const ROUNDING = 1e-7

/**
 * When the host's total grew. In a turn, the excess is what the requests themselves brought: an advisor, a web search,
 * a surcharge. Between turns it is a side request, such as a summary, `/btw` or a suggestion, sent to `sideModel`.
 */
export type Occasion =
  { kind: 'turn'; ownModel: ModelName } | { kind: 'side'; sideModel: ModelName } | { kind: 'own compaction' }

/** The factors by which the host can charge a model above its list price. */
function ratesOf(model: ModelName): number[] {
  const { fastFactor = 1 } = traitsOf(model)

  return [1, US_ONLY_FACTOR, fastFactor, fastFactor * US_ONLY_FACTOR]
}

/** A surcharge on every request would have been on the own model's too. Anything else counts the same on both sides. */
function afterTurn(ledger: Ledger, excess: number, ownModel: ModelName): Ledger {
  const { own = 0, routed = 0 } = ledger.unsquared ?? {}
  const rate = ratesOf(ownModel).find(each => Math.abs(routed * (each - 1) - excess) < ROUNDING)
  // Haiku has no fast mode, so its turn says nothing of whether that is still on.
  const ownRate = rate && (own === routed ? rate : Math.max(rate, ledger.ownRate ?? 1))
  const added = { own: ownRate ? own * (ownRate - 1) : excess, routed: excess }

  return { ...ledger, totals: plus(ledger.totals, added), ownRate: ownRate ?? ledger.ownRate }
}

/** Side requests go to the own model whatever the route, so a cache that routing left behind counts against it. */
function afterSideRequest(ledger: Ledger, excess: number, model: ModelName): Ledger {
  const { real, imagined } = ledger.main
  const kept = entryOn(imagined, model)
  const size = (kept?.tokens ?? 0) - (ledger.main.dropped ?? 0)
  const read = priceOf(model, { ...NO_TOKENS, cacheRead: size }) ?? 0
  const cold = kept && priceOf(model, promptOn(real, { model, effort: kept.effort }, size, kept.at))
  // A request that costs far less than the conversation would, such as a title, did not carry it.
  const missed = cold && excess >= cold / 2 ? Math.max(0, Math.min(excess, cold) - read) : 0
  const isLeftBehind = missed > 0 && entryOn(real, model)?.at !== kept?.at
  const entries = { ...real.entries, [shortNameOf(model)]: kept && { ...kept, tokens: size } }
  const caught = isLeftBehind && missed > ((cold ?? 0) - read) / 4 ? withCaches(ledger, { ...real, entries }) : ledger

  return { ...caught, totals: plus(ledger.totals, { own: excess - missed, routed: excess, side: missed }) }
}

/** Books what the host's total holds beyond the requests that were seen. */
export function reconciled(ledger: Ledger, hostTotal: number, occasion: Occasion): Ledger {
  const squared = (booked: Ledger): Ledger => ({ ...booked, expected: hostTotal, unsquared: undefined })
  if (ledger.expected === undefined) return squared(ledger)
  const excess = hostTotal - ledger.expected
  if (excess < -ROUNDING) return ledger
  if (occasion.kind === 'turn')
    return squared(ledger.unsquared || excess > ROUNDING ? afterTurn(ledger, excess, occasion.ownModel) : ledger)
  if (excess < ROUNDING) return squared(ledger)

  return squared(
    occasion.kind === 'side'
      ? afterSideRequest(ledger, excess, occasion.sideModel)
      : withOverhead(ledger, excess, 'compaction'),
  )
}
