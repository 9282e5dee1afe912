import type { Alias } from '../core/models'
import { DAY_MS } from '../core/time'
import type { Run } from '../costs/compare'
import { NO_TOKENS, priceOf, promptSize, type Tokens } from '../costs/tokens'
import { NO_TOTALS, plus, TOTAL_NAMES, type Totals } from '../costs/totals'

const LARGE_TOKENS = 200_000

/** Where the bill without tiergear goes. The first five add up to it, and the last two overlap them. */
export type Spending = Record<'reads' | 'newInput' | 'rewrites' | 'output' | 'other' | 'pastLarge' | 'untyped', number>

/** `best` holds each session on the strongest model that routing gave it. */
export type SingleModels = Record<Alias | 'best', number>

/** What all the transcripts add up to. Amounts are US dollars. */
export class ReplaySums {
  /** By the start of each day, in UTC. */
  readonly days = new Map<number, Totals>()
  readonly sessions = new Map<string, Totals>()
  /** Under each of the other sets of options. */
  readonly whatIfs: Totals[] = []
  readonly spending: Spending = { reads: 0, newInput: 0, rewrites: 0, output: 0, other: 0, pastLarge: 0, untyped: 0 }
  readonly singleModel: SingleModels = { haiku: 0, sonnet: 0, opus: 0, fable: 0, best: 0 }
  /** The main loop's requests, by the model that they were routed to. */
  readonly models = new Map<string, number>()
  readonly unpriced = new Map<string, number>()
  /** At the prices of the models that really answered. */
  asRan = 0
  /** What subagents cost without tiergear. */
  subagents = 0
  /** How often Claude Code would today have compacted an idle conversation by itself. */
  hostCompactions = 0

  /** `totals` holds the configured options' first, then each what-if's. */
  add(session: string, at: number, [configured = NO_TOTALS, ...others]: readonly Totals[]): void {
    const day = Math.floor(at / DAY_MS) * DAY_MS
    if (TOTAL_NAMES.some(name => configured[name] !== 0)) {
      this.days.set(day, plus(this.days.get(day) ?? NO_TOTALS, configured))
      this.sessions.set(session, plus(this.sessions.get(session) ?? NO_TOTALS, configured))
    }
    for (const [index, totals] of others.entries()) this.whatIfs[index] = plus(this.whatIfs[index] ?? NO_TOTALS, totals)
  }

  /** Sorts a request's cost without tiergear into the parts of the bill, and returns it. */
  spend({ model, tokens }: Run, { isRewrite, isUntyped }: { isRewrite: boolean; isUntyped: boolean }): number {
    const { spending } = this
    const cost = priceOf(model, tokens) ?? 0
    const without = (part: Partial<Tokens>): number => cost - (priceOf(model, { ...tokens, ...part }) ?? 0)
    // A part is taken out at the same size of prompt, which on Haiku sets the price.
    const [output, extra] = [without({ output: 0 }), tokens.extra ?? 0]
    const allRead = priceOf(model, { ...tokens, ...NO_TOKENS, extra: 0, cacheRead: promptSize(tokens) }) ?? 0
    const reads = (allRead * tokens.cacheRead) / (promptSize(tokens) || 1)
    spending.reads += reads
    spending.output += output
    spending.other += extra
    spending[isRewrite ? 'rewrites' : 'newInput'] += cost - reads - output - extra
    if (promptSize(tokens) > LARGE_TOKENS) spending.pastLarge += cost
    if (isUntyped) spending.untyped += cost

    return cost
  }
}
