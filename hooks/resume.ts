import type { EngineInterface } from 'claude-code'
import { shortNameOf } from '../src/costs/models'
import { withPick } from '../src/judges/conversation'
import { resumedWithoutRecord } from '../src/records/session-record'
import { isPlainModelId } from '../src/records/tables-file'
import type { Configuration } from './host-facts'
import { recall } from './recall'
import { advance, type Session } from './session'
import { readRecord } from './store'

/**
 * The host resumes a conversation on whichever model answered last, which after routing is not the user's own. So the
 * own model is also kept in the transcript, where it outlasts the record and follows a fork.
 */
export function keepOwnModel($: EngineInterface, ownModel: string): Promise<unknown> {
  return $.state.set({ plugin: 'tiergear', key: 'ownModel' }, ownModel, { lasts: 'transcript' })
}

export async function resume($: EngineInterface, session: Session, configuration: Configuration): Promise<void> {
  const [record, kept] = await Promise.all([
    readRecord($, session.id),
    $.state.get({ plugin: 'tiergear', key: 'ownModel' }),
  ])
  const hostModel = configuration.ownModel
  const ownModel = [record?.ownModel, kept.value].find(isPlainModelId) ?? hostModel
  const isOther = shortNameOf(ownModel) !== shortNameOf(hostModel)
  // The host names a restored model by its full id, and one from `--model` as it was typed.
  const isRestored = configuration.modelRow === hostModel.toLowerCase() && hostModel !== configuration.standingModel
  const wasRouted = isOther && isRestored && (!record || record.lastModel === shortNameOf(hostModel))

  session.routing = record?.routing.hasSent ? record.routing : resumedWithoutRecord(shortNameOf(hostModel), Date.now())
  session.memory = await recall($, record?.firstPrompt)
  if (session.routing.pick && session.routing.tier) session.memory = withPick(session.memory, session.routing.tier)
  session.lastModel = record?.lastModel
  if (wasRouted) Object.assign(session, { restoredModel: hostModel, facts: { ...session.facts, ownModel } })
  else if (isRestored ? isOther : configuration.isModelNamed) advance(session, { kind: 'manualChange' })
}
