import type { EngineInterface, Timer } from 'claude-code'
import { shortNameOf } from '../src/core/models'
import { lineOf } from '../src/display/line'
import { fileNameOf, latestStatusFile, logFile, statusFile } from '../src/records/paths'
import type { SessionRecord } from '../src/records/session-record'
import type { Status } from '../src/records/status'
import { replaceFile } from './files'
import { keepInTranscript } from './resume'
import { routeNow, type Session, sayOnce } from './session'
import { pruneRecords, writeRecord } from './store'
import { reportDecisions } from './telemetry'

/** All that a reload would otherwise lose. */
const KEPT = [
  'routing',
  'memory',
  'health',
  'failures',
  'shown',
  'savings',
  'facts',
  'restoredModel',
  'lastModel',
] as const

export type Kept = Pick<Session, (typeof KEPT)[number]> & { notices: string[] }

type Written = {
  queue: Promise<void>
  logged: number
  status?: string
  timer?: Timer
  isPruned?: boolean
  ownModel?: string
}

// The store is one file for all sessions and costs the most to write, so a burst of changes shares one write.
const RECORD_DELAY_MS = 500
const REDRAW_DELAY_MS = 100

const written = new WeakMap<Session, Written>()

function writtenOf(session: Session): Written {
  const known = written.get(session) ?? { queue: Promise.resolve(), logged: 0 }
  written.set(session, known)

  return known
}

function statusOf(session: Session): Omit<Status, 'updatedAt'> {
  const { model, effort } = (session.isOn && !session.isShadow && session.shown.running) || {}

  return {
    session: session.id,
    state: session.routing.isManual || !session.isOn ? 'manual' : 'auto',
    tier: (session.isOn && routeNow(session).tier) || null,
    model: model ? shortNameOf(model) : null,
    modelId: model ?? null,
    effort: effort ?? null,
    line: session.isOn ? lineOf(session.shown, session) : 'tiergear · off',
  }
}

async function writeFiles($: EngineInterface, session: Session, home: string): Promise<void> {
  const done = writtenOf(session)
  const { id, logged } = session
  const status = statusOf(session)
  const stamp = `${logged} ${JSON.stringify(status)}`
  const statusText = `${JSON.stringify({ ...status, updatedAt: Date.now() })}\n`
  const files: [path: string, text: string][] = []
  if (stamp !== done.status) files.push([statusFile(home, id), statusText], [latestStatusFile(home), statusText])
  if (logged !== done.logged) files.push([logFile(home, id), `${session.log.join('\n')}\n`])
  await Promise.all(files.map(([path, text]) => replaceFile($, path, text, fileNameOf(id))))
  Object.assign(done, { logged, status: stamp })
}

async function storeRecord($: EngineInterface, session: Session): Promise<void> {
  const { routing, facts, memory, lastModel } = session
  const firstPrompt = routing.isManual ? undefined : memory.firstPrompt
  const record: SessionRecord = {
    format: 1,
    savedAt: Date.now(),
    routing,
    ownModel: facts.ownModel,
    lastModel,
    firstPrompt,
  }
  const done = writtenOf(session)
  try {
    await writeRecord($, session.id, record)
  } finally {
    // Also when the write failed, since a full store is one reason why it does.
    if (!done.isPruned) await pruneRecords($)
    done.isPruned = true
  }
}

/** One write at a time, in order. A failure is said once and never reaches the turn. */
function enqueue($: EngineInterface, session: Session, write: () => Promise<unknown>): Promise<void> {
  const done = writtenOf(session)
  const complain = (): void =>
    sayOnce(
      $,
      session,
      'Its records cannot be written, so this session is routed but not logged. Try /tiergear doctor.',
    )
  done.queue = done.queue
    .then(write)
    .then(() => undefined, complain)
    .catch(() => undefined)

  return done.queue
}

/** Redraws once a request has left, without waiting for its answer. */
export function redrawSoon($: EngineInterface): void {
  $.clock.after(REDRAW_DELAY_MS, () => $.ui.invalidate('ui.render'))
}

/** Redraws, and copies the session to the host's state and to disk. Never await it on a request's path. */
export function save($: EngineInterface, session: Session): Promise<void> {
  const done = writtenOf(session)
  $.ui.invalidate('ui.render')
  done.timer ??= $.clock.after(RECORD_DELAY_MS, () => finishSaving($, session))

  return enqueue($, session, () => {
    reportDecisions($, session)
    const { routing, facts, home } = session
    const kept = { ...Object.fromEntries(KEPT.map(name => [name, session[name]])), notices: [...session.notices] }
    const isOwnModelNews = routing.hasSent && done.ownModel !== facts.ownModel
    if (isOwnModelNews) done.ownModel = facts.ownModel

    return Promise.all([
      $.state.set({ plugin: 'tiergear', key: 'kept' }, { sessionId: session.id, json: JSON.stringify(kept) }),
      isOwnModelNews && keepInTranscript($, session),
      home && writeFiles($, session, home),
    ])
  })
}

/** Resolves once everything that `save` was asked for is on disk. */
export function finishSaving($: EngineInterface, session: Session): Promise<void> {
  const done = writtenOf(session)
  if (!done.timer) return done.queue
  done.timer.cancel()
  done.timer = undefined

  return enqueue($, session, () => storeRecord($, session))
}
