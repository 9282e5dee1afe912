import { join } from 'node:path'
import { rate } from '../src/judges/embedded/judge'
import { rateWith } from '../src/judges/embedded/model'
import { DOUBT_FROM, isUnsure } from '../src/judges/unsure'
import { PROFILES } from '../src/routing/tables'
import { THRESHOLDS } from '../src/routing/thresholds'
import { atMost, TIERS, type Tier } from '../src/routing/tiers'
import { chanceAtMost } from '../src/routing/verdict'
import { type Example, questionOf, readCorpus, type Verdicts } from './train/examples'
import { fitModel, foldsOf, without } from './train/fit-model'
import { isDeep, type Judged, meanOf } from './train/metrics'
import { readWritten } from './train/written'

const FOLDS = 5
const CANDIDATES = [0.12, 0.14, 0.15, 0.16, 0.17, 0.18, 0.2, 0.25]

/** For a session whose own model is Opus, which is also where an abstention leaves it. */
const modelFor = (tier: Tier): string => PROFILES.default.claude.models[atMost(tier, 'deep')]

function isModelWrong({ tier, verdict }: Judged): boolean {
  const chosen = verdict && TIERS.find(each => chanceAtMost(verdict, each) >= THRESHOLDS.cover)

  return modelFor(chosen ?? 'deep') !== modelFor(tier)
}

function judgedBy(judge: typeof rate, examples: readonly Example[]): Judged[] {
  const verdicts: Verdicts = new Map()
  for (const example of examples) verdicts.set(example, judge(questionOf(example, verdicts)))

  return examples.map(example => ({ tier: example.tier, verdict: verdicts.get(example) }))
}

/** As if the model were at stake on every prompt, so `asked` is an upper bound. */
function figures(judged: readonly Judged[], doubtFrom: number): Record<string, number> {
  const isAsked = ({ verdict }: Judged): boolean => !verdict || isUnsure(verdict, doubtFrom)
  const wrong = judged.filter(isModelWrong)

  return {
    asked: meanOf(judged, isAsked),
    'wrong if asked': meanOf(judged.filter(isAsked), isModelWrong),
    'wrong if not': meanOf(
      judged.filter(each => !isAsked(each)),
      isModelWrong,
    ),
    'errors asked about': meanOf(wrong, isAsked),
    'deep misses asked about': meanOf(wrong.filter(isDeep), isAsked),
  }
}

/** The shipped model was fitted to these prompts, so each is judged by a model that never saw its owner. */
function compareCandidates(folder: string): void {
  const [corpus, written] = [readCorpus(join(folder, 'train.jsonl')), readWritten()]
  const judged = foldsOf(corpus, FOLDS).flatMap(fold => {
    const model = fitModel([...without(corpus, fold), ...written])

    return judgedBy(question => rateWith(model, question), fold)
  })
  console.table(CANDIDATES.map(from => ({ from, ...figures(judged, from) })))
}

const [folder, set] = process.argv.slice(2)
if (!folder || (set !== 'train' && set !== 'dev')) {
  throw new Error('usage: tsx scripts/second-opinion.ts <corpus folder> train|dev')
}
if (set === 'train') compareCandidates(folder)
else console.table([figures(judgedBy(rate, readCorpus(join(folder, 'dev.jsonl'))), DOUBT_FROM)])
