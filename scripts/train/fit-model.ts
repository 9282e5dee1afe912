import type { Model } from '../../src/judges/embedded/model'
import { type Regression, verdictOf } from '../../src/judges/embedded/regression'
import { type Scores, score, signalsOf } from '../../src/judges/embedded/signals'
import { CUES } from './cues'
import { type Example, questionOf, type Verdicts } from './examples'
import { fitLexicon } from './fit-lexicon'
import { fitRegression } from './fit-regression'
import { groupBy } from './statistics'

const FOLDS = 8
const DECAY = 0.01

/** Whole owners, largest first, each to the fold that is smallest so far. */
export function foldsOf<Item extends { owner: string }>(examples: readonly Item[], count: number): Item[][] {
  const owners = groupBy(examples, example => example.owner)
  const folds = Array.from({ length: count }, (): Item[] => [])
  for (const owned of owners.sort((one, other) => other.length - one.length))
    folds.reduce((smallest, fold) => (fold.length < smallest.length ? fold : smallest)).push(...owned)

  return folds
}

export function without<Item>(examples: readonly Item[], fold: readonly Item[]): Item[] {
  const held = new Set(fold)

  return examples.filter(example => !held.has(example))
}

type Scored = { example: Example; scores: Scores }

function signalsGiven({ example, scores }: Scored, verdicts: Verdicts): number[] {
  return signalsOf(example.reading, scores, questionOf(example, verdicts).conversation?.exchanges ?? [])
}

function verdictsOf(regression: Regression, scored: readonly Scored[]): Verdicts {
  const verdicts: Verdicts = new Map()
  for (const each of scored) verdicts.set(each.example, verdictOf(regression, signalsGiven(each, verdicts)))

  return verdicts
}

/**
 * The regression learns from scores given by a lexicon that never saw the prompt's owner, as in real use: that is what
 * calibrates it. It is fitted twice, since the verdicts on earlier prompts are among its own signals.
 */
export function fitModel(examples: readonly Example[]): Model {
  const scored = foldsOf(examples, FOLDS).flatMap(fold => {
    const lexicon = fitLexicon(without(examples, fold))

    return fold.map(example => ({ example, scores: score(lexicon, example.reading) }))
  })
  const fitGiven = (verdicts: Verdicts): Regression =>
    fitRegression(
      scored.map(each => ({ labels: each.example, signals: signalsGiven(each, verdicts) })),
      DECAY,
    )

  return { cues: CUES, lexicon: fitLexicon(examples), regression: fitGiven(verdictsOf(fitGiven(new Map()), scored)) }
}
