import { join } from 'node:path'
import { z } from 'zod'
import { isAbove, TIERS } from '../../src/core/tiers'
import { chanceAtLeast, chanceAtMost, THRESHOLDS, topTier } from '../../src/core/verdict'
import { rate } from '../../src/judges/embedded/judge'
import { readCorpus, readJsonLines } from './examples'
import { calibration, deepForecasts, forecastsOf, isDeep, meanOf, ruleFigures, tierFigures } from './metrics'
import { type JudgedExample, judgeAll, judgeOutOfFold, writeVerdicts } from './out-of-fold'
import { readBriefs } from './written'

const [folder, name = '', verdictsFile] = process.argv.slice(2)

function report(judged: readonly JudgedExample[]): void {
  if (verdictsFile) writeVerdicts(verdictsFile, judged)
  const standard = forecastsOf(
    judged,
    verdict => chanceAtLeast(verdict, 'standard'),
    ({ tier }) => isAbove(tier, 'quick'),
  )
  const flag = (name: 'stuck' | 'follows' | 'newTask', threshold: number): Record<string, number> =>
    ruleFigures(
      forecastsOf(
        judged.filter(({ earlier }) => earlier.length > 0),
        verdict => verdict[name],
        example => example[name] === true,
      ),
      threshold,
    )
  console.table({
    all: tierFigures(judged),
    'first prompts': tierFigures(judged.filter(({ earlier }) => earlier.length === 0)),
    'not in English': tierFigures(judged.filter(({ lang }) => lang !== 'en')),
  })
  console.table({
    'standard or harder': ruleFigures(standard, 0.5),
    'deep or max': ruleFigures(deepForecasts(judged), 0.5),
    stuck: flag('stuck', 0.6),
    follows: flag('follows', THRESHOLDS.embedded.follows),
    newTask: flag('newTask', THRESHOLDS.embedded.newTask),
    'may be a new task': flag('newTask', THRESHOLDS.embedded.mayBeNewTask),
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

function reportBriefs(): void {
  const judged = readBriefs().map(({ prompt, tier }) => ({ tier, verdict: rate({ prompt }) }))
  const movedDown = (group: typeof judged): Record<string, number> => {
    const chances = group.map(({ verdict }) => (verdict ? chanceAtMost(verdict, 'standard') : 0))

    return {
      briefs: group.length,
      'standard or less at 0.75': chances.filter(chance => chance >= 0.75).length,
      'at 0.85': chances.filter(chance => chance >= 0.85).length,
    }
  }
  console.table([tierFigures(judged)])
  console.table({ 'deep or max': movedDown(judged.filter(isDeep)), other: movedDown(judged.filter(b => !isDeep(b))) })
}

const REPORTS: Record<string, (folder: string) => void> = {
  cv: folder => report(judgeOutOfFold(readCorpus(join(folder, 'train.jsonl')))),
  dev: folder => report(judgeAll(readCorpus(join(folder, 'dev.jsonl')), rate)),
  swebench: reportBugReports,
  briefs: reportBriefs,
}

const run = REPORTS[name]
if (!folder || !run)
  throw new Error(
    `usage: tsx scripts/train/evaluate.ts <corpus folder> ${Object.keys(REPORTS).join('|')} [file for the verdicts]`,
  )
run(folder)
