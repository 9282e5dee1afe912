import { isSameFamily, shortNameOf } from '../core/models'
import type { Requirement, Route, Sent } from '../core/routes'
import { certainOf, isFollowUp, type Verdict } from '../core/verdict'
import { MAIN_LOOP, withRequest } from '../costs/ledger'
import { promptSize } from '../costs/tokens'
import { editedPath, NO_FAILURES, type ToolReport, tally } from '../host/failures'
import { asksSomething, handsWorkIn, mayReportLater, notificationIn, planAcceptedIn } from '../host/work'
import type { Hearing } from '../judges/consultation'
import { rate } from '../judges/embedded/judge'
import { offerIn } from '../judges/embedded/signals'
import type { Answer, Question } from '../judges/judge'
import { NO_MEMORY, questionOf, remember, verdictBehind, withLaunch } from '../judges/memory'
import type { Teacher } from '../judges/personal/learn'
import { isIrreversible } from '../judges/risk'
import type { DecisionLine } from '../records/log'
import { toleranceOf } from '../routing/dial'
import type { Decision, HandEvent } from '../routing/events'
import { judgeFor, startsNewTask, wouldEndChoice } from '../routing/prompt-rules'
import { recently } from '../text/recently'
import { noteReturn, noteSize } from './between-turns'
import type { Conversation } from './conversation'
import { Loop, type Reply, type StepPlan } from './loop'
import { type Consult, detailsOf, type Inquiry, type Prompt } from './prompt'
import { isWorthOpinion } from './stake'

/** A session waits for a second opinion on at most one prompt in so many. */
const PROMPTS_PER_OPINION = 4

const asksIrreversible = recently(isIrreversible)
const offersIrreversible = recently(reply => isIrreversible(offerIn(reply)))

const STOP_AND_ASK =
  'tiergear: this keeps failing and there is no higher effort to give it. Do not try again. Tell the user what you tried and what still fails, and ask how to go on.'

const CHOICE_ENDED =
  'This looks like a new task, so the model or effort that you chose for the last one no longer holds.'

/** One turn of the main conversation, from its prompt to its last response. */
export class Turn extends Loop {
  /** What the judge answered, if one was asked. */
  answer?: Answer
  /** The next request's model is a skill's or Claude Code's fallback, and is left alone. */
  isForeignStep = false
  /** Until it is decided, a turn runs as it would without tiergear, and not on the last prompt's route. */
  private isUndecided = true
  private verdict?: Verdict
  private asked?: Question
  /** The embedded judge has been told this turn's tier. */
  private isTaught = false
  /** The prompt's decision, logged once its first request shows what was really sent. */
  private pendingLine?: DecisionLine
  private requests = 0
  private readonly tools = new Set<string>()
  private readonly filesEdited = new Set<string>()
  private isToldToStop = false
  private hasHandedIn = false
  private acceptedPlan?: string

  constructor(
    conversation: Conversation,
    readonly prompt: Prompt,
  ) {
    super(conversation)
  }

  /** The user changed the route by hand, and no request has carried that yet. */
  get isChangePending(): boolean {
    return this.isChangeDue && this.sent !== undefined
  }

  /** As it stood when the turn began. */
  private get question(): Question {
    const { state } = this.conversation
    const { text, body } = this.prompt
    this.asked ??= questionOf(
      body ? `${text}\n\n${body}` : text,
      state.memory,
      state.decision ?? {},
      state.failures.count,
    )

    return this.asked
  }

