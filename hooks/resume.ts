import type { EngineInterface } from 'claude-code'
import { shortNameOf } from '../src/core/models'
import { NO_MEMORY, withPick } from '../src/judges/conversation'
import { resumedWithoutRecord, type SessionRecord } from '../src/records/session-record'
import { isPlainModelId } from '../src/records/tables-file'
import type { Configuration } from './host-facts'
import { recall } from './recall'
import { advance, routeNow, type Session } from './session'
import { readRecord } from './store'

/**
 * The model that the host restored for the process's last conversation, and the own model that it stood for. It outlasts
 * `/clear` and another `/resume`, where it would pass for one that the user named.
 */
export type Restored = { model: string; ownModel: string }

/**
 * The host resumes a conversation on whichever model answered last, which after routing is not the user's own. So the
 * own model is also kept in the transcript, where it outlasts the record and follows a fork. So is the session's id,
 * by which a fork finds the record.
 */
export function keepInTranscript($: EngineInterface, { id, facts }: Session): Promise<unknown> {
  return Promise.all([
    $.state.set({ plugin: 'tiergear', key: 'ownModel' }, facts.ownModel, { lasts: 'transcript' }),
    $.state.set({ plugin: 'tiergear', key: 'sessionId' }, id, { lasts: 'transcript' }),
  ])
}

async function parentRecord($: EngineInterface): Promise<SessionRecord | undefined> {
  const { value } = await $.state.get({ plugin: 'tiergear', key: 'sessionId' })

  return value ? readRecord($, value) : undefined
}

export async function resume(
  $: EngineInterface,
  session: Session,
  configuration: Configuration,
  earlier?: Restored,
): Promise<void> {
  const [record, kept] = await Promise.all([
    readRecord($, session.id),
    $.state.get({ plugin: 'tiergear', key: 'ownModel' }),
  ])
  const hostModel = configuration.ownModel
  const isLeftOver = earlier?.model === hostModel
  const ownModel = [record?.ownModel, kept.value, isLeftOver && earlier.ownModel].find(isPlainModelId) ?? hostModel
  const isOther = shortNameOf(ownModel) !== shortNameOf(hostModel)
  // The host names a restored model by its full id, and one from `--model` as it was typed.
  const isRestored = configuration.modelRow === hostModel.toLowerCase() && hostModel !== configuration.standingModel
  const wasRouted = isOther && isRestored && (isLeftOver || !record || record.lastModel === shortNameOf(hostModel))

  const { routing, firstPrompt } = record ?? (await parentRecord($)) ?? {}
  session.routing = routing?.hasSent ? routing : resumedWithoutRecord(shortNameOf(hostModel), Date.now())
  // Manual drops the task, and the first prompt after it is the next one. The transcript would bring the old one back.
  const isTaskDropped = firstPrompt === undefined && (session.routing.isManual || session.routing.pick)
  session.memory = isTaskDropped ? NO_MEMORY : await recall($, firstPrompt)
  if (session.routing.pick && session.routing.tier) session.memory = withPick(session.memory, session.routing.tier)
  session.lastModel = record?.lastModel
  if (wasRouted) Object.assign(session, { restoredModel: hostModel, facts: { ...session.facts, ownModel } })
  else if (isRestored && !isOther) session.restoredModel = hostModel
  else if (isRestored || configuration.isModelNamed) advance(session, { kind: 'manualChange' })
  // The host's header now names the restored model, so the band has to say what will really be sent.
  if (session.routing.tier && !session.shown.decision) {
    const route = routeNow(session)
    const model = route.model ?? session.facts.ownModel
    const running = route.effort && { model, effort: route.effort }
    const reason = session.routing.isManual ? 'manual' : 'resumed'
    session.shown = {
      decision: { ...route, tier: route.tier ?? session.routing.tier, change: 'hold', reason },
      running,
    }
  }
}
