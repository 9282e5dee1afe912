import { familyOf } from '../core/models'
import { type Requirement, unlessEmpty } from '../core/routes'
import { atLeast, atMost, highestOf, isAbove } from '../core/tiers'
import { isFollowUp, isNewTask, mayBeDeep, mayBeNewTask, mayFollow, type Verdict } from '../core/verdict'
import { isWarm } from '../costs/cache'
import { ceilingOf, floorOf } from './bounds'
import { toleranceOf } from './dial'
import type { PromptEvent, Ruling } from './events'
import { nearestOpen } from './hand-rules'
import type { Policy } from './policy'
import { tierInEffect } from './resolver'
import { changed, heldModelOf, type RoutingState, standingOf, type TaskScope, type TurnScope } from './state'
import { coldDrop, firstRuling, freshTier, isPinned, lend, lowering, raising, withoutStreak } from './tier-machine'

/** Which judge a prompt may go to: none when no answer could change anything. */
export function judgeFor(
  state: RoutingState,
  policy: Policy,
  prompt: Pick<PromptEvent, 'isCommand' | 'isUntyped' | 'marker' | 'isUltrathink'>,
): 'none' | 'embedded' | 'any' {
  const { isManual, hasSent, pick, launch } = state.session
  if (isManual || prompt.marker || isPinned(state, policy) || (!hasSent && pick)) return 'none'
  if (prompt.isUntyped) return toleranceOf(state, policy) ? 'embedded' : 'none'
  // A launch's floor outlives the launch. A session opened there by hand may bring harder work than the brief did.
  if (!hasSent && launch) return state.task.choice ? 'none' : 'embedded'

  return prompt.isCommand || prompt.isUltrathink ? 'embedded' : 'any'
}

function isFreeToLeaveModel(state: RoutingState, policy: Policy): boolean {
  const { caches, now } = policy.situation
  const isCold = state.session.hasSent === true && !isWarm(caches, heldModelOf(state, policy), now)

  return isCold && !state.task.touched
}

/** A follow-up carries on under the last prompt's rules. With no verdict to tell, only their floors are kept. */
function requirementFor(last: Requirement = {}, event: PromptEvent): Requirement | undefined {
  const { verdict, isCommand, requirement = {} } = event
  const isCarriedOn = typeof verdict !== 'string' && isFollowUp(verdict)
  if (isCommand || !(isCarriedOn || verdict === 'abstained' || verdict === 'failed')) return unlessEmpty(requirement)
  const { model, effort } = isCarriedOn && !requirement.model && !requirement.effort ? last : requirement

  return unlessEmpty({
    tier: highestOf([requirement.tier, last.tier]),
    stage: requirement.stage ?? last.stage,
    rule: requirement.rule ?? last.rule,
    model,
    effort,
  })
}

/** Staying below the session's own model and effort needs evidence, and an abstention is none. */
function needsOwnFor(state: RoutingState, { verdict, isCommand }: PromptEvent, policy: Policy): boolean | undefined {
  const isJudged = typeof verdict !== 'string'
  const isOnHaiku = standingOf(state).model !== undefined && familyOf(heldModelOf(state, policy)) === 'haiku'
  if (isCommand && isOnHaiku && (!isJudged || freshTier(verdict, policy) !== 'trivial')) return true
  if (isJudged ? mayBeDeep(verdict) : verdict === 'abstained') return true

  return isJudged && !isCommand && !isFollowUp(verdict) ? undefined : state.task.needsOwn
}

/** A prompt that does not show its work may be approving what was offered, or carrying on with what was asked. */
function isIrreversibleFor({ task }: RoutingState, event: PromptEvent): boolean | undefined {
  const isCarriedOn = typeof event.verdict === 'string' || mayFollow(event.verdict)

  return event.isIrreversible || (isCarriedOn && (event.isOfferIrreversible || task.isIrreversible)) || undefined
}

const turnFor = ({ verdict, model }: PromptEvent): TurnScope => ({
  isJudged: true,
  model,
  odds: typeof verdict === 'string' ? undefined : verdict.tiers,
})

/** People often choose a model as they turn to a new task, and that choice is the new task's. */
const keptForNewTask = ({ isChosenAhead, choice, accepted, touched }: TaskScope): TaskScope =>
  isChosenAhead ? { choice, accepted, touched } : {}

/** A new task would end a model or an effort that the user chose. */
export function wouldEndChoice({ session, task }: RoutingState): boolean {
  return session.hasSent === true && !task.isChosenAhead && (task.choice ?? task.accepted) !== undefined
}

export function startsNewTask({ session }: RoutingState, { verdict, isCommand, isUntyped }: PromptEvent): boolean {
  return typeof verdict !== 'string' && session.hasSent === true && !isCommand && !isUntyped && isNewTask(verdict)
}

