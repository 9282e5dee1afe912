import { join } from 'node:path'
import { atMost, type Tier } from '../src/core/tiers'
import { rate } from '../src/judges/embedded/judge'
import { DOUBT_FROM, isUnsure } from '../src/judges/unsure'
import { freshTier } from '../src/routing/tier-machine'
import { ON_OPUS } from './on-opus'
import { readCorpus } from './train/examples'
import { isDeep, type Judged, meanOf } from './train/metrics'
import { judgeAll, judgeOutOfFold } from './train/out-of-fold'

const CANDIDATES = [0.12, 0.14, 0.15, 0.16, 0.17, 0.18, 0.2, 0.25]

/** For a session whose own model is Opus, which is also where an abstention leaves it. */
const modelFor = (tier: Tier): string => ON_OPUS.tables.models[atMost(tier, 'deep')]

function isModelWrong({ tier, verdict }: Judged): boolean {
  const chosen = verdict && freshTier(verdict, ON_OPUS)

  return modelFor(chosen ?? 'deep') !== modelFor(tier)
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
    'deep if asked': meanOf(judged.filter(isAsked), isDeep),
    'deep work asked about': meanOf(judged.filter(isDeep), isAsked),
  }
}

function compareCandidates(folder: string): void {
  const judged = judgeOutOfFold(readCorpus(join(folder, 'train.jsonl')))
  console.table(CANDIDATES.map(from => ({ from, ...figures(judged, from) })))
}

const [folder, set] = process.argv.slice(2)
if (!folder || (set !== 'train' && set !== 'dev')) {
  throw new Error('usage: tsx scripts/second-opinion.ts <corpus folder> train|dev')
}
if (set === 'train') compareCandidates(folder)
else console.table([figures(judgeAll(readCorpus(join(folder, 'dev.jsonl')), rate), DOUBT_FROM)])
