import type { EngineInterface, TurnStepInput } from 'claude-code'
import { filled } from '../../src/core/json'
import { isSameFamily, type ModelName, modelNamed, shortNameOf } from '../../src/core/models'
import type { SessionRecord } from '../../src/records/session-record'
import { type Configuration, readConfiguration } from './facts'
import type { Plugin, Session } from './state'

/** What is left of a conversation's earlier processes. */
export type Past = { record?: SessionRecord; ownModel?: ModelName }

/**
 * Claude Code resumes a conversation on whichever model answered last, which after routing is not the user's own, and
 * then compacts with it, names it to the model and hands it to subagents. Choosing the model that the user's settings
 * already name undoes that, and leaves their file as it is. Returns the model that the host is on afterwards.
 */
async function backToSettings($: EngineInterface, plugin: Plugin): Promise<ModelName> {
  const value = filled((await $.settings.read({ source: 'user' })).model) ?? 'default'
  plugin.isOwnSwitchDue = true
  const result = await $.config.set({ key: 'model', value }).catch(() => undefined)
  if (!result || result.deny !== undefined) plugin.isOwnSwitchDue = false

  return modelNamed(await $.session.model())
}

/** No event tells of it at a terminal's start, or when the model is the same. There the sign is a full id. */
function isRestored(
  { plugin, conversation }: Session,
  { facts: { ownModel }, isNamedById }: Configuration,
  past: Past,
): boolean {
  if (plugin.restoredTo === ownModel || plugin.standIn?.model === ownModel) return true
  const entries = past.record?.twin.real.entries ?? {}
  const hasRunOn = Object.keys(entries).length === 0 || shortNameOf(ownModel) in entries
  const isOwn = isSameFamily(ownModel, past.ownModel ?? ownModel)

  return isNamedById && (isOwn || (conversation.facts.maySpeak === true && hasRunOn))
}

/** Puts a resumed conversation on its own model. False when the host's model is one that the user named for it. */
export async function reclaimOwnModel(
  $: EngineInterface,
  session: Session,
  configuration: Configuration,
  past: Past,
): Promise<boolean> {
  const { plugin, conversation } = session
  if (!isRestored(session, configuration, past)) return !configuration.isModelNamed
  const restored = configuration.facts.ownModel
  const ownModel = past.ownModel ?? (plugin.standIn?.model === restored ? plugin.standIn.ownModel : restored)
  const model = isSameFamily(restored, ownModel) ? restored : await backToSettings($, plugin)
  const { facts } = await readConfiguration($)
  plugin.standIn = { model, ownModel: isSameFamily(model, ownModel) ? model : ownModel }
  Object.assign(conversation.facts, facts, { ownModel: plugin.standIn.ownModel })

  return true
}

/** A step as the host would have raised it, had it been possible to give it back the conversation's own model. */
export function onOwnModel({ standIn }: Plugin, e: TurnStepInput): TurnStepInput {
  return e.model === standIn?.model ? { ...e, model: standIn.ownModel } : e
}

/** In the transcript, the own model outlasts the record and follows a fork. By the id, a fork finds its parent's record. */
export function keepInTranscript($: EngineInterface, { id, conversation }: Session): Promise<unknown> {
  return Promise.all([
    $.state.set({ plugin: 'tiergear', key: 'ownModel' }, conversation.facts.ownModel, { lasts: 'transcript' }),
    $.state.set({ plugin: 'tiergear', key: 'sessionId' }, id, { lasts: 'transcript' }),
  ])
}
