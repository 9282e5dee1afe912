import { FAMILIES, isSameFamily, type ModelName, traitsOf } from '../core/models'
import { isHigher, pairOf, type Route, type Sent } from '../core/routes'
import { effortRank, oneOf } from '../core/tiers'
import { MINUTE_MS } from '../core/time'
import type { Tokens } from '../costs/tokens'
import { idOf, type Obstacle, takesEffort, withFailure } from '../routing/account'
import type { Conversation } from './conversation'

export type StepPlan = {
  /** What Claude Code would send. */
  own: Sent
  /** What the request runs on, or in shadow mode would. */
  sent: Sent
  /** The request is to be rewritten to `sent`. */
  isRouted: boolean
  /** No request goes out: the step is answered with this line, and the loop is resumed with a message. */
  pause?: string
}

export type ToolUse = { name: string; input: unknown }

/** `ownTokens` is what it took without tiergear, which only a replay knows. */
export type Reply = {
  model: ModelName
  tokens: Tokens
  ownTokens?: Tokens
  toolUses: readonly ToolUse[]
  stopReason?: string | null
}

/** A busy route is tried again in five minutes, and a broken one never in this session. */
export type RouteFault = 'busy' | 'broken'

const asksMoreEffort = (wanted: Sent, current: Sent): boolean =>
  wanted.effort !== undefined && (!current.effort || effortRank(wanted.effort) > effortRank(current.effort))

/** The requests of the main conversation's turn, or of a subagent: sending, pausing and falling back. */
export abstract class Loop {
  /** What the last request went out with. */
  sent?: Sent
  /** The last response was a refusal. Claude Code tries once more by itself, and that goes to no other model. */
  wasRefused = false
  /** The next step holds only tool results. */
  protected isAwaitingTools = false
  /** A change applies at the next request even if it is to less effort. */
  protected isChangeDue = false
  private resumption?: string
  private isStopFlagOurs = false

  /** A subagent works on through `/clear`, so its conversation can be replaced. */
  constructor(public conversation: Conversation) {}

  /** What routing wants for a request that would otherwise go out as `own`. */
  protected abstract routeFor(own: Sent): Route
  /** The rest of the work runs as it would without tiergear. */
  protected abstract giveUp(obstacle: Obstacle): void
  /** `ran` is what answered, and `own` what would have without tiergear. */
  protected abstract took(reply: Reply, ran: Sent, own: Sent): void
  /** How a notice names this loop, after "failed". */
  protected readonly label: string = ''

  plan(own: Sent): StepPlan {
    const plan = this.planFor(own, this.routeFor(own), this.conversation.facts.maySpeak === true)
    if (plan.pause) {
      this.resumption = `tiergear moved this work to ${pairOf(plan.sent)}. Carry on from the tool results above.`
      this.isAwaitingTools = false
    } else this.sending(plan)

    return plan
  }

  /** The same step as Claude Code would have sent it, after a routed request that failed. */
  fallBack({ own }: StepPlan): StepPlan {
    const plan = { ...this.planFor(own, {}, false), isRouted: false }
    this.giveUp('model failed')
    this.sending(plan)

    return plan
  }

  /** Leaves the failed route alone from now on. Not for when the own model failed too, which clears the route. */
  blame({ sent, own }: StepPlan, fault: RouteFault): void {
    const isBlocked = this.block(sent, own, fault)
    const pause = isBlocked ? ` It is left alone for ${fault === 'busy' ? 'five minutes' : 'this session'}.` : ''
    this.conversation.tell(`${pairOf(sent)} failed${this.label}, so ${pairOf(own)} answered.${pause}`)
  }

