import type { EngineInterface, On, PluginOptions, TurnStepInput } from 'claude-code'
import { valueAt } from '../src/core/json'
import { shortNameOf, traitsOf } from '../src/core/models'
import { type Effort, effortRank, parseEffort } from '../src/core/tiers'
import { commandOutputIn, effortChosenIn } from '../src/host/commands'
import { openSession } from './open-session'
import type { Session } from './session'

/** The last step: its model, the effort that the host gave it, and the one that the user last set for that model. */
type Seen = { model: string; given: Effort; wanted?: Effort }

const PREFIX = 'effort:'

// The host's effort belongs to the process, so these outlast a `/clear`.
let seen: Seen | undefined
let isLaunch = true
let isChoosing = false
let untold: string | undefined

/** A store that cannot be written loses the choice for later, and nothing now. */
function remember($: EngineInterface, model: string, effort: Effort | 'auto'): Promise<void> {
  const writing = effort === 'auto' ? $.store.delete(PREFIX + model) : $.store.set(PREFIX + model, effort)

  return writing.catch(() => undefined)
}

/** The only trace of `--effort` is a first effort that the settings do not explain. */
async function isFromFlag($: EngineInterface, { model, effort }: TurnStepInput): Promise<boolean> {
  const settings = await $.settings.read()

  return effort !== (valueAt(settings, 'modelSettings', model, 'effortLevel') ?? settings.effortLevel ?? 'medium')
}

async function wantedFor($: EngineInterface, e: TurnStepInput, given: Effort): Promise<Effort | undefined> {
  const model = shortNameOf(e.model)
  if (seen?.model === model && seen.given === given) return seen.wanted
  untold = undefined
  // An editor's effort control raises no event.
  if (seen?.model === model) {
    void remember($, model, given)

    return given
  }
  if (isLaunch && (await isFromFlag($, e))) return given
  untold = model

  return parseEffort(await $.store.get(PREFIX + model).catch(() => undefined))
}

/** A main-loop step at the effort that the user last set for its model. From here on, that is the session's own. */
export async function onUsersEffort($: EngineInterface, session: Session, e: TurnStepInput): Promise<TurnStepInput> {
  const given = parseEffort(e.effort)
  const { hasEffort, hasModel } = session.turn?.skill ?? {}
  if (session.options.effortPerModel !== true || session.isShadow || !given || hasEffort || hasModel) return e
  const wanted = await wantedFor($, e, given)
  seen = { model: shortNameOf(e.model), given, wanted }
  isLaunch = false
  const most = Math.min(effortRank(wanted ?? given), effortRank(session.facts.maxEffort ?? 'max'))
  const effort = wanted && traitsOf(e.model).efforts.findLast(level => effortRank(level) <= most)
  if (effort && effort !== given) return { ...e, effort }
  untold = undefined

  return e
}

/** For a request whose effort tiergear did not choose. Tells of a restored effort the first time it is sent. */
export function tellOfEffort($: EngineInterface, effort: Effort | undefined): void {
  if (untold && effort) $.ui.toast(`Effort ${effort} restored for ${untold}`)
  untold = undefined
}

/** Only the output says what the picker chose. It counts after one of the two commands, since any command can print. */
export function watchEffortChoices(on: On, options: PluginOptions): void {
  if (options.effortPerModel !== true) return
  on('command.run', { command: ['effort', 'model'] }, (_$, e, next) => {
    isChoosing = true

    return next(e)
  })

  on('session.append', { door: 'command' }, async ($, e, next) => {
    const output = commandOutputIn(e.message.content[0]?.text)
    const effort = isChoosing && output ? effortChosenIn(output) : undefined
    if (output) isChoosing = false
    if (effort) {
      const [model, session] = [await $.session.model(), openSession()]
      await remember($, shortNameOf(model === session?.restoredModel ? session.facts.ownModel : model), effort)
      ;[seen, isLaunch] = [undefined, false]
    }

    return next(e)
  })
}
