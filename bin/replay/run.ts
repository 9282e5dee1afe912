import type { Tier } from '../../src/core/tiers'
import type { Judge } from '../../src/judges/judge'
import { Bill, newSums, type ReplaySums } from '../../src/replay/bill'
import { ReplayedSession, type TurnLine } from '../../src/replay/session'
import type { LoggedTurn } from '../../src/replay/transcript'
import type { Rules } from '../../src/routing/policy'
import { countIn } from '../../src/text/counts'
import { linesOf } from '../lines'
import { isBulk } from './bulk'
import { parseRow } from './rows'
import type { Transcript } from './transcripts'
import { type History, TurnReader } from './turn-reader'

export type ReplayJob = {
  rules: Rules
  judge: Judge
  /** Nothing before this time counts. */
  since: number
  onLine?: (line: TurnLine) => void
  onProgress?: (bytes: number) => void
}

export type Replayed = {
  sums: ReplaySums
  sessions: number
  tiers: Map<Tier | null, number>
  /** Prompts that the judge failed on, by cause. */
  failures: Map<string, number>
  /** Lines that could not be read, by file. */
  damaged: Map<string, number>
}

async function replayFile({ path }: Transcript, job: ReplayJob, history: History, outcome: Replayed): Promise<void> {
  const reader = new TurnReader(history)
  const bill = new Bill(outcome.sums)
  const session = new ReplayedSession(job.rules, job.judge, bill)
  let [prompts, rows] = [0, 0]
  let isLastDamaged = false

  const play = async (turn: LoggedTurn): Promise<void> => {
    const { line, answer } = (await session.play(turn)) ?? {}
    if (!line) return
    prompts += 1
    countIn(outcome.tiers, line.tier)
    if (answer?.kind === 'failed') countIn(outcome.failures, answer.reason)
    job.onLine?.(line)
  }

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
  await play(reader.end())
  bill.close()
  if (isLastDamaged && rows === 0) countIn(outcome.damaged, path)
  if (prompts > 0) outcome.sessions += 1
}

/** Holds one turn at a time, and the id of every prompt and response. */
export async function replayAll(transcripts: readonly Transcript[], job: ReplayJob): Promise<Replayed> {
  const history: History = { since: job.since, seen: new Map(), readers: 0 }
  const outcome: Replayed = { sums: newSums(), sessions: 0, tiers: new Map(), failures: new Map(), damaged: new Map() }
  for (const transcript of transcripts) await replayFile(transcript, job, history, outcome)

  return outcome
}
