import type { EngineInterface, TurnStepInput, TurnStepResult } from 'claude-code'
import { FAMILIES, shortNameOf, traitsOf } from '../src/core/models'
import type { Route, Sent } from '../src/core/routes'
import { oneOf, parseEffort } from '../src/core/tiers'
import { promptSize, tokensOf } from '../src/costs/tokens'
import { ttlOf } from '../src/costs/twin'
import { pairOf } from '../src/display/line'
import { editedPath } from '../src/host/failures'
import { idOf } from '../src/routing/reach'
import { onUsersEffort, tellOfEffort } from './effort-per-model'
import { attempt, fallbackNotice, type NextStep, type Step } from './fallback'
import { pause } from './pause'
import { noteToolUses } from './project'
import { redrawSoon, save } from './save'
import { bookRequest } from './savings'
import { addToLog, advance, apply, newTurn, type Session, sayOnce, type Turn } from './session'
import { planStep, type StepPlan } from './step-plan'

/** The host ignores a model that it does not allow, and says nothing. */
export function wasIgnored(
  session: Session,
  { model }: Route,
  answeredBy: string,
  ownModel = session.facts.ownModel,
): boolean {
  const own = shortNameOf(ownModel)

  return model !== undefined && shortNameOf(answeredBy) === own && shortNameOf(idOf(model, session.facts)) !== own
}

function noteResponse($: EngineInterface, session: Session, turn: Turn, plan: StepPlan, result: TurnStepResult): void {
  const { usage, toolUses } = result
  turn.isAwaitingTools = toolUses.length > 0
  if (!usage) return
  turn.requests += 1
  session.lastModel = shortNameOf(usage.model)
  for (const { name, input } of toolUses) {
    turn.tools.add(name)
    const path = editedPath(name, input)
    if (path) turn.filesEdited.add(path)
  }
  const alias = oneOf(FAMILIES, plan.route.model)
  const isIgnored = !session.isShadow && wasIgnored(session, plan.route, usage.model)
  if (isIgnored) {
    apply(session, { kind: 'routeFailed', model: plan.route.model, isBusy: false }, 'rule')
    sayOnce($, session, `Claude Code did not allow ${plan.route.model}, so it is left alone for this session.`)
  } else if (alias && !session.isShadow) session.facts.aliases = { ...session.facts.aliases, [alias]: usage.model }

  const effort = traitsOf(usage.model).efforts.length > 0 ? plan.sent.effort : undefined
  // Shadow mode keeps the caches as if the route had been taken, so that its decisions are the ones that would be made.
  const sent = session.isShadow ? plan.sent : { model: usage.model, effort }
  const tokens = tokensOf(usage)
  const size = promptSize(tokens)
  const model = isIgnored ? usage.model : plan.sent.model
  advance(session, {
    kind: 'response',
    model,
    effort,
    tokens: size,
    readTokens: tokens.cacheRead,
    ttlMs: ttlOf(tokens),
  })
  const { ownModel, ownEffort } = session.facts
  const own = { model: plan.route.model && ownModel, effort: plan.route.effort && ownEffort }
  bookRequest(session, usage, { effort, own })
  session.facts.contextTokens = size + tokens.output
  // As sent, not as answered: a gateway that names a model with no effort must not bring a pause at every step.
  turn.sent = { model, effort: plan.sent.effort }
  session.shown = { ...session.shown, running: sent }
}

function noteSending(session: Session, turn: Turn, { route, sent }: StepPlan): void {
  turn.sent = sent
  turn.isChangedByHand = false
  session.shown = { ...session.shown, running: sent }
  if (turn.pendingLine) addToLog(session, { ...turn.pendingLine, model: route.model, effort: route.effort })
  turn.pendingLine = undefined
}

async function* fallBack(
  $: EngineInterface,
  session: Session,
  failed: { e: TurnStepInput; turn: Turn; plan: StepPlan; isBusy: boolean },
  next: NextStep,
): Step {
  const { e, turn, plan, isBusy } = failed
  const own: Sent = { model: e.model, effort: turn.isAwaitingTools ? plan.sent.effort : parseEffort(e.effort) }
  const ownPlan = { route: {}, sent: own, isPause: false }
  turn.isUntouched = true
  noteSending(session, turn, ownPlan)
  redrawSoon($)
  const result = yield* next(e)
  // When the session's own model fails too, the route was not at fault.
  if (result.stopReason !== null) {
    apply(session, { kind: 'routeFailed', ...plan.route, isBusy }, 'rule')
    sayOnce($, session, fallbackNotice(`${pairOf(plan.sent)} failed`, own, isBusy))
  }
  noteResponse($, session, turn, ownPlan, result)

  return result
}

/** A step as the host would have raised it had it not resumed on a routed model. */
export function onOwnModel(session: Session, e: TurnStepInput): TurnStepInput {
  return e.model === session.restoredModel ? { ...e, model: session.facts.ownModel } : e
}

/** One request of the main loop. */
export async function* mainStep($: EngineInterface, session: Session, asked: TurnStepInput, next: NextStep): Step {
  const e = await onUsersEffort($, session, onOwnModel(session, asked))
  session.turn ??= newTurn('', false)
  const { turn } = session
  const [logged, before] = [session.logged, pairOf(session.shown.running ?? {})]
  const plan = await planStep($, session, turn, e)
  if (plan.isPause) {
    turn.isAwaitingTools = false

    return yield* pause(e, plan.sent)
  }
  noteSending(session, turn, plan)
  if (!plan.route.effort) tellOfEffort($, plan.sent.effort)
  const isNews = session.logged !== logged || pairOf(plan.sent) !== before
  if (isNews) redrawSoon($)
  const routed = { ...e, model: plan.route.model ?? e.model, effort: plan.route.effort ?? e.effort }
  const isRouted = !session.isShadow && (routed.model !== e.model || routed.effort !== e.effort)
  const outcome = yield* attempt(isRouted ? routed : e, next, {
    isRouted,
    onFirstContent: isNews ? () => save($, session) : undefined,
  })
  if (!outcome.result) return yield* fallBack($, session, { e, turn, plan, isBusy: outcome.isBusy }, next)
  noteResponse($, session, turn, plan, outcome.result)
  await noteToolUses($, session, outcome.result.toolUses)

  return outcome.result
}
