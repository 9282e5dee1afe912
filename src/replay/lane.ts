import { type ModelName, modelOf } from '../core/models'
import type { Sent } from '../core/routes'
import { afterRequest, type Caches, entryOn, NO_CACHES, type SentRequest, withEntry } from '../costs/cache'
import { sizeAfterCompaction } from '../costs/compaction'
import { cachedSize, type Tokens } from '../costs/tokens'
import { mirror, type Observed } from '../costs/twin'

/** Today's model of the same family. Old prices against routed new ones would credit tiergear with every price cut. */
export const todays = (model: ModelName): ModelName => modelOf(model)?.family ?? model

/** How much shorter than the transcript a conversation is, once it has been compacted where the transcript was not. */
export class Shortening {
  private dropped = 0
  private logged = 0
  private opening?: number

  /** The conversation's size at its last request. */
  get size(): number {
    return this.logged - this.dropped
  }

  /** Call with each request's logged size. Returns the tokens by which this conversation differs from it. */
  differenceAt(logged: number): number {
    // A conversation that starts large was resumed, and only Claude Code's own instructions and tools outlast a summary.
    this.opening ??= Math.min(logged, sizeAfterCompaction())
    this.dropped = Math.max(0, this.dropped - Math.max(0, this.logged - logged))
    this.logged = logged

    return -this.dropped
  }

  compact(): void {
    this.dropped = Math.max(this.dropped, this.logged - sizeAfterCompaction(this.opening))
  }

  /** The transcript's own compaction leaves every conversation the same. */
  rejoin(): void {
    this.dropped = 0
  }
}

/** One loop of a transcript: its caches as it was logged, and as it would run today without tiergear. */
export class Baseline {
  logged: Caches = NO_CACHES
  own: Caches = NO_CACHES
  readonly shortening = new Shortening()

  /** `isRewrite`: on the own model, the request wrote again what the cache had held. */
  take(request: SentRequest, own: Sent): { seen: Observed; ownTokens: Tokens; isRewrite: boolean } {
    const seen = { request, caches: this.logged }
    const longer = this.shortening.differenceAt(cachedSize(request.tokens))
    const { tokens, caches } = mirror(seen, this.own, own, longer)
    const held = entryOn(this.own, own.model)?.tokens ?? 0
    this.logged = afterRequest(this.logged, request)
    this.own = withEntry(caches, own, { at: request.at, tokens: cachedSize(tokens) })
    this.own.ttlMs = this.logged.ttlMs

    return { seen, ownTokens: tokens, isRewrite: tokens.cacheRead < held / 2 }
  }
}
