import { bridgesFor, compacted, idleActionOf, idleOf } from '../conversation/between-turns'
import { Conversation, type Facts, newConversationState } from '../conversation/conversation'
import type { Loop, StepPlan } from '../conversation/loop'
import type { Prompt } from '../conversation/prompt'
import { type Briefing, Subagent } from '../conversation/subagent'
import { Turn } from '../conversation/turn'
import { isObject } from '../core/json'
import type { ModelName } from '../core/models'
import type { Sent } from '../core/routes'
import { asCachedOn, bridgeInputOn, entryOn, LOOKBACK_REQUESTS, promptOn, withRead } from '../costs/cache'
import { summaryPriceOn } from '../costs/compaction'
import { PING_TOKENS } from '../costs/idle'
import { twinOf, withCacheRead, withOverhead } from '../costs/ledger'
import { cachedSize, NO_TOKENS, promptSize, type Tokens } from '../costs/tokens'
import { NO_TOTALS, plus, type Totals } from '../costs/totals'
import { mirror, type Observed } from '../costs/twin'
import type { ToolReport } from '../host/failures'
import type { Rules } from '../routing/policy'
import { Shortening } from './lane'
import type { LoggedCall, MainRequest, SubagentRequest } from './transcript'

/** One request of a transcript, with what it would have been without tiergear. */
export type Played<Logged> = { request: Logged; seen: Observed; own: Sent; ownTokens: Tokens }

const reportOf = ({ name, input, id, error }: LoggedCall): ToolReport => ({
  tool: name,
  input: isObject(input) ? input : {},
  id,
  error,
})

/** One set of options, played over one transcript: it drives a `Conversation` as the hooks do. */
export class Scenario {
  readonly conversation: Conversation
  readonly shortening = new Shortening()
  turn: Turn
  private readonly subagents = new Map<string, Subagent>()
  private collected = NO_TOTALS
  private now = 0

  constructor(rules: Rules) {
    const state = newConversationState({ ownModel: 'opus', isAttended: true, mayChooseWriter: true })
    this.conversation = new Conversation({ rules: { ...rules }, clock: () => this.now }, state)
    this.turn = new Turn(this.conversation, { text: '', isTyped: false })
  }

  /** What has been booked since the last call. */
  collect(): Totals {
    const { totals } = this.conversation.state.savings.ledger
    const added = plus(totals, this.collected, -1)
    this.collected = totals

    return added
  }

  begin(prompt: Prompt, at: number, facts: Partial<Facts>): void {
    this.now = at
    Object.assign(this.conversation.facts, facts)
    this.turn = new Turn(this.conversation, prompt)
  }

  /** Returns what the request would have gone out with. */
  main({ request, seen, own, ownTokens }: Played<MainRequest>): Sent {
    const { conversation, turn } = this
    const { facts } = conversation
    this.now = request.at
    facts.mode = request.mode
    if (request.own) [facts.ownModel, facts.ownEffort] = [own.model, own.effort]
    turn.isForeignStep = !request.own
    const longer = this.shortening.differenceAt(cachedSize(request.tokens))
    facts.contextTokens = promptSize(request.tokens) + longer
    const plan = this.planOf(turn, own)
    this.bridgeTo(plan.sent)
    const { tokens } = mirror(seen, conversation.caches, plan.sent, longer)
    turn.answered(plan, { model: plan.sent.model, tokens, ownTokens, toolUses: request.toolUses })
    for (const call of request.toolUses) turn.toolRan(reportOf(call))

    return plan.sent
  }

  subagent({ request, seen, own, ownTokens }: Played<SubagentRequest>, briefing: Briefing | undefined): void {
    const { conversation } = this
    const { agentId: id, brief, toolUses } = request
    const subagent =
      this.subagents.get(id) ??
      new Subagent(conversation, {
        id,
        agent: brief?.agent ?? '',
        tasks: [],
        isRouted: briefing !== undefined,
        isLogged: false,
        isInheriting: false,
        briefing: briefing ?? { assessment: { reason: 'named' } },
      })
    this.subagents.set(id, subagent)
    this.now = request.at
    const plan = this.planOf(subagent, own)
    const { tokens } = mirror(seen, twinOf(conversation.state.savings.ledger, id).real, plan.sent)
    subagent.answered(plan, { model: plan.sent.model, tokens, ownTokens, toolUses })
    if (toolUses.some(call => subagent.isStuckAfter(reportOf(call)))) subagent.escalate('failures')
  }

  /** Pings and compacts as tiergear would while nothing is sent until `until`. */
  idle(until: number): void {
    const { conversation } = this
    for (let action = idleActionOf(conversation); action && action.at < until; action = idleActionOf(conversation)) {
      this.now = action.at
      const idle = idleOf(conversation)
      if (!idle) return
      if (action.kind === 'ping') this.ping(idle.home)
      else this.compact(idle.writer)
    }
  }

  /** What the own model's summary costs at `at`, from this scenario's caches. */
  summaryPrice(at: number, size: number, hasOutput: boolean): number {
    const { conversation } = this
    const { ownModel } = conversation.facts
    this.now = at
    this.bridgeTo(asCachedOn(conversation.caches, ownModel))

    return summaryPriceOn(conversation.caches, ownModel, size, at, hasOutput)
  }

  private planOf(loop: Loop, own: Sent): StepPlan {
    const plan = loop.plan(own)

    return plan.pause ? loop.plan(own) : plan
  }

  private read(model: ModelName, purpose: 'bridge' | 'pings', tokens: Tokens, requests: number): void {
    const call = { at: this.now, tokens, ...asCachedOn(this.conversation.caches, model) }
    this.conversation.book(ledger => withCacheRead(ledger, call, purpose, requests))
  }

  private bridgeTo(sent: Sent): void {
    const input = bridgeInputOn(this.conversation.caches, sent.model, this.conversation.facts.contextTokens ?? 0)
    for (let left = bridgesFor(this.conversation, sent); left > 0; left--) {
      const cacheRead = entryOn(this.conversation.caches, sent.model)?.tokens ?? 0
      const carried = { ...NO_TOKENS, input, cacheRead: cacheRead + input * (LOOKBACK_REQUESTS - 1) }
      this.read(sent.model, 'bridge', withRead(carried, cacheRead, this.conversation.caches.ttlMs), LOOKBACK_REQUESTS)
    }
  }

  private ping(model: ModelName): void {
    const sent = asCachedOn(this.conversation.caches, model)
    this.bridgeTo(sent)
    const prompt = promptOn(this.conversation.caches, sent, this.shortening.size, this.now)
    this.read(model, 'pings', { ...prompt, ...PING_TOKENS }, Number.POSITIVE_INFINITY)
  }

  private compact(writer: ModelName): void {
    const { conversation } = this
    this.bridgeTo(asCachedOn(conversation.caches, writer))
    const price = summaryPriceOn(conversation.caches, writer, this.shortening.size, this.now, true)
    conversation.book(ledger => withOverhead(ledger, price, 'compaction'))
    compacted(conversation, true)
    this.shortening.compact()
  }
}
