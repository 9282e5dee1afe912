import { type Alias, FAMILIES, familyOf, type ModelName, modelOf, shortNameOf, strengthOf } from '../core/models'
import type { Sent } from '../core/routes'
import { DAY_MS } from '../core/time'
import { type Caches, entryOn, promptOn, type SentRequest } from '../costs/cache'
import { priceOf, type Tokens } from '../costs/tokens'
import { compare, NO_TOTALS, plus, type Run, type Totals } from '../costs/totals'
import { compacted, imagine, NEW_TWIN, type Twin } from '../costs/twin'
import { judgeCost } from '../judges/cost'
import type { Answer } from '../judges/judge'
import { countIn } from '../text/counts'
import type { MainRequest } from './transcript'

/** The ways in which a transcript is run: on the own model, routed, and on each model alone. */
const LANES = ['own', 'routed', ...FAMILIES] as const
type Lane = (typeof LANES)[number]

/** What all the transcripts add up to. */
export type ReplaySums = {
  /** By the start of each day, in UTC. */
  days: Map<number, Totals>
  /** At the prices of the models that really answered. */
  asRan: number
  subagents: number
  alone: Record<Alias, number>
  /** Each session held on the strongest model that routing gave it. */
  bestSingle: number
  /** The main loop's requests, by the model that they were routed to. */
  models: Map<string, number>
  unpriced: Map<string, number>
}

const perFamily = (): Record<Alias, number> => ({ haiku: 0, sonnet: 0, opus: 0, fable: 0 })

export function newSums(): ReplaySums {
  return {
    days: new Map(),
    asRan: 0,
    subagents: 0,
    alone: perFamily(),
    bestSingle: 0,
    models: new Map(),
    unpriced: new Map(),
  }
}

/** Today's model of the same family. Old prices against routed new ones would credit tiergear with every price cut. */
export const todays = (model: ModelName): ModelName => modelOf(model)?.family ?? model

function byLane<Value>(valueIn: (lane: Lane) => Value): Record<Lane, Value> {
  const values = {} as Record<Lane, Value>
  for (const lane of LANES) values[lane] = valueIn(lane)

  return values
}

/** Prices one transcript's requests in every lane and adds them to a sums. */
export class Bill {
  private twins: Record<Lane, Twin> = byLane(() => NEW_TWIN)
  private readonly alone = perFamily()
  private strongest = 0
  /** As the transcript names it. */
  private ownModel?: ModelName

  constructor(private readonly sums: ReplaySums) {}

  /** Returns the tokens that the request would have taken as routed. */
  main(request: MainRequest, own: Sent, routed: Sent): Tokens {
    const runs = byLane((lane): Run => {
      const family = familyOf(lane)
      const alone = request.own && family ? { model: family, effort: own.effort } : own
      const target = lane === 'routed' ? routed : alone
      const { twin, tokens } = imagine(this.twins[lane], request, target)
      this.twins[lane] = twin

      return { model: target.model, tokens }
    })
    this.ownModel = request.own?.model ?? this.ownModel
    if (request.isCounted && this.charge(request, runs, compare(runs.routed, runs.own))) {
      countIn(this.sums.models, shortNameOf(routed.model))
      if (request.own) this.strongest = Math.max(this.strongest, strengthOf(routed.model))
    }

    return runs.routed.tokens
  }

  subagent(request: SentRequest & { isCounted: boolean }): void {
    const run = { model: todays(request.model), tokens: request.tokens }
    const totals = compare(run, run)
    const runs = byLane(() => run)
    if (request.isCounted && this.charge(request, runs, totals)) this.sums.subagents += totals.own
  }

  /** Claude Code sends the conversation to the own model to be summarised, and logs no usage for it. */
  compaction({ at, size, isCounted }: { at: number; size: number; isCounted: boolean }): void {
    const { ownModel, twins } = this
    this.twins = byLane(lane => compacted(twins[lane]))
    if (!isCounted || !ownModel) return
    const promptTo = (caches: Caches, model: ModelName): Tokens =>
      promptOn(caches, { model, effort: entryOn(caches, model)?.effort }, size, at)
    const runs = byLane((lane): Run => {
      const model = familyOf(lane) ?? todays(ownModel)

      return { model, tokens: promptTo(twins[lane].imagined, model) }
    })
    const { rebuilds, ...totals } = compare(runs.routed, runs.own)
    const ran = { at, model: ownModel, tokens: promptTo(twins.own.real, ownModel) }
    this.charge(ran, runs, { ...totals, requests: 0, rebuilds: 0, side: rebuilds })
  }

  judged(answer: Answer, at: number): void {
    const cost = judgeCost({ ...answer, outcome: answer.kind })
    if (cost) this.add(at, { routed: cost, overhead: cost })
  }

  /** Call once, when the transcript has ended. */
  close(): void {
    for (const family of FAMILIES) this.sums.alone[family] += this.alone[family]
    this.sums.bestSingle += this.alone[FAMILIES[this.strongest] ?? 'opus']
  }

  private add(at: number, more: Partial<Totals>): void {
    const day = Math.floor(at / DAY_MS) * DAY_MS
    this.sums.days.set(day, plus(this.sums.days.get(day) ?? NO_TOTALS, more))
  }

  /** False when a price is missing in any lane, which leaves the request out of them all. */
  private charge(ran: SentRequest, runs: Record<Lane, Run>, totals: Totals): boolean {
    const unpriced = [ran, runs.own, runs.routed].find(({ model }) => !modelOf(model))
    if (unpriced) {
      countIn(this.sums.unpriced, unpriced.model)
      this.add(ran.at, { unpriced: 1 })

      return false
    }
    this.add(ran.at, totals)
    this.sums.asRan += priceOf(ran.model, ran.tokens) ?? 0
    for (const family of FAMILIES) this.alone[family] += priceOf(runs[family].model, runs[family].tokens) ?? 0

    return true
  }
}
