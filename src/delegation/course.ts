import { isHigher, pairOf, type Requirement, type Route, type Sent, unlessEmpty } from '../core/routes'
import { isAbove, type Tier } from '../core/tiers'
import { MINUTE_MS } from '../core/time'
import type { Caches } from '../costs/cache'
import { type Obstacle, obstacleTo, takesEffort } from '../routing/account'
import { exactly, userCeilingOf } from '../routing/bounds'
import { decide } from '../routing/decide'
import { dialOf } from '../routing/dial'
import type { Policy } from '../routing/policy'
import { FRESH, type RoutingState } from '../routing/state'
import { tierOfAgent } from './agents'
import type { Assessment } from './assess'

/** One subagent's routing: `own` is what it would run on without tiergear, and `sent` what it runs on now. */
export type Course = { state: RoutingState; own: Sent; sent: Sent; tier?: Tier; obstacle?: Obstacle }

export type SubagentStart = { agent: string; assessment: Assessment; own: Sent; requirement?: Requirement }

const SEARCH: Sent = { model: 'haiku', effort: 'medium' }
const NO_SUBAGENT_CACHES: Caches = { entries: {}, ttlMs: 5 * MINUTE_MS }

export const unroutedCourse = (own: Sent): Course => ({ state: FRESH, own, sent: own })

/** A subagent is held to its session's ceilings and dial, with no cache to lose or to come back to. */
export function policyForSubagents(session: RoutingState, policy: Policy, contextTokens?: number): Policy {
  const savings = dialOf(session, policy)
  const options = {
    ...policy.options,
    switchModelMidSession: savings === 'careful',
    savings,
    maxTier: userCeilingOf(session, policy),
  }

  return {
    ...policy,
    options,
    situation: { ...policy.situation, contextTokens, caches: NO_SUBAGENT_CACHES, isOneTurn: true },
  }
}

/** The strongest that a subagent may be moved up to: the session's own, or what it would have run on. */
function topOf(own: Sent, { situation }: Policy): Sent {
  const sessions = { model: situation.ownModel, effort: situation.ownEffort }

  return isHigher(own, sessions) && !situation.isNearLimit ? own : sessions
}

/** With `top` for its own model and nobody there, the resolver takes it no higher. */
function under(top: Sent, policy: Policy): Policy {
  const { situation } = policy
  const unwatched = { isAttended: false, isModelFixed: false, mode: situation.mode === 'auto' ? 'auto' : undefined }

  return { ...policy, situation: { ...situation, ...unwatched, ownModel: top.model, ownEffort: top.effort } }
}

function sentOf(route: Route, top: Sent, { situation }: Policy): Sent {
  const model = route.model ?? top.model

  return { model, effort: takesEffort(model, situation) ? (route.effort ?? top.effort) : undefined }
}

/**
 * Where a subagent starts: no higher than it would have, in model or, unless its ticket says so, in effort. A search, or
 * one of tiergear's own agents, has a route of its own for as long as no floor or ceiling moves its tier.
 */
export function startCourse({ agent, assessment, own, requirement = {} }: SubagentStart, given: Policy): Course {
  const definedTier = tierOfAgent(agent)
  const top = definedTier ? topOf(own, given) : own
  const policy = under(top, given)
  const isSearch = assessment.reason === 'search'
  const rules = isSearch ? { tier: requirement.tier, stage: requirement.stage } : requirement
  const event = { kind: 'delegated', tier: assessment.tier, requirement: unlessEmpty(rules) } as const
  const { tier } = decide(FRESH, event, policy).route

  const preset = isSearch && tier && isAbove('standard', tier) ? SEARCH : definedTier && tier === definedTier && own
  const overriding = rules.effort ? [] : [{ most: { effort: (preset === own ? own : top).effort ?? 'medium' } }]
  const { state, route, decision } = decide(FRESH, event, {
    ...policy,
    overriding,
    yielding: preset
      ? [exactly(preset)]
      : assessment.reason === 'sensitive work'
        ? [{ least: { model: policy.tables.models.standard } }]
        : [],
  })
  const sent = sentOf(route, top, policy)
  const obstacle = decision?.obstacle === 'near usage limit' ? undefined : decision?.obstacle

  return { state, own, sent: pairOf(sent) === pairOf(own) ? own : sent, tier: assessment.tier && tier, obstacle }
}

/** The course one tier up, or as many as it takes to change a request. Its `sent` is unchanged if there is no way up. */
export function escalated(course: Course, given: Policy, isModelOnly = false): Course {
  const top = topOf(course.own, given)
  // Work that is failing climbs table A, whatever the price.
  const options = { ...given.options, switchModelMidSession: true }
  const policy = { ...under(top, given), options, yielding: [{ least: { model: course.sent.model } }] }
  for (let { state } = course; ; ) {
    const { state: next, route, decision } = decide(state, { kind: 'failures' }, policy)
    const sent = sentOf(route, top, policy)
    const possible = isModelOnly ? { ...sent, effort: course.sent.effort ?? sent.effort } : sent
    if (isHigher(possible, course.sent)) return { state: next, own: course.own, sent: possible, tier: route.tier }
    if (decision?.reason !== 'stuck') return isModelOnly ? course : { ...course, state: next }
    state = next
  }
}

/** What has come to stand in the way since the course was set: a context that grew, a model that failed elsewhere. */
export function obstacleOn({ own, sent }: Course, policy: Policy): Obstacle | undefined {
  return sent.model === own.model ? undefined : obstacleTo(sent.model, under(own, policy).situation)
}
