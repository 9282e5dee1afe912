import type { EngineInterface, On, TurnStepInput } from 'claude-code'
import { modelNamed, shortNameOf, traitsOf } from '../../src/core/models'
import { type Effort, parseEffort } from '../../src/core/tiers'
import { commandOutputIn, effortChosenIn } from '../../src/host/commands'
import { cappedEffort } from '../../src/host/limits'
import { isEffortUnexplained } from '../../src/host/settings'
import type { Plugin, Session } from '../session/state'
import { sentIn } from './send'

const PREFIX = 'effort:'

/** A store that cannot be written loses the choice for later, and nothing now. */
function rememberEffort($: EngineInterface, model: string, effort: Effort | 'auto'): Promise<void> {
  const writing = effort === 'auto' ? $.store.delete(PREFIX + model) : $.store.set(PREFIX + model, effort)

  return writing.catch(() => undefined)
}

async function wantedFor(
  $: EngineInterface,
  session: Session,
  e: TurnStepInput,
  given: Effort,
): Promise<Effort | undefined> {
  const { efforts } = session.plugin
  const { seen } = efforts
  const model = shortNameOf(e.model)
  if (seen?.model === model && seen.given === given) return seen.wanted
  efforts.untold = undefined
  // An editor's effort control raises no event.
  if (seen?.model === model) {
    void rememberEffort($, model, given)

    return given
  }
  if (!efforts.isPastLaunch && isEffortUnexplained(session.conversation.facts, sentIn(e))) return given
  efforts.untold = model

  return parseEffort(await $.store.get(PREFIX + model).catch(() => undefined))
}

/** A main-loop step at the effort that the user last set for its model. From here on, that is the session's own. */
export async function onUsersEffort($: EngineInterface, session: Session, e: TurnStepInput): Promise<TurnStepInput> {
  const given = parseEffort(e.effort)
  const { plugin, conversation, submission } = session
  const { efforts } = plugin
  const { hasEffort, hasModel } = submission?.skill ?? {}
  const isNamed = hasEffort || hasModel || submission?.prompt.isUltrathink || plugin.isEffortInEnvironment
  if (plugin.options.effortPerModel !== true || !conversation.mayAct || !given || isNamed) return e
  const wanted = await wantedFor($, session, e, given)
  efforts.seen = { model: shortNameOf(e.model), given, wanted }
  efforts.isPastLaunch = true
  const effort =
    wanted && cappedEffort(conversation.facts.limits, modelNamed(e.model), traitsOf(e.model).efforts, wanted)
  if (effort && effort !== given) return { ...e, effort }
  efforts.untold = undefined

  return e
}

/** For a request whose effort tiergear did not choose. Tells of a restored effort the first time it is sent. */
export function tellOfEffort($: EngineInterface, { efforts }: Plugin, effort: Effort | undefined): void {
  if (efforts.untold && effort) $.ui.toast(`Effort ${effort} restored for ${efforts.untold}`)
  efforts.untold = undefined
}

/** Only the output says what the picker chose. It counts after one of the two commands, since any command can print. */
export function watchEffortChoices(on: On, plugin: Plugin): void {
  const { options, efforts } = plugin
  if (options.effortPerModel !== true) return
  on('command.run', { command: ['effort', 'model'] }, (_$, e, next) => {
    efforts.isChoosing = true

    return next(e)
  })

  on('session.append', { door: 'command' }, async ($, e, next) => {
    const output = commandOutputIn(e.message.content[0]?.text)
    const effort = efforts.isChoosing && output ? effortChosenIn(output) : undefined
    if (output) efforts.isChoosing = false
    if (effort) {
      await rememberEffort($, shortNameOf(plugin.standIn?.ownModel ?? (await $.session.model())), effort)
      Object.assign(efforts, { seen: undefined, isPastLaunch: true })
    }

    return next(e)
  })
}
