import { join } from 'node:path'
import { z } from 'zod'
import { isAbove, TIERS } from '../../src/core/tiers'
import { chanceAtLeast, THRESHOLDS, topTier, type Verdict } from '../../src/core/verdict'
import { mayMoveDown } from '../../src/delegation/assess'
import { combine, isNewTaskInDoubt } from '../../src/judges/combine'
import { rate, rateBrief } from '../../src/judges/embedded/judge'
import { type Example, readCorpus, readJsonLines } from './examples'
import { judgeBriefsOutOfFold, type LabelledBrief, readBriefs } from './fit-briefs'
import { without } from './fit-model'
import {
  calibration,
  deepForecasts,
  forecastsOf,
  isDeep,
  type Judged,
  meanOf,
  ruleFigures,
  tierFigures,
} from './metrics'
import { type JudgedExample, judgeAll, judgeOutOfFold, writeVerdicts } from './out-of-fold'
import { judgeLearning, simulatedOpinion } from './simulated'
import { readWritten } from './written'

const BATCH = 10

const [folder, name = '', verdictsFile] = process.argv.slice(2)

function flagFigures(
  judged: readonly JudgedExample[],
  name: 'stuck' | 'follows' | 'newTask',
  threshold: number,
): Record<string, number> {
  const later = judged.filter(({ earlier }) => earlier.length > 0)

  return ruleFigures(
    forecastsOf(
      later,
      verdict => verdict[name],
      example => example[name] === true,
    ),
    threshold,
  )
}

function report(judged: readonly JudgedExample[]): void {
  if (verdictsFile) writeVerdicts(verdictsFile, judged)
  const standard = forecastsOf(
    judged,
    verdict => chanceAtLeast(verdict, 'standard'),
    ({ tier }) => isAbove(tier, 'quick'),
  )
  console.table({
    all: tierFigures(judged),
    'first prompts': tierFigures(judged.filter(({ earlier }) => earlier.length === 0)),
    'not in English': tierFigures(judged.filter(({ lang }) => lang !== 'en')),
  })
  console.table({
    'standard or harder': ruleFigures(standard, 0.5),
    'deep or max': ruleFigures(deepForecasts(judged), 0.5),
    stuck: flagFigures(judged, 'stuck', 0.6),
    follows: flagFigures(judged, 'follows', THRESHOLDS.embedded.follows),
    newTask: flagFigures(judged, 'newTask', THRESHOLDS.embedded.newTask),
    'may be a new task': flagFigures(judged, 'newTask', THRESHOLDS.embedded.mayBeNewTask),
  })
  console.log('Calibration of deep or max, then of standard or harder')
  console.table(calibration(deepForecasts(judged)))
  console.table(calibration(standard))
}

function reportBugReports(folder: string): void {
  const reports = readJsonLines(join(folder, 'swebench-verified.jsonl'), z.object({ prompt: z.string() }))
  const guesses = reports.map(rate).map(verdict => (verdict ? topTier(verdict.tiers) : 'abstained'))
  console.table(Object.fromEntries([...TIERS, 'abstained'].map(name => [name, meanOf(guesses, each => each === name)])))
}

function reportBriefs(judged: readonly (LabelledBrief & Judged)[]): void {
  const isMoved = ({ verdict }: Judged): boolean => !!verdict && mayMoveDown(verdict)
  const figures = (briefs: typeof judged): Record<string, number> => {
    const deep = briefs.filter(isDeep)

    return {
      briefs: briefs.length,
      deep: deep.length,
      'others moved down': meanOf(without(briefs, deep), isMoved),
      'deep moved down': meanOf(deep, isMoved),
    }
  }
  console.table([tierFigures(judged)])
  console.table({ all: figures(judged), Explore: figures(judged.filter(({ agent }) => agent === 'Explore')) })
}

/** The tiers as if the opinion were asked on every prompt, then new tasks as if a choice stood at every later one. */
function reportOpinions(judged: readonly JudgedExample[]): void {
  const later = judged.filter(({ earlier }) => earlier.length > 0)
  const heard = (
    rows: readonly JudgedExample[],
    accuracy: number,
    isAsked: (own: Verdict) => boolean,
  ): JudgedExample[] =>
    rows.map(({ verdict, ...row }) => ({
      ...row,
      verdict: verdict && isAsked(verdict) ? combine(verdict, simulatedOpinion(row, accuracy, verdict)) : verdict,
    }))
  const byAccuracy = (figures: (accuracy: number) => Record<string, number>): void =>
    console.table({ 'right 65% of the time': figures(0.65), 'right 80% of the time': figures(0.8) })

  byAccuracy(accuracy => tierFigures(heard(judged, accuracy, () => true)))
  byAccuracy(accuracy => ({
    asked: meanOf(later, ({ verdict }) => !!verdict && isNewTaskInDoubt(verdict)),
    ...flagFigures(heard(later, accuracy, isNewTaskInDoubt), 'newTask', THRESHOLDS.embedded.newTask),
  }))
}

const train = (folder: string): Example[] => readCorpus(join(folder, 'train.jsonl'))
const dev = (folder: string): Example[] => readCorpus(join(folder, 'dev.jsonl'))
const briefs = (folder: string, set: 'train' | 'dev'): LabelledBrief[] => readBriefs(join(folder, 'briefs.jsonl'), set)

const REPORTS: Record<string, (folder: string) => void> = {
  cv: folder => report(judgeOutOfFold(train(folder))),
  dev: folder => report(judgeAll(dev(folder), rate)),
  'learning-cv': folder => report(judgeOutOfFold(train(folder), judgeLearning)),
  'learning-dev': folder => report(judgeLearning(dev(folder), rate)),
  'batches-dev': folder => report(judgeLearning(dev(folder), rate, BATCH)),
  'opinions-cv': folder => reportOpinions(judgeOutOfFold(train(folder))),
  'opinions-dev': folder => reportOpinions(judgeAll(dev(folder), rate)),
  'briefs-cv': folder =>
    reportBriefs(judgeBriefsOutOfFold(briefs(folder, 'train'), [...train(folder), ...readWritten()])),
  'briefs-dev': folder => reportBriefs(briefs(folder, 'dev').map(brief => ({ ...brief, verdict: rateBrief(brief) }))),
  swebench: reportBugReports,
}

const run = REPORTS[name]
if (!folder || !run)
  throw new Error(
    `usage: tsx scripts/train/evaluate.ts <corpus folder> ${Object.keys(REPORTS).join('|')} [file for the verdicts]`,
  )
run(folder)