  /** What to ask a judge. Undefined when no answer could change anything, or the prompt only reports on earlier work. */
  get inquiry(): Inquiry | undefined {
    const { state, routing, policy } = this.conversation
    const { text, isTyped } = this.prompt
    const allowed = judgeFor(routing, policy, { ...this.prompt, isUntyped: !isTyped })
    const isInBudget = state.judged.twice * PROMPTS_PER_OPINION <= state.judged.prompts
    if (allowed === 'none' || (!isTyped && notificationIn(text))) return undefined

    return {
      question: this.question,
      embedded: this.conversation.learning.judge,
      isEmbeddedOnly: allowed === 'embedded',
      isFirstTurn: !routing.session.hasSent,
      isWorthAsking: own => this.conversation.mayAskHaiku && isInBudget && isWorthOpinion(own, routing, policy),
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
    const { text, isTyped, isCommand, marker, model, row = '', isUltrathink } = prompt
    const notification = isTyped ? undefined : notificationIn(text)
    noteReturn(conversation)
    this.answer = hearing?.answer
    if (hearing) conversation.bookJudges(hearing.calls)
    if (isTyped && conversation.isDeciding) this.learnFrom(hearing)

    const heard = this.answer?.kind === 'verdict' ? this.answer.verdict : (this.answer?.kind ?? 'skipped')
    const verdict = (notification && verdictBehind(state.memory, notification.toolUseId)) ?? heard
    const event = {
      kind: 'prompt',
      verdict,
      isUntyped: !isTyped,
      isCommand,
      marker,
      model,
      isUltrathink,
      isIrreversible: !notification && asksIrreversible(this.question.prompt),
      isOfferIrreversible: offersIrreversible(state.memory.exchanges.at(-1)?.reply ?? ''),
      requirement,
    } as const
    const { routing } = state
    const endsChoice = wouldEndChoice(routing) && startsNewTask(routing, event)
    // A launched session's own values are the launch's, which nobody chose by hand.
    if (endsChoice && !routing.session.launch && conversation.mayAct) conversation.untold.push(CHOICE_ENDED)
    const { decision } = conversation.apply(event)
    const line =
      decision && conversation.lineFor(decision, marker || isUltrathink ? 'manual' : isTyped ? 'judge' : 'rule')
    this.pendingLine = line && { ...line, row, ...(hearing && detailsOf(hearing)) }
    // A marker stands in for the judge's verdict, so that a follow-up inherits its tier.
    this.verdict = marker ? certainOf(marker) : typeof verdict === 'string' ? undefined : verdict
    this.isUndecided = false
    if (isTyped && (!this.verdict || !isFollowUp(this.verdict))) state.failures = NO_FAILURES

    return decision
  }

  changedByHand(event: HandEvent): void {
    if (event.kind === 'pick') {
      this.verdict = certainOf(event.tier)
      if (this.prompt.isTyped) this.teach(this.verdict, 'person')
    }
    this.isChangeDue = true
    this.isUndecided = false
  }

  /** Counts a tool call, and the next step carries any rise. Returns what Claude is to be told with its result. */
  toolRan(report: ToolReport): string | undefined {
    const { conversation } = this
    const { state } = conversation
    if (mayReportLater(report)) state.memory = withLaunch(state.memory, report.id, this.verdict)
    this.hasHandedIn = handsWorkIn(report) || (this.hasHandedIn && !editedPath(report.tool, report.input))
    if (!conversation.isDeciding) return undefined
    this.acceptedPlan = planAcceptedIn(report)?.text ?? this.acceptedPlan
    const { failures, signal } = tally(state.failures, report, conversation.setup.rules.options.stuckFailures)
    state.failures = failures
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
    state.lastTurn = {
      endedAt: conversation.setup.clock(),
      isAsking: asksSomething(reply),
      isAtTaskEnd: this.hasHandedIn,
    }
    if (state.routing.session.isManual) state.memory = NO_MEMORY
    else if (prompt.text && !(this.isUndecided && requests === 0)) {
      const work = { tools: [...this.tools], requests, filesEdited: this.filesEdited.size }
      if (prompt.isTyped && !this.isTaught && verdict?.isEmbedded && reply)
        conversation.learning.keep({ question: this.question, reply, ...work })
      state.memory = remember(state.memory, { prompt: prompt.text, isTyped: prompt.isTyped, reply, verdict, ...work })
    }
    conversation.logSavings()
  }

  private teach(taught: Verdict, teacher: Teacher): void {
    this.conversation.learning.teach(this.question, taught, teacher)
    this.isTaught = true
  }

  private learnFrom(hearing: Hearing | undefined): void {
    const { learning, state } = this.conversation
    const named = this.prompt.marker ?? learning.picked
    learning.picked = undefined
    if (named) this.teach(certainOf(named), 'person')
    else if (hearing?.opinion) this.teach(hearing.opinion, 'judge')
    state.judged.prompts += 1
    if (hearing && hearing.calls.length > 1) state.judged.twice += 1
  }

  /** The plan is the work from here on, and the planning's route says nothing of it. */
  private judgePlan(plan: string): void {
    const { conversation } = this
    this.acceptedPlan = undefined
    if (!toleranceOf(conversation.routing, conversation.policy)) return
    this.verdict = rate({ prompt: plan })
    this.isChangeDue = true
    conversation.apply({ kind: 'planAccepted', verdict: this.verdict, isIrreversible: isIrreversible(plan) }, 'rule')
  }

  protected routeFor(): Route {
    if (this.acceptedPlan && this.conversation.facts.mode !== 'plan') this.judgePlan(this.acceptedPlan)
    const { route } = this.conversation.apply({ kind: 'step' }, 'rule')
    const applied = this.isForeignStep || this.isUndecided ? {} : route
    if (this.pendingLine) this.conversation.log({ ...this.pendingLine, model: applied.model, effort: applied.effort })
    this.pendingLine = undefined

    return applied
  }

  protected override sending(plan: StepPlan): void {
    super.sending(plan)
    Object.assign(this.conversation.state, { lastSent: plan.sent, lastRun: plan.sent })
  }

  protected giveUp(): void {
    this.conversation.apply({ kind: 'routeFailed' }, 'rule')
  }

  protected took({ tokens, ownTokens, toolUses, stopReason }: Reply, ran: Sent, own: Sent): void {
    const { conversation } = this
    const request = { at: conversation.setup.clock(), tokens, ...ran }
    conversation.book(ledger => {
      const booked = withRequest(ledger, MAIN_LOOP, request, {
        tokens: ownTokens,
        isOpening: this.requests === 0,
        ...own,
      })

      return conversation.mayAct ? booked : { ...ledger, main: booked.main }
    })
    Object.assign(conversation.state, { lastSent: ran, lastRun: ran })
    noteSize(conversation, promptSize(tokens) + tokens.output)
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
