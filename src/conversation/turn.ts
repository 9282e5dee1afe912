import { isSameFamily, shortNameOf } from '../core/models'
import type { Requirement, Route, Sent } from '../core/routes'
import { certainOf, isFollowUp, type Verdict } from '../core/verdict'
import { MAIN_LOOP, withRequest } from '../costs/ledger'
import { promptSize } from '../costs/tokens'
import { editedPath, NO_FAILURES, type ToolReport, tally } from '../host/failures'
import type { Answer } from '../judges/judge'
import { NO_MEMORY, questionOf, remember } from '../judges/memory'
import type { DecisionLine } from '../records/log'
import type { Decision, HandEvent } from '../routing/events'
import { isModelAtStake, judgeFor } from '../routing/prompt-rules'
import type { Conversation } from './conversation'
import { Loop, type Reply, type StepPlan } from './loop'
import { type Consult, detailsOf, type Hearing, type Inquiry, type Prompt } from './prompt'

const STOP_AND_ASK =
  'tiergear: this keeps failing and there is no higher effort to give it. Do not try again. Tell the user what you tried and what still fails, and ask how to go on.'

/** One turn of the main conversation, from its prompt to its last response. */
export class Turn extends Loop {
  /** What the judge answered, if one was asked. */
  answer?: Answer
  /** The next request's model is a skill's or Claude Code's fallback, and is left alone. */
  isForeignStep = false
  /** Until it is decided, a typed turn runs as it would without tiergear, and not on the last prompt's route. */
  private isUndecided: boolean
  private verdict?: Verdict
  /** The prompt's decision, logged once its first request shows what was really sent. */
  private pendingLine?: DecisionLine
  private requests = 0
  private readonly tools = new Set<string>()
  private readonly filesEdited = new Set<string>()
  private isToldToStop = false

  constructor(
    conversation: Conversation,
    readonly prompt: Prompt,
  ) {
    super(conversation)
    this.isUndecided = prompt.isTyped
  }

  /** The user changed the route by hand, and no request has carried that yet. */
  get isChangePending(): boolean {
    return this.isChangeDue && this.sent !== undefined
  }

  /** What to ask a judge. Undefined when no answer could change anything. */
  get inquiry(): Inquiry | undefined {
    const { state, routing, policy } = this.conversation
    const allowed = this.prompt.isTyped ? judgeFor(routing, policy, this.prompt) : 'none'
    if (allowed === 'none') return undefined

    return {
      question: questionOf(this.prompt.text, state.memory, state.decision ?? {}, state.failures.count),
      isEmbeddedOnly: allowed === 'embedded',
      isFirstTurn: !routing.session.hasSent,
      isModelAtStake: isModelAtStake(routing, policy),
    }
  }

  /** From the prompt to its decision. `requirement` is what the repository's rules ask for it. */
  async decide(consult: Consult, requirement?: Requirement): Promise<Decision | undefined> {
    const { inquiry } = this
    const hearing = inquiry && (await consult(inquiry))

    return inquiry && !hearing ? undefined : this.take(hearing, requirement)
  }

  /** The part of `decide` that follows the wait for a judge. */
  take(hearing: Hearing | undefined, requirement?: Requirement): Decision | undefined {
    const { conversation, prompt } = this
    const { state } = conversation
    const { isTyped, isCommand, marker, isUltrathink } = prompt
    if (!isTyped) return undefined
    this.answer = hearing?.answer
    if (hearing) conversation.bookJudges(hearing.calls)

    const verdict = this.answer?.kind === 'verdict' ? this.answer.verdict : (this.answer?.kind ?? 'skipped')
    const { decision } = conversation.apply({ kind: 'prompt', verdict, isCommand, marker, isUltrathink, requirement })
    const line = decision && conversation.lineFor(decision, marker || isUltrathink ? 'manual' : 'judge')
    this.pendingLine = line && { ...line, ...(hearing && detailsOf(hearing)) }
    // A marker stands in for the judge's verdict, so that a follow-up inherits its tier.
    this.verdict = marker ? certainOf(marker) : typeof verdict === 'string' ? undefined : verdict
    this.isUndecided = false
    if (!this.verdict || !isFollowUp(this.verdict)) state.failures = NO_FAILURES

    return decision
  }

