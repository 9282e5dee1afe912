import { basename, dirname } from 'node:path'
import type { Tier } from '../../src/core/tiers'
import { ReplayedSession, type ReplaySetup, type TurnLine } from '../../src/replay/session'
import { ReplaySums } from '../../src/replay/sums'
import type { LoggedTurn } from '../../src/replay/transcript'
import { countIn } from '../../src/text/counts'
import { codeOf } from '../files'
import { linesOf } from '../lines'
import { warn } from '../output'
import { isBulk } from './bulk'
import { parseRow, type ResponseRow } from './rows'
import { isSummary, type Transcript } from './transcripts'
import { type History, newHistory, TurnReader } from './turn-reader'

export type ReplayJob = ReplaySetup & {
  /** Nothing before this time counts. */
  since: number
  onLine?: (line: TurnLine) => void
  onProgress?: (bytes: number) => void
}

export type Replayed = {
  sums: ReplaySums
  /** The project of each session that has a prompt which counts. */
  projects: Map<string, string>
  tiers: Map<Tier | null, number>
  /** Prompts that the judge failed on, by cause. */
  failures: Map<string, number>
  /** Lines that could not be read, by file. */
  damaged: Map<string, number>
}

async function replayFile({ path }: Transcript, job: ReplayJob, history: History, outcome: Replayed): Promise<void> {
  const reader = new TurnReader(history)
  const session = new ReplayedSession(job, outcome.sums)
  let rows = 0
  let isLastDamaged = false

  const play = async (turn: LoggedTurn): Promise<void> => {
    const { line, answer } = (await session.play(turn)) ?? {}
    if (!line) return
    if (!outcome.projects.has(line.session))
      outcome.projects.set(line.session, turn.prompt?.folder ?? basename(dirname(path)))
    countIn(outcome.tiers, line.tier)
    if (answer?.kind === 'failed') countIn(outcome.failures, answer.reason)
    job.onLine?.(line)
  }

  try {
    for (const line of linesOf(path, { onRead: job.onProgress, isSkipped: isBulk })) {
      const row = parseRow(line)
      // A damaged line is counted only once another follows: a session that is being written ends in half a line.
      if (isLastDamaged) countIn(outcome.damaged, path)
      isLastDamaged = row === 'damaged'
      if (!row || row === 'damaged') continue
      rows += 1
      const turn = reader.push(row)
      if (turn) await play(turn)
    }
  } finally {
    await play(reader.end())
    session.close()
  }
  if (isLastDamaged && rows === 0) countIn(outcome.damaged, path)
}

/** A summary that has a file of its own is counted there, so its conversation has to know of it beforehand. */
function noteSummary({ path }: Transcript, { summaries }: History): void {
  const rows = Array.from(linesOf(path, { isSkipped: isBulk }), parseRow)
  const last = rows.findLast((row): row is ResponseRow => typeof row === 'object' && row.type === 'assistant')
  if (last?.sessionId) summaries.set(last.sessionId, [...(summaries.get(last.sessionId) ?? []), last.timestamp])
}

/** Holds one turn at a time, and the id of every prompt and response. */
export async function replayAll(transcripts: readonly Transcript[], job: ReplayJob): Promise<Replayed> {
  const history = newHistory(job.since)
  const outcome: Replayed = {
    sums: new ReplaySums(),
    projects: new Map(),
    tiers: new Map(),
    failures: new Map(),
    damaged: new Map(),
  }
  const reading = async (transcript: Transcript, read: () => unknown): Promise<void> => {
    try {
      await read()
    } catch (error) {
      warn(`${transcript.path} cannot be read to its end (${codeOf(error)}), so the rest of it is not counted`)
    }
  }
  for (const each of transcripts.filter(isSummary)) await reading(each, () => noteSummary(each, history))
  for (const each of transcripts) await reading(each, () => replayFile(each, job, history, outcome))

  return outcome
}
