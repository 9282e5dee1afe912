import { type ModelName, type ShortName, shortNameOf } from '../core/models'
import type { Route, Sent } from '../core/routes'
import { assumedWarm, type Caches } from '../costs/cache'
import { isLosing, type Ledger, mainTwinOf, withMainTwin, withOverhead } from '../costs/ledger'
import { plus, TOTAL_NAMES, type Totals } from '../costs/totals'
import { lossNotice } from '../costs/wording'
import { type Failures, NO_FAILURES } from '../host/failures'
import type { StandingEfforts } from '../host/settings'
import { judgeCost } from '../judges/cost'
import type { JudgeCall } from '../judges/judge'
import { type Memory, NO_MEMORY } from '../judges/memory'
import { type DecisionLine, type LogLine, rounded } from '../records/log'
import type { SavingsLine } from '../records/savings-line'
import type { SessionRecord } from '../records/session-record'
import { type Decided, decide } from '../routing/decide'
import type { Decision, RoutingEvent } from '../routing/events'
import type { Policy, Rules, Situation } from '../routing/policy'
import { resolve } from '../routing/resolver'
import { FRESH, type RoutingState } from '../routing/state'
import { type Savings, savingsSince } from './savings'

/** What the adapter keeps up to date about the session. */
export type Facts = Omit<Situation, 'now' | 'caches'> & {
  /** tiergear may put words of its own into the conversation, which is safe only at a terminal. */
  maySpeak?: boolean
  standingEfforts?: StandingEfforts
}

/** Everything that a conversation knows. Plain JSON. */
export type ConversationState = {
  facts: Facts
  routing: RoutingState
  memory: Memory
  failures: Failures
  savings: Savings
  decision?: Decision
  /** What the last request went out with, until a decision between turns outdates it. */
  lastSent?: Sent
  /** The model that answered last. */
  lastModel?: ShortName
  /** The notices that have been given. */
  told: string[]
}

export type Setup = {
  rules: Rules
  clock: () => number
  log?: (line: LogLine) => void
  /** Decide, show and log, but change nothing. */
  isShadow?: boolean
}

export function newConversationState(facts: Facts, savings: Savings = savingsSince(0)): ConversationState {
  return { facts, routing: FRESH, memory: NO_MEMORY, failures: NO_FAILURES, savings, told: [] }
}

/** One conversation, driven alike by the hooks, `replay`, `launch` and the tests. */
export class Conversation {
  /** False while tiergear is off for the project. */
  isOn = true
  /** What the user is still to be told. */
  readonly untold: string[] = []

  constructor(
    readonly setup: Setup,
    readonly state: ConversationState,
  ) {}

  get facts(): Facts {
    return this.state.facts
  }

  get routing(): RoutingState {
    return this.state.routing
  }

  get caches(): Caches {
    return mainTwinOf(this.state.savings.ledger).real
  }

  get policy(): Policy {
    return { ...this.setup.rules, situation: { ...this.facts, caches: this.caches, now: this.setup.clock() } }
  }

  get isShadow(): boolean {
    return this.setup.isShadow === true
  }

  /** It judges and decides. */
  get isDeciding(): boolean {
    return this.isOn && !this.routing.session.isManual
  }

  /** It may change what Claude Code sends, or spend tokens of its own. Nothing else asks about shadow mode before acting. */
  get mayAct(): boolean {
    return this.isOn && !this.isShadow
  }

  /** What the next request would run on. */
  get route(): Route {
    return resolve(this.routing, this.policy)
  }

  get record(): SessionRecord {
    const { routing, facts, memory, savings } = this.state
    const { ownModel, blocked } = facts
    const twin = mainTwinOf(savings.ledger)

    return { format: 2, savedAt: this.setup.clock(), routing, ownModel, blocked, twin, taskAge: memory.taskAge }
  }

  restore({ routing, blocked, twin }: SessionRecord): void {
    this.state.routing = routing
    this.facts.blocked = blocked
    this.book(ledger => withMainTwin(ledger, twin))
  }

  /** Puts an event through the engine, and logs what it decides if `by` says whose doing that is. */
  apply(event: RoutingEvent, by?: DecisionLine['by']): Decided {
    const decided = decide(this.routing, event, this.policy)
    this.state.routing = decided.state
    if (decided.decision) this.state.decision = decided.decision
    if (decided.decision && by) this.log(this.lineFor(decided.decision, by))

    return decided
  }

  lineFor(decision: Decision, by: DecisionLine['by']): DecisionLine {
    const confidence = decision.confidence && rounded(decision.confidence)
    const [at, own] = [this.setup.clock(), shortNameOf(this.facts.ownModel)]

    return { type: 'decision', at, by, ...decision, confidence, own, isShadow: this.isShadow || undefined }
  }

  log<Line extends LogLine>(line: Line): void {
    this.setup.log?.(line)
  }

  /** Once a session. */
  tell(notice: string): void {
    if (this.state.told.includes(notice)) return
    this.state.told.push(notice)
    this.untold.push(notice)
  }

  /** Books something in the ledger, and returns what that added. */
  book(entry: (ledger: Ledger) => Ledger): Totals {
    const { savings } = this.state
    const before = savings.ledger.totals
    savings.ledger = entry(savings.ledger)

    return plus(savings.ledger.totals, before, -1)
  }

  bookJudges(calls: readonly JudgeCall[]): Totals {
    return this.book(ledger =>
      calls.reduce((booked, call) => withOverhead(booked, judgeCost(call), call.usage !== undefined), ledger),
    )
  }

  /** Adds a line to the log if the totals have moved, and says whether they had. Tells of a loss once. */
  logSavings(): boolean {
    const { savings } = this.state
    const { totals } = savings.ledger
    if (TOTAL_NAMES.every(name => totals[name] === savings.logged[name])) return false
    const added = plus(totals, savings.logged, -1)
    this.log<SavingsLine>({ type: 'savings', at: this.setup.clock(), since: savings.since, totals, added })
    savings.logged = totals
    if (!savings.isLossTold && this.mayAct && isLosing(totals)) {
      savings.isLossTold = true
      this.tell(lossNotice(totals))
    }

    return true
  }

  /** A request went out that tiergear had no say in. The conversation carries on from that model's cache. */
  ranUnrouted(model: ModelName): void {
    this.apply({ kind: 'ranUnrouted' })
    const caches = assumedWarm(model, this.setup.clock())
    this.book(ledger => withMainTwin(ledger, { real: caches, imagined: caches }))
    Object.assign(this.state, { lastModel: shortNameOf(model), decision: undefined, lastSent: undefined })
    this.facts.ownEffort = undefined
  }
}
