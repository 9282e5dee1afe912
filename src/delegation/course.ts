import { strengthOf } from '../core/models'
import type { Requirement, Route, Sent } from '../core/routes'
import { type Effort, effortRank, isAbove, TIERS, type Tier } from '../core/tiers'
import { certainOf } from '../core/verdict'
import { floorOf, userCeilingOf, withoutProject } from '../routing/bounds'
import { decide } from '../routing/decide'
import type { Obstacle } from '../routing/events'
import type { Policy } from '../routing/policy'
import { obstacleTo, takesEffort } from '../routing/reach'
import { FRESH, type RoutingState } from '../routing/state'
import { tierOfAgent } from './agents'
import type { Assessment } from './assess'

/** One subagent's routing: `own` is what it would run on without tiergear, and `sent` what it runs on now. */
export type Course = { state: RoutingState; own: Sent; sent: Sent; tier?: Tier; obstacle?: Obstacle }

/** What a subagent takes from its session. The policy's `contextTokens` is the subagent's. */
export type Bounds = { policy: Policy; blocked: RoutingState['blocked'] }

export type Start = { agent: string; assessment: Assessment; own: Sent; requirement?: Requirement }

const SEARCH: Requirement = { model: 'haiku', effort: 'medium' }

export function boundsOf(session: RoutingState, policy: Policy, contextTokens?: number): Bounds {
  const options = { ...policy.options, maxTier: userCeilingOf(session, policy) }

  return { policy: { ...policy, options, situation: { ...policy.situation, contextTokens } }, blocked: session.blocked }
}

/** The model counts first, then the effort. */
export function isHigher(one: Sent, other: Sent): boolean {
  const rank = ({ effort }: Sent): number => effortRank(effort ?? 'medium')

  return (strengthOf(one.model) - strengthOf(other.model) || rank(one) - rank(other)) > 0
}

const sessionsOwn = ({ situation }: Policy): Sent => ({ model: situation.ownModel, effort: situation.ownEffort })

/** The strongest model that a subagent may be moved up to. */
function topOf(own: Sent, policy: Policy): Sent {
  return isHigher(own, sessionsOwn(policy)) && !policy.situation.isNearLimit ? own : sessionsOwn(policy)
}

/** A subagent follows table A at every tier and, with nobody there to accept an offer, never passes `top`. */
function policyUnder(top: Sent, policy: Policy, maxEffort = policy.situation.maxEffort): Policy {
  const { options, situation } = policy

  return {
    ...policy,
    options: { ...options, switchModelMidSession: true },
    situation: {
      ...situation,
      ownModel: top.model,
      ownEffort: top.effort,
      maxEffort,
      isAttended: false,
      isModelFixed: false,
      mode: situation.mode === 'auto' ? 'auto' : undefined,
    },
  }
}

function sentOf(route: Route | undefined, top: Sent, { situation }: Policy): Sent {
  const model = route?.model ?? top.model
  return { model, effort: takesEffort(model, situation) ? (route?.effort ?? top.effort) : undefined }
}

const lower = (effort: Effort, cap?: Effort): Effort => (cap && effortRank(cap) < effortRank(effort) ? cap : effort)

/**
 * Where a subagent starts: no higher than it would have, in model or (unless its ticket says so) in effort, and unmoved
 * for deep or doubtful work. One of tiergear's own agents starts as defined unless a floor or a ceiling moves it. A ticket may ask for
 * more effort.
 */
export function startCourse({ agent, assessment, own, requirement }: Start, bounds: Bounds): Course {
  const definedTier = tierOfAgent(agent)
  const top = definedTier ? topOf(own, bounds.policy) : own
  const most = requirement?.effort && assessment.reason !== 'search' ? 'max' : (top.effort ?? 'medium')
  const policy = policyUnder(top, bounds.policy, lower(most, bounds.policy.situation.maxEffort))
  const floors = [floorOf(FRESH, policy), requirement?.tier, requirement?.stage]
  const isSearch = assessment.reason === 'search' && floors.every(floor => !floor || isAbove('standard', floor))
  const { state, decision } = decide(
    { ...FRESH, blocked: bounds.blocked },
    {
      kind: 'prompt',
      verdict: assessment.tier ? certainOf(assessment.tier) : 'abstained',
      requirement: isSearch ? SEARCH : requirement,
    },
    // A search is within a floor of quick, though table A names another model for that tier.
    isSearch ? { ...withoutProject(policy), options: { ...policy.options, minTier: undefined } } : policy,
  )
  const tier = assessment.tier && decision?.tier
  const started = { state: { ...state, tier, hasSent: true, requirement: undefined }, own, tier }
  const isTicketed = !isSearch && (requirement?.model ?? requirement?.effort) !== undefined
  if (!isTicketed && definedTier && tier === definedTier && !isHigher(own, top)) return { ...started, sent: own }
  if (!isTicketed && (!tier || isAbove(tier, 'standard'))) return { ...started, sent: top }
  const obstacle = decision?.obstacle === 'near usage limit' ? undefined : decision?.obstacle

  return { ...started, sent: sentOf(decision, top, policy), obstacle }
}

/** The course one tier up, or as many as it takes to change a request. Its `sent` is unchanged if there is no way up. */
export function escalated(course: Course, bounds: Bounds): Course {
  const top = topOf(course.own, bounds.policy)
  const { tables } = bounds.policy
  const models = { ...tables.models }
  for (const tier of TIERS)
    if (strengthOf(models[tier]) < strengthOf(course.sent.model)) models[tier] = course.sent.model
  const policy = policyUnder(top, { ...bounds.policy, tables: { ...tables, models } })

  for (let state: RoutingState = { ...course.state, blocked: bounds.blocked }; ; ) {
    const { state: next, decision } = decide(state, { kind: 'failures' }, policy)
    const sent = sentOf(decision, top, policy)
    if (isHigher(sent, course.sent)) return { state: next, own: course.own, sent, tier: decision?.tier }
    if (decision?.reason !== 'stuck') return { ...course, state: next }
    state = next
  }
}

/** What has come to stand in the way since the course was set: a context that grew, a model that failed elsewhere. */
export function obstacleOn({ own, sent, state }: Course, { policy, blocked }: Bounds): Obstacle | undefined {
  return sent.model === own.model ? undefined : obstacleTo(sent.model, { ...state, blocked }, policyUnder(own, policy))
}

/** The session's blocked routes once the course's own has failed. */
export function blockedAfter({ own, sent, state }: Course, isBusy: boolean, bounds: Bounds): Bounds['blocked'] {
  const model = sent.model === own.model ? undefined : sent.model
  const event = { kind: 'routeFailed', model, effort: sent.effort, isBusy } as const

  return decide({ ...state, blocked: bounds.blocked }, event, policyUnder(own, bounds.policy)).state.blocked
}
