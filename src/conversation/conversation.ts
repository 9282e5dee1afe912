import { type ModelName, shortNameOf } from '../core/models'
import type { Route, Sent } from '../core/routes'
import { assumedWarm, type Caches } from '../costs/cache'
import { isLosing, type Ledger } from '../costs/ledger'
import { plus, TOTAL_NAMES } from '../costs/totals'
import { lossNotice } from '../costs/wording'
import { type Failures, NO_FAILURES } from '../host/failures'
import type { StandingEfforts } from '../host/settings'
import type { UsageWindow } from '../host/usage-limit'
import { withJudgeCalls } from '../judges/cost'
import type { JudgeCall } from '../judges/judge'
import { type Memory, NO_MEMORY } from '../judges/memory'
import { type DecisionLine, type LogLine, rounded } from '../records/log'
import type { SavingsLine } from '../records/savings-line'
import type { SessionRecord } from '../records/session-record'
import { isSpent } from '../routing/account'
import { type Decided, decide } from '../routing/decide'
import type { Decision, RoutingEvent } from '../routing/events'
import type { Policy, Rules, Situation } from '../routing/policy'
import { resolve } from '../routing/resolver'
import { FRESH, type RoutingState } from '../routing/state'
import { Learning } from './learning'
import { type Savings, savingsSince } from './savings'

/** What the adapter keeps up to date about the session. */
export type Facts = Omit<Situation, 'now' | 'caches'> & {
  /** tiergear may put words of its own into the conversation, which is safe only at a terminal. */
  maySpeak?: boolean
  standingEfforts?: StandingEfforts
  windows?: readonly UsageWindow[]
  hasBackgroundWork?: boolean
  /** Claude Code can be made to ask another model than the own for its summary. */
  mayChooseWriter?: boolean
  doesHostCompactIdle?: boolean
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
  /** What the last request went out with, whatever has been decided since, and the same when the last decision was made. */
  lastRun?: Sent
  runBefore?: Sent
  lastTurn?: { endedAt: number; isAsking: boolean; isAtTaskEnd: boolean }
  /** No compaction is offered or made until the conversation is larger than this. */
  compactAbove?: number
  /** How many typed prompts have been judged, and how many of them by Haiku too. */
  judged: { prompts: number; twice: number }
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
  return {
    facts,
    routing: FRESH,
    memory: NO_MEMORY,
    failures: NO_FAILURES,
    savings,
    judged: { prompts: 0, twice: 0 },
    told: [],
  }
}

/** One conversation, driven alike by the hooks, `replay`, `launch` and the tests. */
export class Conversation {
  /** False while tiergear is off for the project. */
  isOn = true
  /** What the user is still to be told. */
  readonly untold: string[] = []
  readonly learning = new Learning()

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
    return this.state.savings.ledger.main.real
  }

  get policy(): Policy {
    const { options, tables, project } = this.setup.rules

    return { options, tables, project, situation: { caches: this.caches, now: this.setup.clock(), ...this.facts } }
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

  /** A call that tiergear can do without is not made near a usage limit. */
  get mayAskHaiku(): boolean {
    return !this.facts.isNearLimit && !isSpent(this.facts, 'haiku', this.setup.clock())
  }

  /** What the next request would run on. */
  get route(): Route {
    return resolve(this.routing, this.policy)
  }

  get record(): SessionRecord {
    const { routing, facts, memory, savings, compactAbove } = this.state
    const { ownModel, blocked } = facts
    const twin = savings.ledger.main

    return {
      format: 2,
      savedAt: this.setup.clock(),
      routing,
      ownModel,
      blocked,
      twin,
      taskAge: memory.taskAge,
      compactAbove,
    }
  }

  restore({ routing, blocked, twin, compactAbove, savedAt }: SessionRecord): void {
    Object.assign(this.state, {
      routing,
      compactAbove,
      lastRun: routing.session.hasSent && {
        ...routing.session.standing,
        model: routing.session.standing.model ?? this.facts.ownModel,
      },
      lastTurn: { endedAt: savedAt, isAsking: false, isAtTaskEnd: false },
    })
    this.facts.blocked = blocked
    this.book(ledger => ({ ...ledger, main: twin }))
  }

  /** Puts an event through the engine, and logs what it decides if `by` says whose doing that is. */
  apply(event: RoutingEvent, by?: DecisionLine['by']): Decided {
    const decided = decide(this.routing, event, this.policy)
    this.state.routing = decided.state
    if (decided.decision) Object.assign(this.state, { decision: decided.decision, runBefore: this.state.lastRun })
    if (decided.decision?.isOpen) this.state.lastSent = this.state.lastRun
    if (decided.decision && by) this.log(this.lineFor(decided.decision, by))

    return decided
  }

  lineFor(decision: Decision, by: DecisionLine['by']): DecisionLine {
    const confidence = decision.confidence && rounded(decision.confidence)
    const [at, own] = [this.setup.clock(), shortNameOf(this.facts.ownModel)]

    return {
      type: 'decision',
      at,
      by,
      ...decision,
      confidence,
      chance: undefined,
      own,
      isShadow: this.isShadow || undefined,
    }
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

  book(entry: (ledger: Ledger) => Ledger): void {
    const { savings } = this.state
    savings.ledger = entry(savings.ledger)
  }

  bookJudges(calls: readonly JudgeCall[]): void {
    this.book(ledger => withJudgeCalls(ledger, calls, 'routing'))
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
    this.book(ledger => ({ ...ledger, main: { real: caches, imagined: caches } }))
    Object.assign(this.state, { decision: undefined, lastSent: undefined, lastRun: undefined })
    this.facts.ownEffort = undefined
  }
}
