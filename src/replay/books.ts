import { type Alias, FAMILIES, familyOf, type ModelName, modelOf, shortNameOf, stronger } from '../core/models'
import type { Sent } from '../core/routes'
import { DAY_MS } from '../core/time'
import { estimatedPriceOf, NO_TOKENS, priceOf } from '../costs/tokens'
import { countIn } from '../text/counts'
import { type Baseline, todays } from './lane'
import type { Played, Scenario } from './scenario'
import type { ReplaySums } from './sums'
import type { MainRequest, SubagentRequest } from './transcript'

/** Enters one transcript's costs in the sums, each under its session and day. */
export class Books {
  /** Nobody typed the turn in hand, or it is a command. */
  isUntyped = false
  /** What the session would have cost on each family alone. */
  private readonly alone: Record<Alias, number> = { haiku: 0, sonnet: 0, opus: 0, fable: 0 }
  private strongest: ModelName = 'haiku'
  /** Whose the costs are that the scenarios have booked since they were last collected. */
  private owner = { session: '', at: 0, isCounted: false }

  constructor(
    private readonly sums: ReplaySums,
    private readonly scenarios: readonly Scenario[],
  ) {}

  get isCounting(): boolean {
    return this.owner.isCounted
  }

  private collect(): void {
    const totals = this.scenarios.map(scenario => scenario.collect())
    if (this.owner.isCounted) this.sums.add(this.owner.session, this.owner.at, totals)
  }

  /** What is booked from now on belongs to this session and day, or to nobody. */
  bookTo({ session = this.owner.session, at, isCounted }: { session?: string; at: number; isCounted: boolean }): void {
    const { owner } = this
    const isSameDay = Math.floor(at / DAY_MS) === Math.floor(owner.at / DAY_MS)
    if (session === owner.session && isCounted === owner.isCounted && isSameDay) return
    this.collect()
    this.owner = { session, at, isCounted }
  }

  /** Adds a request to the sums that no scenario changes. Returns it as the scenarios play it. */
  take<Logged extends MainRequest | SubagentRequest>(request: Logged, named: Sent, baseline: Baseline): Played<Logged> {
    const { sums } = this
    const isFree = request.kind === 'main' && request.own !== undefined
    const own = { model: todays(named.model), effort: named.effort }
    const { seen, ownTokens, isRewrite } = baseline.take(request, own)
    const unpriced = [request, own].find(({ model }) => !modelOf(model))
    this.bookTo(request)
    if (request.isCounted && unpriced) countIn(sums.unpriced, unpriced.model)
    else if (request.isCounted) {
      const cost = sums.spend({ tokens: ownTokens, ...own }, { isRewrite, isUntyped: this.isUntyped })
      sums.asRan += priceOf(request.model, request.tokens) ?? 0
      for (const family of FAMILIES) this.alone[family] += isFree ? (priceOf(family, ownTokens) ?? 0) : cost
      if (request.kind === 'subagent') sums.subagents += cost
    }

    return { request, seen, own, ownTokens }
  }

  /** Counts the model that the configured options gave a request of the main loop. */
  routed({ isCounted, own }: MainRequest, model: ModelName): void {
    if (isCounted) countIn(this.sums.models, shortNameOf(model))
    if (isCounted && own) this.strongest = stronger(this.strongest, model)
  }

  addSummary(cost: number, ownModel: ModelName): void {
    if (!this.owner.isCounted) return
    this.sums.spending.other += cost
    const own = todays(ownModel)
    const share = (family: Alias): number =>
      estimatedPriceOf(family, { ...NO_TOKENS, input: 1 }) / estimatedPriceOf(own, { ...NO_TOKENS, input: 1 })
    for (const family of FAMILIES) this.alone[family] += cost * share(family)
  }

  close(): void {
    this.collect()
    for (const family of FAMILIES) this.sums.singleModel[family] += this.alone[family]
    this.sums.singleModel.best += this.alone[familyOf(this.strongest) ?? 'opus']
  }
}