  answered(plan: StepPlan, reply: Reply): void {
    const { conversation } = this
    const { own, sent, isRouted } = plan
    const isMoved = !isSameFamily(idOf(sent.model, conversation.facts), own.model)
    // Claude Code ignores a model that it does not allow, and says nothing.
    const isIgnored = isRouted && isMoved && isSameFamily(reply.model, own.model)
    const alias = oneOf(FAMILIES, sent.model)
    this.isAwaitingTools = reply.toolUses.length > 0
    this.wasRefused = reply.stopReason === 'refusal'
    if (isIgnored) {
      this.sent = { ...sent, model: own.model }
      this.block(sent, own, 'broken')
      this.giveUp('model not allowed')
      conversation.tell(`Claude Code did not allow ${sent.model}, so it is left alone for this session.`)
    } else if (alias && isRouted) conversation.facts.aliases = { ...conversation.facts.aliases, [alias]: reply.model }

    // Shadow mode keeps the caches as if the route had been taken, so that it decides as it otherwise would.
    const model = conversation.isShadow ? sent.model : reply.model
    const effort = traitsOf(model).efforts.length > 0 ? sent.effort : undefined
    const ownModel = isMoved && !isIgnored ? own.model : model
    this.took(reply, { model, effort }, { model: ownModel, effort: isRouted ? own.effort : effort })
    // Claude Code goes on by itself from an answer that was cut short, and gives up if that keeps happening.
    if (reply.stopReason === 'max_tokens' && isRouted) {
      this.giveUp('model failed')
      this.block(sent, own, 'busy')
      conversation.tell(`${pairOf(sent)} ran out of output tokens${this.label}, so ${pairOf(own)} carries on.`)
    }
  }

  /** What to carry on with, if the loop stopped only to pause. Answers once. */
  takeResumption(): string | undefined {
    const { resumption } = this
    this.resumption = undefined

    return resumption
  }

  /**
   * Whether the user's own Stop hooks are to be told that one of them is active, on which many do nothing. Claude Code
   * says so after any block, tiergear's included.
   */
  isUsersStopHookActive(isActive: boolean, isBlockingNow: boolean): boolean {
    const wasOurs = this.isStopFlagOurs
    this.isStopFlagOurs = isBlockingNow && (wasOurs || !isActive)

    return isActive && !wasOurs
  }

  protected sending({ sent }: StepPlan): void {
    this.sent = sent
    this.isChangeDue = false
  }

  private block(failed: Sent, own: Sent, fault: RouteFault): boolean {
    const { facts, setup } = this.conversation
    const before = facts.blocked ?? {}
    facts.blocked = withFailure(before, failed, own, fault === 'busy', setup.clock())

    return facts.blocked !== before
  }

  /** Where effort travels with a message, a step that holds only tool results keeps the effort that is in force. */
  private planFor(own: Sent, route: Route, mayPause: boolean): StepPlan {
    const { facts, mayAct } = this.conversation
    const model = route.model ?? own.model
    const wanted = { model, effort: takesEffort(model, facts) ? (route.effort ?? own.effort) : undefined }
    const current = this.isAwaitingTools && mayAct ? this.sent : undefined
    const isMoving = current !== undefined && !isSameFamily(current.model, model)
    const isHeld = current?.effort !== undefined && wanted.effort && traitsOf(idOf(model, facts)).hasEffortPerMessage
    const sent = isHeld ? { model, effort: current.effort } : wanted
    const isDue =
      isMoving || (isHeld && sent.effort !== wanted.effort && (this.isChangeDue || asksMoreEffort(wanted, sent)))
    if (isDue && mayPause) return { own, sent: wanted, isRouted: false, pause: `Switching to ${pairOf(wanted)}.` }

    return { own, sent, isRouted: mayAct && (model !== own.model || (sent.effort ?? own.effort) !== own.effort) }
  }
}

/** How long a request may stay silent: before its first chunk, and between two. */
export type Patience = { firstMs: number; laterMs: number }

/**
 * Undefined on the own model, which would have hung without tiergear too. A long conversation takes longer to read, and
 * a model above the own one may think in silence for minutes.
 */
export function patienceFor({ isRouted, sent, own }: StepPlan, contextTokens = 0): Patience | undefined {
  if (!isRouted || isSameFamily(sent.model, own.model)) return undefined

  return { firstMs: 20_000 + Math.round(contextTokens / 10), laterMs: (isHigher(sent, own) ? 5 : 0.75) * MINUTE_MS }
}
