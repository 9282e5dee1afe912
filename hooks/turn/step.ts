import type { EngineInterface, TurnStepInput } from 'claude-code'
import { ownValuesChosen } from '../../src/conversation/by-hand'
import { Turn } from '../../src/conversation/turn'
import { modelNamed } from '../../src/core/models'
import { pairOf } from '../../src/core/routes'
import { parseEffort } from '../../src/core/tiers'
import { isEffortUnexplained } from '../../src/host/settings'
import { bridgeTo } from '../cache/bridge'
import { noteToolUses } from '../session/project'
import { keepOwnModel, redrawSoon, save } from '../session/save'
import type { Session } from '../session/state'
import { onUsersEffort, tellOfEffort } from './effort-per-model'
import { judgePrompt } from './prompt'
import { type NextStep, type StepStream, send, sentIn } from './send'

const withoutWindow = (model: string): string => model.replace(/\[1m]$/i, '')

/** Notes the session's own model. False when the step's is a skill's or the host's fallback. */
async function isOnOwnModel(
  $: EngineInterface,
  { conversation: { facts }, submission }: Session,
  e: TurnStepInput,
): Promise<boolean> {
  if (withoutWindow(e.model) !== withoutWindow(facts.ownModel)) {
    const ownModel = facts.isModelFixed ? e.model : await $.session.model()
    if (withoutWindow(ownModel) !== withoutWindow(e.model)) return false
    facts.ownModel = modelNamed(ownModel)
    facts.ownEffort = undefined
  }

  return !submission?.skill.hasModel
}

/** Notes the session's own effort. `--effort` and an editor's control raise no event, and show only here. */
function noteOwnEffort(
  { conversation, submission, plugin }: Session,
  turn: Turn,
  asked: TurnStepInput,
  e: TurnStepInput,
): void {
  const { facts } = conversation
  facts.isEffortFixed = plugin.isEffortInEnvironment || submission?.skill.hasEffort
  if (submission?.skill.hasEffort || turn.prompt.isUltrathink) return
  const effort = parseEffort(e.effort)
  const isChosen = facts.ownEffort ? effort !== facts.ownEffort : isEffortUnexplained(facts, sentIn(asked))
  if (isChosen && !facts.isEffortFixed && !conversation.routing.task.choice) ownValuesChosen(conversation, turn)
  facts.ownEffort = effort
}

/** One request of the main loop. */
export async function* mainStep(
  $: EngineInterface,
  session: Session,
  asked: TurnStepInput,
  next: NextStep,
): StepStream {
  const { conversation, log } = session
  const e = await onUsersEffort($, session, asked)
  const [logged, before] = [log.added, pairOf(conversation.state.lastSent ?? {})]
  const isFirst = !session.turn
  session.submission ??= { prompt: { text: '', isTyped: false }, requirement: Promise.resolve(undefined), skill: {} }
  session.turn ??= new Turn(conversation, session.submission.prompt)
  const { turn } = session
  turn.isForeignStep = !(await isOnOwnModel($, session, e))
  if (!turn.isForeignStep) noteOwnEffort(session, turn, asked, e)
  if (isFirst) await judgePrompt($, session, turn, next.signal)
  if (next.signal.aborted) return yield* next(e)

  const plan = turn.plan(sentIn(e))
  if (!plan.pause) await bridgeTo($, session, plan.sent, next.signal)
  if (plan.sent.effort === plan.own.effort) tellOfEffort($, session.plugin, plan.sent.effort)
  const isNews = log.added !== logged || pairOf(plan.sent) !== before
  if (isNews) redrawSoon($)
  const onFirstContent = (): Promise<void> => keepOwnModel($, session).then(() => void save($, session))
  const result = yield* send(
    $,
    session,
    { loop: turn, plan, e, onFirstContent: isNews ? onFirstContent : undefined },
    next,
  )
  await noteToolUses($, session, result.toolUses)

  return result
}
