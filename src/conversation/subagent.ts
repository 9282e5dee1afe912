import type { ModelName } from '../core/models'
import { isHigher, type Requirement, type Route, type Sent } from '../core/routes'
import { type Ledger, withRequest } from '../costs/ledger'
import { promptSize } from '../costs/tokens'
import { NO_TOTALS, plus, type Totals } from '../costs/totals'
import { tierOfAgent } from '../delegation/agents'
import type { Assessment } from '../delegation/assess'
import type { Change } from '../delegation/changes'
import {
  type Course,
  escalated,
  obstacleOn,
  policyForSubagents,
  startCourse,
  unroutedCourse,
} from '../delegation/course'
import { NO_SETBACKS, type Setbacks, tallySetback } from '../delegation/setbacks'
import type { ToolReport } from '../host/failures'
import { withJudgeCalls } from '../judges/cost'
import type { JudgeCall, JudgeName } from '../judges/judge'
import type { DelegationEntry, DelegationLine, EscalationCause } from '../records/delegation-lines'
import { rounded } from '../records/log'
import type { Obstacle } from '../routing/account'
import type { Policy } from '../routing/policy'
import type { Conversation } from './conversation'
import { Loop, type Reply } from './loop'

/** What was made of a task, before the subagent's first request shows what it would have run on. */
export type Briefing = { assessment: Assessment; requirement?: Requirement; judge?: JudgeName; calls?: JudgeCall[] }

export type Spawned = {
  id: string
  agent: string
  /** What SendMessage may call it besides its id. */
  name?: string
  /** The brief, then each later message. */
  tasks: string[]
  briefing: Briefing
  /** tiergear chooses its model and effort. */
  isRouted: boolean
  isLogged: boolean
  /** It takes its model from its parent. */
  isInheriting: boolean
  contextTokens?: number
}

/** One run of a subagent, from its brief or a message that resumes it to its report. */
type SubagentRun = {
  setbacks: Setbacks
  changes: Change[]
  /** How many of the changes need no further review. */
  reviewed: number
  rejections: number
  objections?: string
  /** What it reported before each time that it was sent back. */
  earlierReports: string[]
  /** What the parent is told with the report. */
  note?: string
  /** It went up and has sent no request since, so the failures of one batch of calls count once. */
  isRising?: boolean
  isHandedBack?: boolean
  totals: Totals
}

const newRun = (): SubagentRun => ({
  setbacks: NO_SETBACKS,
  changes: [],
  reviewed: 0,
  rejections: 0,
  earlierReports: [],
  totals: NO_TOTALS,
})

export class Subagent extends Loop {
  run = newRun()
  course?: Course
  /** Some of its work was done below what the user would have had. */
  hasRunBelow = false
  private answeredBy?: ModelName
  protected override readonly label = ' for a subagent'

  constructor(
    conversation: Conversation,
    readonly spawned: Spawned,
  ) {
    super(conversation)
  }

  /** The session's rules as they hold for this subagent. */
  get policy(): Policy {
    return policyForSubagents(this.conversation.routing, this.conversation.policy, this.spawned.contextTokens)
  }

  record(entry: DelegationEntry): void {
    const { conversation, spawned } = this
    const common = { at: conversation.setup.clock(), id: spawned.id, isShadow: conversation.isShadow || undefined }
    if (spawned.isLogged && conversation.isOn) conversation.log<DelegationLine>({ ...entry, ...common })
  }

  /** Books something in the conversation's ledger, and counts it toward this subagent's run. */
  book(entry: (ledger: Ledger) => Ledger): void {
    const { savings } = this.conversation.state
    const before = savings.ledger.totals
    this.conversation.book(entry)
    this.run.totals = plus(this.run.totals, plus(savings.ledger.totals, before, -1))
  }

  bookJudges(calls: readonly JudgeCall[] = []): void {
    this.book(ledger => withJudgeCalls(ledger, calls, 'subagents'))
  }

  /** Counts one of its tool calls. */
  isStuckAfter(report: ToolReport): boolean {
    const { run, spawned, conversation } = this
    if (!spawned.isRouted || run.isRising) return false
    const { setbacks, isStuck } = tallySetback(run.setbacks, report, conversation.setup.rules.options.stuckFailures)
    Object.assign(run, { setbacks, isRising: isStuck })

    return isStuck
  }

  /** Moves it to `to`, by default one tier up. False when that would not change its requests. */
  escalate(cause: EscalationCause, to?: Course): boolean {
    const { course } = this
    if (!course || !this.spawned.isRouted || !this.conversation.isDeciding) return false
    const next = to ?? escalated(course, this.policy, this.isAwaitingTools && !this.conversation.facts.maySpeak)
    this.course = next
    if (next.sent === course.sent) return false
    this.run.isRising = true
    this.isChangeDue = true
    this.record({ type: 'escalation', cause, from: course.tier, tier: next.tier, ...next.sent })

    return true
  }

  /** What the parent is still to be told outlasts the run. */
  endRun(): void {
    const { totals, note, earlierReports } = this.run
    this.record({ type: 'delegationEnd', answeredBy: this.answeredBy, totals })
    this.takeResumption()
    this.isAwaitingTools = false
    this.run = { ...newRun(), note, earlierReports }
  }

  protected routeFor(own: Sent): Route {
    this.course ??= this.start(own)
    const obstacle = obstacleOn(this.course, this.policy)
    if (obstacle) this.giveUp(obstacle)
    this.run.isRising = false

    // Any other model is Claude Code's fallback or a skill's.
    return own.model === this.course.own.model && this.conversation.isDeciding ? this.course.sent : {}
  }

  protected giveUp(obstacle: Obstacle): void {
    if (!this.course) return
    this.course = { ...this.course, sent: this.course.own }
    this.record({ type: 'fallback', obstacle, ...this.course.own })
  }

  protected took({ tokens, ownTokens }: Reply, ran: Sent, own: Sent): void {
    const { conversation, spawned } = this
    spawned.contextTokens = promptSize(tokens) + tokens.output
    if (!conversation.mayAct) return
    const expected = tierOfAgent(spawned.agent) ? { model: conversation.facts.ownModel, effort: ran.effort } : own
    this.hasRunBelow ||= spawned.isRouted && isHigher(expected, ran)
    this.answeredBy = ran.model
    const request = { ...ran, at: conversation.setup.clock(), tokens }
    this.book(ledger => withRequest(ledger, spawned.id, request, { ...own, tokens: ownTokens }))
  }

  /** Only the first request shows the effort that the subagent would have had, so its course is set there. */
  private start(own: Sent): Course {
    const { agent, briefing, isRouted } = this.spawned
    const { assessment, requirement, judge, calls } = briefing
    const start = { agent, assessment, own, requirement }
    const course = isRouted ? startCourse(start, this.policy) : unroutedCourse(own)
    const { tier, sent, obstacle } = course
    const confidence = assessment.confidence && rounded(assessment.confidence)
    const details = { reason: assessment.reason, own, confidence, obstacle, judge, calls }
    this.record({ type: 'delegation', agent, tier, ...sent, ...details })

    return course
  }
}
