// Prints the figures that src/costs/forecast.ts and src/costs/idle.ts are built on.

import { join } from 'node:path'
import { linesOf } from '../../bin/lines'
import { parseRow } from '../../bin/replay/rows'
import { findTranscripts } from '../../bin/replay/transcripts'
import { newHistory, TurnReader } from '../../bin/replay/turn-reader'
import { atMost } from '../../src/core/tiers'
import { MINUTE_MS } from '../../src/core/time'
import { promptSize } from '../../src/costs/tokens'
import { rounded } from '../../src/records/log'
import type { MainRequest } from '../../src/replay/transcript'
import { median } from '../bench/median'
import { type Example, readCorpus } from '../train/examples'
import { meanOf } from '../train/metrics'
import { average, groupBy } from '../train/statistics'
import type { LoggedCounts } from './score'

const MINUTES = [0.5, 1, 2, 3, 5, 10, 15, 30, 60, 120, 240, 480, 1440]
const LARGE_TOKENS = 250_000

const [corpus, sessions] = process.argv.slice(2)
if (!corpus || !sessions) throw new Error('usage: tsx scripts/tune/forecast.ts <corpus folder> <folder of transcripts>')

function workloadsOf(examples: readonly Example[]): object {
  const turns = examples.flatMap(({ tier, requests: logged = [] }) => {
    const requests = logged as LoggedCounts[]
    const [first, last] = [requests[0], requests.at(-1)]
    if (!first || !last) return []
    const output = requests.reduce((sum, [, , tokens]) => sum + tokens, 0)
    const since = (part: 0 | 1): number => Math.max(0, last[part] - first[part])

    return [{ tier: atMost(tier, 'deep'), requests: requests.length, output, growth: since(1), seconds: since(0) }]
  })
  const rows = groupBy(turns, ({ tier }) => tier).map(some => {
    const mean = (part: 'requests' | 'output' | 'growth'): number => rounded(average(some.map(turn => turn[part])))

    return [
      some[0]?.tier,
      {
        requests: mean('requests'),
        output: mean('output'),
        growth: mean('growth'),
        seconds: median(some.map(turn => turn.seconds)),
      },
    ]
  })

  return Object.fromEntries(rows)
}

/** Each turn's end, with how long the next prompt took to come and how many requests the session had left. */
function endsIn(path: string): { waitMs: number; size: number; requestsLeft: number }[] {
  const reader = new TurnReader(newHistory(0))
  const rows = Array.from(linesOf(path), parseRow).filter(row => typeof row === 'object')
  const turns = [...rows.flatMap(row => reader.push(row) ?? []), reader.end()]
    .map(({ prompt, steps }) => ({ prompt, requests: steps.filter(step => step.kind === 'main') }))
    .filter(({ requests }) => requests.length > 0)

  return turns.map(({ requests }, index) => {
    const last = requests.at(-1) as MainRequest

    return {
      waitMs: (turns[index + 1]?.prompt?.at ?? Infinity) - last.at,
      size: promptSize(last.tokens),
      requestsLeft: turns.slice(index + 1).reduce((sum, turn) => sum + turn.requests.length, 0),
    }
  })
}

const ends = findTranscripts([sessions]).flatMap(({ path }) => endsIn(path))
const left = ends
  .filter(({ size, requestsLeft }) => size > LARGE_TOKENS && requestsLeft > 0)
  .map(end => end.requestsLeft)

console.table(workloadsOf(readCorpus(join(corpus, 'train.jsonl'))))
console.table(MINUTES.map(minutes => ({ minutes, back: meanOf(ends, ({ waitMs }) => waitMs <= minutes * MINUTE_MS) })))
console.log(
  `Requests left after a turn past ${LARGE_TOKENS} tokens: mean ${rounded(average(left))}, median ${median(left)}`,
)