  changedByHand(event: HandEvent): void {
    if (event.kind === 'pick') this.verdict = certainOf(event.tier)
    this.isChangeDue = true
    this.isUndecided = false
  }

  /** Counts a tool call, and the next step carries any rise. Returns what Claude is to be told with its result. */
  toolRan(report: ToolReport): string | undefined {
    const { conversation } = this
    if (!conversation.isDeciding) return undefined
    const { failures, signal } = tally(
      conversation.state.failures,
      report,
      conversation.setup.rules.options.stuckFailures,
    )
    conversation.state.failures = failures
    const reason =
      signal &&
      conversation.apply({ kind: signal, isModelOnly: !conversation.facts.maySpeak }, 'failures').decision?.reason
    const isAtTop = reason === 'stuck at max' || reason === 'at ceiling'
    if (!isAtTop || this.isToldToStop || !conversation.mayAct || !conversation.facts.maySpeak) return undefined
    this.isToldToStop = true

    return STOP_AND_ASK
  }

  end(reply: string): void {
    const { conversation, prompt, verdict, requests } = this
    const { state } = conversation
    if (this.pendingLine) conversation.log(this.pendingLine)
    if (this.isChangeDue) state.lastSent = undefined
    conversation.apply({ kind: 'turnEnded' })
    if (state.routing.session.isManual) state.memory = NO_MEMORY
    else if (prompt.text && !(this.isUndecided && requests === 0)) {
      const work = { tools: [...this.tools], requests, filesEdited: this.filesEdited.size }
      state.memory = remember(state.memory, { prompt: prompt.text, isTyped: prompt.isTyped, reply, verdict, ...work })
    }
    conversation.logSavings()
  }

  protected routeFor(): Route {
    const { route } = this.conversation.apply({ kind: 'step' }, 'rule')
    const applied = this.isForeignStep || this.isUndecided ? {} : route
    if (this.pendingLine) this.conversation.log({ ...this.pendingLine, model: applied.model, effort: applied.effort })
    this.pendingLine = undefined

    return applied
  }

  protected override sending(plan: StepPlan): void {
    super.sending(plan)
    this.conversation.state.lastSent = plan.sent
  }

  protected giveUp(): void {
    this.conversation.apply({ kind: 'routeFailed' }, 'rule')
  }

  protected took({ tokens, toolUses, stopReason }: Reply, ran: Sent, own: Sent): void {
    const { conversation } = this
    const request = { ...ran, at: conversation.setup.clock(), tokens }
    conversation.book(ledger => {
      const booked = withRequest(ledger, MAIN_LOOP, request, own)

      return conversation.mayAct ? booked : { ...ledger, twins: booked.twins }
    })
    Object.assign(conversation.state, { lastSent: ran, lastModel: shortNameOf(ran.model) })
    conversation.facts.contextTokens = promptSize(tokens) + tokens.output
    this.requests += 1
    for (const { name, input } of toolUses) {
      this.tools.add(name)
      const path = editedPath(name, input)
      if (path) this.filesEdited.add(path)
    }
    if (
      stopReason === 'refusal' &&
      conversation.mayAct &&
      !isSameFamily(ran.model, own.model) &&
      !conversation.routing.session.isAfterRefusal
    ) {
      conversation.apply({ kind: 'refused' })
      conversation.untold.push(
        `It was ${shortNameOf(ran.model)} that refused, not ${shortNameOf(own.model)}. Your next prompt goes to ${shortNameOf(own.model)}.`,
      )
    }
  }
}
