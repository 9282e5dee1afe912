import { z } from 'zod'
import { rankOf, TIERS, type Tier } from '../../src/core/tiers'
import { type Brief, type BriefReading, briefVerdictOf, readBrief } from '../../src/judges/embedded/brief'
import { slotsIn, type Vocabulary, vectorOf } from '../../src/judges/embedded/lexicon'
import type { Fit } from '../../src/judges/embedded/model'
import { CUES } from './cues'
import { type Example, ownerOf, readJsonLines } from './examples'
import { fitLexicon, TARGETS } from './fit-lexicon'
import { foldsOf, without } from './fit-model'
import { fitRegression } from './fit-regression'
import { fitVocabulary } from './fit-vocabulary'
import type { Judged } from './metrics'
import { addRidge, lexiconOf, product } from './ridge'
import { forRawSignals, spreadsOf, standardised } from './standardise'

const FOLDS = 10
const SCORES = ['tier', 'isDeep', 'isEasy'] as const
const LEAST_BRIEFS = 12
const PENALTY = 1.5
const PASSES = 30
const DECAY = 0.005
/** How loudly the title's terms and each standardised signal speak, against the body's terms. */
const TITLE_SCALE = 0.6
const SIGNAL_SCALE = 0.1
/** No training brief is labelled max, and none has flags. */
const OUTPUTS_KEPT = 3

const Line = z.object({
  repo: z.string(),
  set: z.enum(['train', 'dev']),
  type: z.string().nullable(),
  description: z.string(),
  prompt: z.string(),
  tier: z.enum(TIERS),
})

export type LabelledBrief = Brief & { owner: string; tier: Tier }

export function readBriefs(path: string, set: z.infer<typeof Line>['set']): LabelledBrief[] {
  return readJsonLines(path, Line)
    .filter(line => line.set === set)
    .map(({ repo, type, description, prompt, tier }) => ({
      agent: type ?? 'general-purpose',
      description,
      prompt,
      owner: ownerOf({ repo }),
      tier,
    }))
}

type Prepared = LabelledBrief & { rank: number; reading: BriefReading }

/** Each brief is read by a lexicon that never saw its owner's prompts. */
function prepare(briefs: readonly LabelledBrief[], prompts: readonly Example[]): Prepared[] {
  return foldsOf(briefs, FOLDS).flatMap(fold => {
    const owners = new Set(fold.map(({ owner }) => owner))
    const ofPrompts = fitLexicon(prompts.filter(({ owner }) => !owners.has(owner)))

    return fold.map(brief => ({ ...brief, rank: rankOf(brief.tier), reading: readBrief(brief, CUES, ofPrompts) }))
  })
}

function vocabularyOf(briefs: readonly Prepared[]): Vocabulary {
  const sources = briefs.map(({ owner, reading: { body, titleTerms } }, at) => ({
    terms: body.terms.concat(titleTerms),
    owner,
    session: String(at),
  }))

  return fitVocabulary(sources, (_, { sessions, isShared }) => isShared && sessions >= LEAST_BRIEFS)
}

/**
 * Briefs are too few to fit their words and their signals in two stages, so one ridge for each of `SCORES` takes both.
 * A regression on those scores, each from a ridge that never saw the owner, calibrates them. Both steps are linear, so
 * they ship as one regression.
 */
function fitPrepared(briefs: readonly Prepared[]): Fit {
  const vocabulary = vocabularyOf(briefs)
  const termSlots = slotsIn(vocabulary.table)
  const spreads = spreadsOf(briefs.map(({ reading }) => reading.signals))
  const rows = briefs.map(({ owner, rank, reading }) => {
    const [body, title] = [vectorOf(vocabulary, reading.body.terms), vectorOf(vocabulary, reading.titleTerms)]
    const slots = [...body.slots, ...title.slots, ...spreads.map((_, at) => termSlots + at)]
    const signals = standardised(reading.signals, spreads).map(signal => signal * SIGNAL_SCALE)
    const values = [...body.values, ...title.values.map(value => value * TITLE_SCALE), ...signals]

    return { owner, rank, weight: 1, vector: { slots, values } }
  })
  const ridgesOf = (some: typeof rows): Float64Array[] =>
    SCORES.map(score => {
      const samples = some.map(row => ({ ...row, target: TARGETS[score](row) }))

      return addRidge(new Float64Array(termSlots + spreads.length), samples, PENALTY, PASSES)
    })
  const samples = foldsOf(rows, FOLDS).flatMap(fold => {
    const ridges = ridgesOf(without(rows, fold))

    return fold.map(row => ({ labels: row, signals: ridges.map(ridge => product(ridge, row.vector)) }))
  })
  const ridges = ridgesOf(rows)
  const regression = fitRegression(samples, DECAY)
    .slice(0, OUTPUTS_KEPT)
    .map(([bias = 0, ...ofScores]) => {
      const ofSignals = spreads.map((_, at) =>
        ridges.reduce(
          (sum, ridge, score) => sum + (ofScores[score] ?? 0) * (ridge[termSlots + at] ?? 0) * SIGNAL_SCALE,
          0,
        ),
      )

      return forRawSignals([bias, ...ofSignals, ...ofScores, ...ofScores.map(weight => weight * TITLE_SCALE)], spreads)
    })

  return {
    lexicon: lexiconOf(
      vocabulary,
      ridges.map(ridge => ridge.subarray(0, termSlots)),
    ),
    regression,
  }
}

export const fitBriefs = (briefs: readonly LabelledBrief[], prompts: readonly Example[]): Fit =>
  fitPrepared(prepare(briefs, prompts))

/** Each brief is judged by a model that saw neither its owner's briefs nor their prompts. */
export function judgeBriefsOutOfFold(
  briefs: readonly LabelledBrief[],
  prompts: readonly Example[],
): (LabelledBrief & Judged)[] {
  const prepared = prepare(briefs, prompts)

  return foldsOf(prepared, FOLDS).flatMap(fold => {
    const fit = fitPrepared(without(prepared, fold))

    return fold.map(({ reading, ...brief }) => ({ ...brief, verdict: briefVerdictOf(fit, reading) }))
  })
}
