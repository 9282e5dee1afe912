import { writeFileSync } from 'node:fs'
import type { Verdict } from '../../src/core/verdict'
import { rateWith } from '../../src/judges/embedded/model'
import type { Question } from '../../src/judges/judge'
import { type Example, questionOf, type Verdicts } from './examples'
import { fitModel, foldsOf, without } from './fit-model'
import { readWritten } from './written'

const FOLDS = 5

export type Rater = (question: Question) => Verdict | undefined
export type JudgedExample = Example & { verdict: Verdict | undefined }

/** In order, so that each prompt is judged with the judge's own verdicts on the ones before it. */
export function judgeAll(
  examples: readonly Example[],
  judge: (question: Question, example: Example) => Verdict | undefined,
): JudgedExample[] {
  const verdicts: Verdicts = new Map()
  for (const example of examples) verdicts.set(example, judge(questionOf(example, verdicts), example))

  return examples.map(example => ({ ...example, verdict: verdicts.get(example) }))
}

/** The shipped model was fitted to these prompts, so each is judged by a model that never saw its owner. */
export function judgeOutOfFold(
  corpus: readonly Example[],
  judgeFold: (fold: readonly Example[], rate: Rater) => JudgedExample[] = judgeAll,
): JudgedExample[] {
  const written = readWritten()

  return foldsOf(corpus, FOLDS).flatMap(fold => {
    const model = fitModel([...without(corpus, fold), ...written])

    return judgeFold(fold, question => rateWith(model, question))
  })
}

/** One `{ id, verdict }` a line, with null for an abstention, so that routing can be tuned without fitting again. */
export function writeVerdicts(path: string, judged: readonly JudgedExample[]): void {
  writeFileSync(path, judged.map(({ id, verdict = null }) => `${JSON.stringify({ id, verdict })}\n`).join(''))
}
