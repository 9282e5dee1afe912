import { join } from 'node:path'
import { PROFILES } from '../../src/core/tables'
import { certainOf, THRESHOLDS } from '../../src/core/verdict'
import { rate } from '../../src/judges/embedded/judge'
import { DEFAULT_OPTIONS } from '../../src/routing/options'
import { type Example, readCorpus } from '../train/examples'
import { judgeAll, judgeOutOfFold } from '../train/out-of-fold'
import { type Case, figuresOf, playAll } from './score'

async function score(cases: readonly Case[], switchModelWhenWorthIt = true): Promise<Record<string, number>> {
  const options = { ...DEFAULT_OPTIONS, switchModelWhenWorthIt }

  return figuresOf(await playAll(cases, { options, tables: PROFILES.default.claude }))
}

function labelled(example: Example): Case {
  const flags = { stuck: Number(example.stuck), follows: Number(example.follows), newTask: Number(!!example.newTask) }

  return { ...example, verdict: { ...certainOf(example.tier), ...flags } }
}

async function report(judged: readonly (Example & Case)[]): Promise<void> {
  console.table({
    'embedded judge': await score(judged),
    'embedded judge, model held': await score(judged, false),
    'the labels': await score(judged.map(labelled)),
    'the labels, model held': await score(judged.map(labelled), false),
  })
}

/** The shipped thresholds, with one moved at a time. */
async function sweep(judged: readonly Case[]): Promise<void> {
  const shipped = THRESHOLDS.embedded
  const covers = { trivial: [0.6, 0.9], quick: [0.5, 0.55, 0.75], standard: [0.75, 0.8, 0.9] }
  const candidates = [
    ['as shipped', shipped] as const,
    ...Object.entries(covers).flatMap(([tier, shares]) =>
      shares.map(
        share => [`cover ${tier} ${share}`, { ...shipped, cover: { ...shipped.cover, [tier]: share } }] as const,
      ),
    ),
    ...[0.2, 0.25, 0.3, 0.4, 0.5].map(mayBeDeep => [`mayBeDeep ${mayBeDeep}`, { ...shipped, mayBeDeep }] as const),
  ]
  const rows: Record<string, unknown> = {}
  for (const [name, thresholds] of candidates) {
    THRESHOLDS.embedded = thresholds
    rows[name] = await score(judged)
  }
  console.table(rows)
}

const [folder, set] = process.argv.slice(2)
if (!folder || (set !== 'cv' && set !== 'dev'))
  throw new Error('usage: tsx scripts/tune/tune.ts <corpus folder> cv|dev')

if (set === 'dev') await report(judgeAll(readCorpus(join(folder, 'dev.jsonl')), rate))
else {
  const judged = judgeOutOfFold(readCorpus(join(folder, 'train.jsonl')))
  await report(judged)
  await sweep(judged)
}
