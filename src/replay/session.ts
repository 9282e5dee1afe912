import { shortNameOf } from '../core/models'
import type { Sent } from '../core/routes'
import type { Effort, Tier } from '../core/tiers'
import { topTier, type Verdict } from '../core/verdict'
import { promptSize } from '../costs/tokens'
import { ttlOf } from '../costs/twin'
import { type Memory, NO_MEMORY, questionOf, remember, verdictToRemember } from '../judges/conversation'
import { embeddedJudge } from '../judges/embedded/judge'
import type { Answer, Judge } from '../judges/judge'
import { decide } from '../routing/decide'
import type { Decision, Reason, RoutingEvent } from '../routing/events'
import { splitMarker } from '../routing/marker'
import type { Policy, Situation } from '../routing/policy'
import { judgeFor } from '../routing/prompt-rules'
import { routeOf } from '../routing/route'
import { FRESH, type RoutingState } from '../routing/state'
import { type Bill, todays } from './bill'
import type { MainRequest, Prompt, Step, Turn } from './turn'

export type Rules = Omit<Policy, 'situation'>

/** What a typed prompt would have run on. A null tier: the session stays on its own. */
export type TurnLine = {
  session: string
  id: string
  judgedTier: Tier | null
  tier: Tier | null
  model: string
  effort: Effort | null
  reason: Reason
}

type Judged = { text: string; answer?: Answer; verdict?: Verdict; decision?: Decision }

const isMain = (step: Step): step is MainRequest => step.kind === 'main'

/** One transcript's conversation, put through the engine event by event as the hooks would. */
export class ReplayedSession {
  private routing: RoutingState = FRESH
  private memory: Memory = NO_MEMORY
  private readonly situation: Situation = { now: 0, ownModel: 'opus', isAttended: true }
  private readonly policy: Policy

  constructor(
    rules: Rules,
    private readonly judge: Judge,
    private readonly bill: Bill,
  ) {
    this.policy = { ...rules, situation: this.situation }
  }

  /** Undefined unless the turn began with a typed prompt that counts. */
  async play(turn: Turn): Promise<{ line: TurnLine; answer?: Answer } | undefined> {
    const { prompt, steps, reply } = turn
    const requests = steps.filter(isMain)
    const own = requests.find(request => request.own)?.own
    if (own) this.situation.ownModel = todays(own.model)
    // A change of model that no command announced shows only in the first response, though it came before the prompt.
    const early = steps[0]?.kind === 'manualChange' ? steps[0] : undefined
    if (early) this.run(early)
    const { text, answer, verdict, decision }: Judged = prompt?.isTyped
      ? await this.take(prompt, requests[0])
      : { text: prompt?.text ?? '' }
    const [first] = steps.slice(early ? 1 : 0).flatMap(step => this.run(step) ?? [])
    this.advance({ kind: 'turnEnded' })
    if (prompt && text) {
      const work = { tools: [...turn.tools], requests: requests.length, filesEdited: turn.filesEdited.size }
      this.memory = remember(this.memory, { prompt: text, reply, isTyped: prompt.isTyped, verdict, ...work })
    }
    if (!prompt?.isCounted || !decision) return undefined
    const { model = this.situation.ownModel, effort = this.situation.ownEffort } = first ?? decision
    const line = {
      session: prompt.session,
      id: prompt.id,
      judgedTier: answer?.kind === 'verdict' ? topTier(answer.verdict.tiers) : null,
      tier: decision.tier ?? null,
      model: shortNameOf(model),
      effort: effort ?? null,
      reason: decision.reason,
    }

    return { line, answer }
  }

  private advance(event: RoutingEvent): Decision | undefined {
    const { state, decision } = decide(this.routing, event, this.policy)
    this.routing = state

    return decision
  }

  private async take(prompt: Prompt, first: MainRequest | undefined): Promise<Judged> {
    const { at, isCommand, isAttended, mode } = prompt
    const { marker, text } = isCommand ? { marker: undefined, text: prompt.text } : splitMarker(prompt.text)
    const contextTokens = first ? promptSize(first.tokens) : this.situation.contextTokens
    Object.assign(this.situation, { now: at, isAttended, mode, contextTokens })
    const allowed = judgeFor(this.routing, this.policy, { isCommand, marker })
    // A prompt that is not part of the result is sent to no server.
    const judge = allowed === 'any' && prompt.isCounted ? this.judge : embeddedJudge
    const question = questionOf(text, this.memory, routeOf(this.routing, this.policy))
    const answer = allowed === 'none' ? undefined : await judge(question)
    if (answer) this.bill.judged(answer, at)
    const verdict = answer?.kind === 'verdict' ? answer.verdict : (answer?.kind ?? 'skipped')
    const decision = this.advance({ kind: 'prompt', verdict, isCommand, marker })
    return { text, answer, decision, verdict: verdictToRemember({ marker, verdict }) }
  }

  /** For a request of the main loop, what it would have gone out with. */
  private run(step: Step): Sent | undefined {
    if (step.kind === 'main') return this.send(step)
    if (step.kind === 'subagent') this.bill.subagent(step)
    else if (step.kind === 'compaction') {
      this.bill.compaction({ ...step, size: step.size ?? this.situation.contextTokens ?? 0 })
      this.advance({ kind: 'compacted' })
    } else {
      this.situation.isModelFixed = step.isModelFixed ?? this.situation.isModelFixed
      this.situation.ownEffort = undefined
      this.advance({ kind: 'manualChange' })
    }

    return undefined
  }

  private send(request: MainRequest): Sent {
    const { situation } = this
    const { model, effort } = request.own ?? request
    const own = { model: todays(model), effort }
    situation.now = request.at
    situation.mode = request.mode
    if (request.own) [situation.ownModel, situation.ownEffort] = [own.model, own.effort]
    this.advance({ kind: 'step' })
    const route = request.own ? routeOf(this.routing, this.policy) : {}
    const sent = { model: route.model ?? own.model, effort: route.effort ?? own.effort }
    const tokens = this.bill.main(request, own, sent)
    const size = promptSize(tokens)
    this.advance({ kind: 'response', ...sent, tokens: size, readTokens: tokens.cacheRead, ttlMs: ttlOf(tokens) })
    situation.contextTokens = size + tokens.output

    return sent
  }
}
