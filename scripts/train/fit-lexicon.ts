import { type Lexicon, SCORES, type Score, slotsIn, vectorOf } from '../../src/judges/embedded/lexicon'
import type { Example } from './examples'
import { fitVocabulary } from './fit-vocabulary'
import { repeatableRandom, shuffled } from './random'
import { spreadOf } from './statistics'

const PROMPT_PENALTY = 1.4
const REPLY_PENALTY = 2.5
/** A follow-up's tier is mostly in the reply that it answers, and any other prompt's is mostly in its own words. */
const FOLLOW_UP_PROMPT_WEIGHT = 0.6
const STANDALONE_REPLY_WEIGHT = 0.15
const OPENER_LIKENESS = 0.3
const PASSES = 8

type Sample = { slots: number[]; values: number[]; example: Example; weight: number }
type Row = Sample & { target: number; dual: number }

/** New tasks in mid-conversation are few. They read much like real first prompts, of which there are many. */
function opensTask({ newTask, earlier, isWritten, midSession }: Example): number | undefined {
  if (earlier.length === 0) return isWritten || midSession ? undefined : OPENER_LIKENESS

  return newTask === undefined ? undefined : Number(newTask)
}

const TARGETS: Record<Score, (example: Example) => number | undefined> = {
  tier: ({ rank }) => rank,
  isTrivial: ({ rank }) => Number(rank === 0),
  isDeep: ({ rank }) => Number(rank >= 3),
  isEasy: ({ rank }) => Number(rank <= 1),
  stuck: ({ stuck }) => Number(stuck),
  follows: ({ follows }) => Number(follows),
  opens: opensTask,
  work: ({ work }) => work && Math.log1p(work.toolCalls),
}

const isDifficulty = (score: Score): boolean => ['tier', 'isTrivial', 'isDeep', 'isEasy', 'work'].includes(score)

/** Targets are standardised. */
function rowsOf(samples: readonly Sample[], score: Score): Row[] {
  const rows = samples.flatMap(({ slots, values, example, weight }) => {
    const target = TARGETS[score](example)

    return target === undefined || slots.length === 0 ? [] : [{ slots, values, example, weight, target, dual: 0 }]
  })
  const { mean, deviation } = spreadOf(rows.map(row => row.target))
  for (const row of rows) row.target = (row.target - mean) / (deviation || 1)

  return rows
}

/** Ridge regression by dual coordinate descent. */
function addRidge(into: Float64Array, rows: readonly Row[], penalty: number): void {
  const random = repeatableRandom()
  for (let pass = 0; pass < PASSES; pass++)
    for (const row of shuffled(rows, random)) {
      const { slots, values, weight } = row
      let error = row.target - (penalty / weight) * row.dual
      for (let at = 0; at < slots.length; at++) error -= (into[slots[at] ?? 0] ?? 0) * (values[at] ?? 0)
      const step = error / (1 + penalty / weight)
      row.dual += step
      for (let at = 0; at < slots.length; at++) {
        const slot = slots[at] ?? 0
        into[slot] = (into[slot] ?? 0) + step * (values[at] ?? 0)
      }
    }
}

export function fitLexicon(examples: readonly Example[]): Lexicon {
  const vocabulary = fitVocabulary(examples)
  const prompts = examples.map(example => ({
    ...vectorOf(vocabulary, example.reading.prompt.terms),
    example,
    weight: example.weight,
  }))
  const promptsForDifficulty = prompts.map(sample =>
    sample.example.follows ? { ...sample, weight: sample.weight * FOLLOW_UP_PROMPT_WEIGHT } : sample,
  )
  const replies = examples.map(example => ({
    ...vectorOf(vocabulary, example.reading.reply.terms),
    example,
    weight: example.weight * (example.follows ? 1 : STANDALONE_REPLY_WEIGHT),
  }))
  const weights = new Int8Array(slotsIn(vocabulary.table) * SCORES.length)
  const scales = SCORES.map((score, column) => {
    // Prompts and replies have different kinds of term, so the two fits share no slot.
    const exact = new Float64Array(slotsIn(vocabulary.table))
    addRidge(exact, rowsOf(isDifficulty(score) ? promptsForDifficulty : prompts, score), PROMPT_PENALTY)
    addRidge(exact, rowsOf(replies, score), REPLY_PENALTY)
    const scale = exact.reduce((most, weight) => Math.max(most, Math.abs(weight)), Number.EPSILON) / 127
    exact.forEach((weight, slot) => {
      weights[slot * SCORES.length + column] = Math.round(weight / scale)
    })

    return scale
  })

  return { ...vocabulary, weights: Buffer.from(weights.buffer).toString('latin1'), scales }
}
