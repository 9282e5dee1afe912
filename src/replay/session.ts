import { ownValuesChosen } from '../conversation/by-hand'
import { Conversation, newConversationState } from '../conversation/conversation'
import { consulting, promptOf } from '../conversation/prompt'
import { Turn } from '../conversation/turn'
import { type ShortName, shortNameOf } from '../core/models'
import type { Sent } from '../core/routes'
import type { Effort, Tier } from '../core/tiers'
import { topTier } from '../core/verdict'
import { withCompaction } from '../costs/ledger'
import { promptSize } from '../costs/tokens'
import { embeddedJudge } from '../judges/embedded/judge'
import type { Answer, Judge } from '../judges/judge'
import type { Reason } from '../routing/events'
import type { Rules } from '../routing/policy'
import { type Bill, todays } from './bill'
import type { LoggedStep, LoggedTurn, MainRequest } from './transcript'

/** What a typed prompt would have run on. A null tier: the session stays on its own. */
export type TurnLine = {
  session: string
  id: string
  judgedTier: Tier | null
  tier: Tier | null
  model: ShortName
  effort: Effort | null
  reason: Reason
}

const isMain = (step: LoggedStep): step is MainRequest => step.kind === 'main'

/** Drives a `Conversation` from a transcript, as the hooks do from Claude Code. */
export class ReplayedSession {
  private now = 0
  private readonly conversation: Conversation

  constructor(
    rules: Rules,
    private readonly judge: Judge,
    private readonly bill: Bill,
  ) {
    const state = newConversationState({ ownModel: 'opus', isAttended: true })
    this.conversation = new Conversation({ rules, clock: () => this.now }, state)
  }

  /** Undefined unless the turn began with a typed prompt that counts. */
  async play({ prompt, steps, reply }: LoggedTurn): Promise<{ line: TurnLine; answer?: Answer } | undefined> {
    const { conversation } = this
    const { facts } = conversation
    const requests = steps.filter(isMain)
    // A change of model that no command announced shows only in the first response, though it came before the prompt.
    const early = steps[0]?.kind === 'manualChange' ? steps[0] : undefined
    if (early) this.run(early)
    this.noteOwn(requests.find(request => request.own))
    if (prompt) {
      const { isAttended, mode } = prompt
      const contextTokens = requests[0] ? promptSize(requests[0].tokens) : facts.contextTokens
      Object.assign(facts, { isAttended, maySpeak: isAttended, mode, contextTokens })
      this.now = prompt.at
    }
    const { text = '', isTyped = false, isCommand } = prompt ?? {}
    const turn = new Turn(conversation, promptOf(text, { isTyped, isCommand }, conversation))
    // A prompt that is not part of the result is sent to no server.
    const decision = await turn.decide(consulting(prompt?.isCounted ? this.judge : embeddedJudge))
    const { answer } = turn
    if (answer) this.bill.judged(answer, this.now)
    const [first] = steps.slice(early ? 1 : 0).flatMap(step => this.run(step, turn) ?? [])
    turn.end(reply)
    if (!prompt?.isCounted || !decision) return undefined
    const { model = facts.ownModel, effort = facts.ownEffort } = first ?? decision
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

  private noteOwn(request: MainRequest | undefined): void {
    const { own } = request ?? {}
    if (own) Object.assign(this.conversation.facts, { ownModel: todays(own.model), ownEffort: own.effort })
  }

  /** For a request of the main loop, what it would have gone out with. */
  private run(step: LoggedStep, turn?: Turn): Sent | undefined {
    const { conversation } = this
    if (step.kind === 'main') return turn && this.send(step, turn)
    if (step.kind === 'subagent') this.bill.subagent(step)
    else if (step.kind === 'compaction') {
      this.bill.compaction({ ...step, size: step.size ?? conversation.facts.contextTokens ?? 0 })
      conversation.book(withCompaction)
    } else {
      conversation.facts.isModelFixed = step.isModelFixed ?? conversation.facts.isModelFixed
      ownValuesChosen(conversation, turn)
    }

    return undefined
  }

  private send(request: MainRequest, turn: Turn): Sent {
    const { model, effort } = request.own ?? request
    const own = { model: todays(model), effort }
    this.now = request.at
    this.conversation.facts.mode = request.mode
    this.noteOwn(request)
    turn.isForeignStep = !request.own
    const planned = turn.plan(own)
    const plan = planned.pause ? turn.plan(own) : planned
    const tokens = this.bill.main(request, own, plan.sent)
    turn.answered(plan, { model: plan.sent.model, tokens, toolUses: request.toolUses })

    return plan.sent
  }
}
