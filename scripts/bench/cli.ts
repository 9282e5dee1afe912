import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type DecisionLine, MAX_LOG_LINES } from '../../src/records/log'
import { latestStatusFile, logFile, pathsIn, statusFile } from '../../src/records/paths'
import type { Status } from '../../src/records/status'
import { buildCli } from '../../test/rig/build-cli'
import { transcriptOf } from '../../test/rig/transcript'
import { median } from './median'

type Case = { name: string; args: string[]; stdin?: string; prints: string; limit?: number }

const STATUS_FILES = 10_000
const LOGS = 1000
const BRIEF = 'the export button does nothing on the reports page, can you fix it?'
const READ_AND_PARSE = `
  const fs = require('node:fs')
  let count = 0
  for (const name of fs.readdirSync(process.argv[1]))
    for (const line of fs.readFileSync(process.argv[1] + '/' + name, 'utf8').split('\\n')) if (line && JSON.parse(line)) count++
  console.log(count)`

const home = mkdtempSync(join(tmpdir(), 'tiergear-bench-'))
const cli = buildCli()

function writeStatuses(): void {
  const shown = {
    state: 'auto',
    tier: 'deep',
    model: 'opus',
    modelId: 'opus',
    effort: 'high',
    saving: 1.2,
    dial: 'balanced',
    line: '',
  } as const
  const textOf = (at: number): string => JSON.stringify({ session: `s${at}`, updatedAt: at, ...shown } satisfies Status)
  mkdirSync(pathsIn(home).status, { recursive: true })
  for (let at = 1; at <= STATUS_FILES; at++) writeFileSync(statusFile(home, `s${at}`), textOf(at))
  writeFileSync(latestStatusFile(home), textOf(STATUS_FILES))
}

function writeLogs(): void {
  const lineAt = (at: number): DecisionLine => ({
    type: 'decision',
    at: Date.now() - at,
    by: 'judge',
    tier: 'deep',
    effort: 'high',
    change: 'hold',
    reason: 'same tier',
    confidence: 0.8,
    judge: 'jev',
    judgedTier: 'deep',
    probabilities: { trivial: 0.01, quick: 0.04, standard: 0.1, deep: 0.8, max: 0.05 },
    calls: [{ judge: 'jev', ms: 200 + at / 10, outcome: 'verdict' }],
  })
  const text = Array.from({ length: MAX_LOG_LINES }, (_, at) => `${JSON.stringify(lineAt(at))}\n`).join('')
  mkdirSync(pathsIn(home).decisions, { recursive: true })
  for (let at = 0; at < LOGS; at++) writeFileSync(logFile(home, `s${at}`), text)
}

function millisecondsFor({ name, args, stdin, prints }: Case): number {
  const start = performance.now()
  // A cleared environment: NODE_EXTRA_CA_CERTS alone can treble a bare start, which would flatter every ratio.
  const env = { HOME: home, USERPROFILE: home }
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: home, env, input: stdin, encoding: 'utf8' })
  if (status !== 0 || !stdout.includes(prints)) throw new Error(`${name} exited with ${status} and printed: ${stdout}`)

  return performance.now() - start
}

/** The cases take turns, so that a busy moment slows them all. The first is the baseline. */
function compare(rounds: number, cases: Case[]): void {
  const samples = Array.from({ length: rounds }, () => cases.map(millisecondsFor))
  const medians = cases.map((_, at) => median(samples.map(round => round[at] ?? Number.NaN)))
  console.table(
    cases.map(({ name, limit }, at) => ({
      command: name,
      'median ms': Number(medians[at]?.toFixed(1)),
      'times the first row': Number(((medians[at] ?? 0) / (medians[0] ?? 0)).toFixed(2)),
      ...(limit && { target: limit }),
    })),
  )
}

try {
  const tiergear = (...args: string[]): string[] => [cli.entry, ...args]
  const status = { args: tiergear('status'), prints: 'deep · opus/high', limit: 1.5 }
  const transcript = join(home, 'transcript.jsonl')
  writeFileSync(transcript, transcriptOf([{ prompt: BRIEF }]))
  writeStatuses()
  compare(101, [
    { name: 'node -e 0', args: ['-e', '0'], prints: '' },
    { name: 'status, from a status line', ...status, stdin: '{"session_id":"s5000"}' },
    { name: 'status, of the last session', ...status },
    { name: 'explain', args: tiergear('explain', BRIEF), prints: 'standard', limit: 3 },
    { name: 'launch', args: tiergear('launch', BRIEF), prints: 'claude', limit: 3 },
    { name: 'launch --worktree', args: tiergear('launch', BRIEF, '--worktree', '.'), prints: 'claude', limit: 3 },
    { name: 'stats, with no logs', args: tiergear('stats'), prints: 'No decisions', limit: 3 },
    { name: 'replay, of one turn', args: tiergear('replay', transcript), prints: '1 prompt', limit: 3 },
    { name: '--help', args: tiergear('--help'), prints: 'Usage', limit: 3 },
  ])
  writeLogs()
  const prints = `${LOGS * MAX_LOG_LINES}`
  compare(3, [
    { name: `read and parse ${LOGS} full logs`, args: ['-e', READ_AND_PARSE, pathsIn(home).decisions], prints },
    { name: 'stats', args: tiergear('stats'), prints, limit: 1.5 },
  ])
} finally {
  cli.remove()
  rmSync(home, { recursive: true, force: true })
}
