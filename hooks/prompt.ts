import type { EngineInterface, PromptSubmitInput, PromptSubmitResult, Timer } from 'claude-code'
import { TIERS } from '../src/core/tiers'
import { isFollowUp, topTier } from '../src/core/verdict'
import { NO_FAILURES } from '../src/host/failures'
import { questionOf, verdictToRemember } from '../src/judges/conversation'
import { type DecisionLine, rounded } from '../src/records/log'
import type { PromptEvent } from '../src/routing/events'
import { splitMarker } from '../src/routing/marker'
import { isModelAtStake, judgeFor } from '../src/routing/prompt-rules'
import { refreshFacts } from './host-facts'
import { consult } from './judge'
import { promptRequirement } from './project'
import { bookJudges, reconcile } from './savings'
import { advance, lineFor, newTurn, policyOf, routeNow, type Session } from './session'

const TYPED_ORIGINS: readonly string[] = ['composer', 'bridge', 'sdk']

// A sign that came and went sooner than this would only flicker.
const JUDGING_SIGN_AFTER_MS = 150

type Judged = {
  verdict: PromptEvent['verdict']
  details: Pick<DecisionLine, 'judge' | 'judgedTier' | 'probabilities' | 'failure' | 'calls'>
}

function showJudging($: EngineInterface, session: Session, isJudging: boolean): void {
  if (session.isJudging === isJudging) return
  session.isJudging = isJudging
  $.ui.invalidate('ui.render')
}

async function judged(
  $: EngineInterface,
  session: Session,
  prompt: Pick<PromptEvent, 'isCommand' | 'marker'> & { text: string },
  signal: AbortSignal,
): Promise<Judged> {
  const policy = policyOf(session)
  const allowed = judgeFor(session.routing, policy, prompt)
  if (allowed === 'none') return { verdict: 'skipped', details: {} }
  let sign: Timer | undefined
  const { answer, calls, health, isSkipped } = await consult(
    $,
    allowed === 'embedded' ? { judge: 'embedded' } : session.options,
    {
      question: questionOf(prompt.text, session.memory, routeNow(session), session.failures.count),
      isFirstTurn: !session.routing.hasSent,
      isModelAtStake: isModelAtStake(session.routing, policy),
      mayCallModel: !session.facts.isNearLimit,
      health: session.health,
      now: policy.situation.now,
      signal,
      onWait: () => {
        sign ??= $.clock.after(JUDGING_SIGN_AFTER_MS, () => showJudging($, session, true))
      },
    },
  )
  sign?.cancel()
  showJudging($, session, false)
  session.health = health
  bookJudges(session, calls)
  if (isSkipped) return { verdict: 'failed', details: {} }
  const details = { judge: answer.judge, calls }
  if (answer.kind === 'failed') return { verdict: 'failed', details: { ...details, failure: answer.reason } }
  if (answer.kind === 'abstained') return { verdict: 'abstained', details }
  const { verdict } = answer
  const probabilities = { ...verdict.tiers }
  for (const tier of TIERS) probabilities[tier] = rounded(probabilities[tier])

  return { verdict, details: { ...details, judgedTier: topTier(verdict.tiers), probabilities } }
}

/** Judges a prompt that starts a turn, and returns it as Claude should see it: without a `[tier]` marker. */
async function takePrompt(
  $: EngineInterface,
  session: Session,
  e: PromptSubmitInput,
  signal: AbortSignal,
): Promise<PromptSubmitInput> {
  const isTyped = TYPED_ORIGINS.includes(e.origin.kind)
  const isCommand = e.command !== undefined
  const { marker, text } = isTyped && !isCommand && !session.routing.isManual ? splitMarker(e.text) : { text: e.text }
  const turn = newTurn(text, isTyped)
  session.turn = turn
  if (!isTyped) return e

  // Until a decision is made, so that a throw below leaves the turn alone instead of on the last prompt's route.
  turn.isUntouched = true
  const [requirement] = await Promise.all([
    promptRequirement($, session, text, e.command?.name),
    refreshFacts($, session, text.length).then(cost => reconcile(session, cost)),
  ])
  const { verdict, details } = await judged($, session, { text, marker, isCommand }, signal)
  if (signal.aborted) {
    session.turn = undefined

    return e
  }
  const decision = advance(session, { kind: 'prompt', verdict, isCommand, marker, requirement })
  turn.pendingLine = decision && { ...lineFor(session, decision, marker ? 'manual' : 'judge'), ...details }
  turn.verdict = verdictToRemember({ marker, verdict })
  turn.isUntouched = false
  if (!turn.verdict || !isFollowUp(turn.verdict)) session.failures = NO_FAILURES

  return marker && !session.isShadow ? { ...e, text } : e
}

/** A prompt that starts a turn. One that another hook turns away leaves the routing as it was. */
export async function submitPrompt(
  $: EngineInterface,
  session: Session,
  e: PromptSubmitInput,
  next: ((e: PromptSubmitInput) => Promise<PromptSubmitResult>) & { signal: AbortSignal },
): Promise<PromptSubmitResult> {
  const { routing, shown } = session
  const result = await next(await takePrompt($, session, e, next.signal))
  if (result.drop !== undefined) Object.assign(session, { routing, shown, turn: undefined })

  return result
}
