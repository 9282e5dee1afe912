import { join } from 'node:path'
import { certainOf, THRESHOLDS } from '../../src/core/verdict'
import { rate } from '../../src/judges/embedded/judge'
import { rounded } from '../../src/records/log'
import { TOLERANCES } from '../../src/routing/dial'
import { DIALS, type Dial } from '../../src/routing/options'
import { type Example, readCorpus } from '../train/examples'
import { type JudgedExample, judgeAll, judgeOutOfFold } from '../train/out-of-fold'
import { judgeLearning } from '../train/simulated'
import { type Case, figuresOf } from './score'

type Figures = Record<string, number>

function labelled(example: Example): Case {
  const flags = { stuck: Number(example.stuck), follows: Number(example.follows), newTask: Number(!!example.newTask) }

  return { ...example, verdict: { ...certainOf(example.tier), ...flags } }
}

/** Each dial with the judge alone, with simulated second opinions, with a simulated teacher, and with the labels. */
async function report(judged: readonly JudgedExample[], taught: readonly JudgedExample[]): Promise<void> {
  const rows: Record<string, Figures> = {}
  for (const savings of DIALS) {
    rows[savings] = await figuresOf(judged, { savings })
    for (const accuracy of [0.65, 0.8])
      rows[`${savings}, opinions ${accuracy}`] = await figuresOf(judged, { savings }, accuracy)
    rows[`${savings}, learning`] = await figuresOf(taught, { savings })
    rows[`${savings}, the labels`] = await figuresOf(judged.map(labelled), { savings })
  }
  console.table(rows)
}

/** The shipped limits, with one moved at a time. */
async function sweep(judged: readonly Case[]): Promise<void> {
  const limits: [Dial, Record<string, unknown>, string[]][] = [
    ['careful', THRESHOLDS.embedded, ['mayBeDeep']],
    ['careful', THRESHOLDS.embedded.cover, ['trivial', 'quick', 'standard']],
    ['balanced', TOLERANCES.balanced, ['deep', 'standard', 'deepAtLowEffort']],
    ['frugal', TOLERANCES.frugal, ['deep', 'standard', 'deepAtLowEffort', 'mishap']],
  ]
  const rows: Record<string, Figures> = {}
  for (const [savings, values, names] of limits) {
    for (const name of names) {
      const shipped = values[name] as number
      for (const factor of [0.9, 1.1]) {
        values[name] = shipped * factor
        rows[`${savings} ${name} ${rounded(shipped * factor)}`] = await figuresOf(judged, { savings })
      }
      values[name] = shipped
    }
  }
  console.table(rows)
}

const [folder, set] = process.argv.slice(2)
if (!folder || (set !== 'cv' && set !== 'dev'))
  throw new Error('usage: tsx scripts/tune/tune.ts <corpus folder> cv|dev')

const examples = readCorpus(join(folder, set === 'dev' ? 'dev.jsonl' : 'train.jsonl'))
if (set === 'dev') await report(judgeAll(examples, rate), judgeLearning(examples, rate))
else {
  const judged = judgeOutOfFold(examples)
  await report(judged, judgeOutOfFold(examples, judgeLearning))
  await sweep(judged)
}