/** Opens the turn, and a new task if the judge sees one. */
function opened(before: RoutingState, event: PromptEvent, policy: Policy): RoutingState {
  const { verdict, isCommand, isUltrathink } = event
  const { session } = before
  // The automatic floor ends on less evidence than a person's choice does.
  const hasFloorEnded = typeof verdict !== 'string' && session.hasSent && !isCommand && mayBeNewTask(verdict)
  const task = startsNewTask(before, event)
    ? keptForNewTask(before.task)
    : { ...before.task, floor: hasFloorEnded ? undefined : before.task.floor }
  const state = { session, task, turn: turnFor(event) }

  return changed(state, {
    session: { isAfterRefusal: undefined },
    task: {
      isChosenAhead: undefined,
      requirement: requirementFor(before.task.requirement, event),
      needsOwn: needsOwnFor(state, event, policy),
      isIrreversible: isIrreversibleFor(before, event),
    },
    turn: { untouched: isUltrathink ? 'ultrathink' : session.isAfterRefusal ? 'after a refusal' : undefined },
  })
}

function commandRuling(state: RoutingState, verdict: PromptEvent['verdict'], policy: Policy): Ruling {
  const { tier } = state.session
  const ruling =
    typeof verdict !== 'string' &&
    (tier ? raising(state, tier, verdict, policy) : firstRuling(state, verdict, policy, false))

  return ruling && ruling.state.session.tier !== tier ? ruling : { state, reason: 'command' }
}

function unjudgedRuling(state: RoutingState, verdict: PromptEvent['verdict'], policy: Policy): Ruling {
  if (verdict === 'abstained') return { state: withoutStreak(state), reason: 'low confidence' }
  if (verdict !== 'skipped' || !isPinned(state, policy)) return { state, reason: 'no answer' }
  const reason = ceilingOf(state, policy) === 'max' ? 'at floor' : 'at ceiling'
  if (state.session.launch) return { state, reason }

  return {
    state: changed(state, { session: { tier: floorOf(state, policy) } }),
    reason: state.session.hasSent ? reason : 'first turn',
  }
}

function verdictRuling(before: RoutingState, verdict: Verdict, policy: Policy): Ruling {
  const { hasSent, tier, pick } = before.session
  const isStuck = hasSent === true && verdict.stuck >= policy.options.stuckConfidence
  const isStillFailing = before.task.stuck?.isFailing === true && isFollowUp(verdict)
  const state = isStuck || isStillFailing ? before : changed(before, { task: { stuck: undefined } })
  const mayLower = !isStuck && !isStillFailing && !(hasSent && isFollowUp(verdict))
  const isAfresh = mayLower && isFreeToLeaveModel(state, policy)
  const latitude = { isAfresh, isUpward: isAfresh && freshTier(verdict, policy) === undefined }

  const current = tier && atMost(atLeast(tier, floorOf(state, policy)), pick ? 'max' : ceilingOf(state, policy))
  const raised = current ? raising(state, current, verdict, policy) : firstRuling(state, verdict, policy, mayLower)
  const moved = raised?.state.session.tier
  const isRaisedEnough = moved && moved !== tier && isAbove(moved, tierInEffect(state, policy) ?? 'trivial')
  if (isStuck && !isRaisedEnough) return { ...lend(state, policy), confidence: verdict.stuck }
  if (raised || !current) return { state, reason: 'low confidence', ...raised, latitude }
  if (isStillFailing) return { state, reason: 'stuck' }

  return {
    ...((isAfresh && coldDrop(state, current, verdict, policy)) || lowering(state, current, verdict, policy)),
    latitude,
  }
}

/** What a prompt that starts a turn does to the tier. */
export function promptRuling(before: RoutingState, event: PromptEvent, policy: Policy): Ruling {
  if (before.session.isManual) return { state: before, reason: 'manual' }
  if (event.isUntyped) {
    const task = { ...before.task, isIrreversible: event.isIrreversible || before.task.isIrreversible }

    return { state: { ...before, task, turn: turnFor(event) }, reason: 'not typed', latitude: { isUpward: true } }
  }
  const state = opened(before, event, policy)
  const { verdict, marker } = event
  const { hasSent, pick, launch, tier } = state.session
  if (marker) {
    const marked = changed(state, { turn: { marker: { tier: nearestOpen(marker, state, policy) } } })

    return { state: marked, reason: 'marker', latitude: { isAfresh: isFreeToLeaveModel(state, policy) } }
  }
  if (!hasSent && pick) return { state, reason: 'manual tier' }
  if (!hasSent && launch && tier) {
    return (typeof verdict !== 'string' && raising(state, tier, verdict, policy)) || { state, reason: 'launch floor' }
  }
  if (event.isCommand) return commandRuling(state, verdict, policy)

  return typeof verdict === 'string' ? unjudgedRuling(state, verdict, policy) : verdictRuling(state, verdict, policy)
}
