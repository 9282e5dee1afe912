import type { EngineInterface } from 'claude-code'
import type { ConversationState } from '../../src/conversation/conversation'
import { objectIn } from '../../src/core/json'
import { statusOf } from '../../src/display/shown'
import type { JudgeHealth } from '../../src/judges/health'
import { latestStatusFile, logFile, statusFile } from '../../src/records/paths'
import { telemetryOf } from '../../src/records/telemetry'
import { replaceFile, writeLog } from './files'
import { writeLessons } from './learn'
import { keepInTranscript } from './own-model'
import { type Plugin, type Session, sayOnce, showNotices } from './state'
import { pruneRecords, writeRecord } from './store'

/** All that a reload would otherwise lose. A reload can also be an update, so another format is not read. */
type Kept = { format: typeof KEPT_FORMAT; conversation: ConversationState; health: JudgeHealth } & Pick<
  Plugin,
  'standIn'
>

const KEPT_FORMAT = 2
// The store is one file for all sessions and costs the most to write, so a burst of changes shares one write.
const RECORD_DELAY_MS = 500
const REDRAW_DELAY_MS = 100

export async function readKept($: EngineInterface, id: string): Promise<Kept | undefined> {
  const { value } = await $.state.get({ plugin: 'tiergear', key: 'kept' })
  const kept = value?.sessionId === id ? objectIn(value.json) : undefined

  return kept?.format === KEPT_FORMAT ? (kept as Kept) : undefined
}

/** Fails only once every write has ended, or the process could exit with the others half done. */
async function allFinished(writes: readonly unknown[]): Promise<void> {
  await Promise.allSettled(writes)
  await Promise.all(writes)
}

async function writeStatus(
  $: EngineInterface,
  { id, conversation, log, written }: Session,
  home: string,
): Promise<void> {
  const status = { session: id, ...statusOf(conversation) }
  const stamp = `${log.added} ${JSON.stringify(status)}`
  if (stamp === written.status) return
  const text = `${JSON.stringify({ ...status, updatedAt: Date.now() })}\n`
  // These take no lock, and two processes can share a session's id.
  const writer = crypto.randomUUID()
  await allFinished([statusFile(home, id), latestStatusFile(home)].map(path => replaceFile($, path, text, writer)))
  written.status = stamp
}

/** Hands the decisions logged since the last call to Claude Code, which drops them unless a collector is set up. */
function reportDecisions($: EngineInterface, { log, written }: Session): void {
  for (const line of log.since(written.reported)) {
    const record = telemetryOf(line)
    if (record) $.telemetry.log({ to: 'collector', ...record }).catch(() => undefined)
  }
  written.reported = log.added
}

/** One write at a time, in order. A failure is said once and never reaches the turn. */
export function enqueue($: EngineInterface, session: Session, write: () => Promise<unknown>): Promise<void> {
  const { written } = session
  const complain = (): void =>
    sayOnce(
      $,
      session,
      'Its records cannot be written, so this session is routed but not logged. Try /tiergear doctor.',
    )
  written.queue = written.queue
    .then(write)
    .then(() => undefined, complain)
    .catch(() => undefined)

  return written.queue
}

/** Redraws once a request has left, without waiting for its answer. */
export function redrawSoon($: EngineInterface): void {
  $.clock.after(REDRAW_DELAY_MS, () => $.ui.invalidate('ui.render'))
}

/** Await this before a routed answer reaches the transcript, after which only these copies know the own model. */
export async function keepOwnModel($: EngineInterface, session: Session): Promise<void> {
  const { id, conversation, written } = session
  if (written.ownModel === conversation.facts.ownModel) return
  written.ownModel = conversation.facts.ownModel
  await Promise.allSettled([writeRecord($, id, conversation.record), keepInTranscript($, session)])
}

/** Redraws, and copies the session to the host's state and to disk. Never await it on a request's path. */
export function save($: EngineInterface, session: Session): Promise<void> {
  showNotices($, session)
  reportDecisions($, session)
  $.ui.invalidate('ui.render')
  session.written.recordTimer ??= $.clock.after(RECORD_DELAY_MS, () => finishSaving($, session))

  return enqueue($, session, () => {
    const { id, conversation, health, home } = session
    const kept: Kept = {
      format: KEPT_FORMAT,
      conversation: conversation.state,
      health,
      standIn: session.plugin.standIn,
    }

    return allFinished([
      $.state.set({ plugin: 'tiergear', key: 'kept' }, { sessionId: id, json: JSON.stringify(kept) }),
      home && writeStatus($, session, home),
      home && writeLog($, session.log, logFile(home, id), id),
      home && writeLessons($, session, home),
    ])
  })
}

/** Resolves once everything that `save` was asked for is on disk. */
export function finishSaving($: EngineInterface, session: Session): Promise<void> {
  const { id, conversation, written } = session
  if (!written.recordTimer) return written.queue
  written.recordTimer.cancel()
  written.recordTimer = undefined

  return enqueue($, session, async () => {
    try {
      await writeRecord($, id, conversation.record)
    } finally {
      // Also when the write failed, since a full store is one reason why it does.
      if (!written.isPruned) await pruneRecords($)
      written.isPruned = true
    }
  })
}
