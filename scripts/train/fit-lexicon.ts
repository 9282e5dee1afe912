import { type Lexicon, SCORES, type Score, slotsIn, vectorOf } from '../../src/judges/embedded/lexicon'
import { KINDS, kindOf } from '../../src/judges/embedded/terms'
import type { Example } from './examples'
import { fitVocabulary, type Use } from './fit-vocabulary'
import { addRidge, lexiconOf } from './ridge'
import { average, groupBy } from './statistics'

/** A rarer term is mostly noise, and only adds to the size. */
const LEAST_SESSIONS = 6
const LEAST_REPLY_SESSIONS = 10
const PROMPT_PENALTY = 1.4
const REPLY_PENALTY = 2.5
/** A follow-up's tier is mostly in the reply that it answers, and any other prompt's is mostly in its own words. */
const FOLLOW_UP_PROMPT_WEIGHT = 0.6
const STANDALONE_REPLY_WEIGHT = 0.15
const OPENER_LIKENESS = 0.3
const PASSES = 8

/** New tasks in mid-conversation are few. They read much like real first prompts, of which there are many. */
function opensTask({ newTask, earlier, isWritten, midSession }: Example): number | undefined {
  if (earlier.length === 0) return isWritten || midSession ? undefined : OPENER_LIKENESS

  return newTask === undefined ? undefined : Number(newTask)
}

type Ranked = Pick<Example, 'rank'>

export const TARGETS = {
  tier: ({ rank }: Ranked) => rank,
  isTrivial: ({ rank }: Ranked) => Number(rank === 0),
  isDeep: ({ rank }: Ranked) => Number(rank >= 3),
  isEasy: ({ rank }: Ranked) => Number(rank <= 1),
  stuck: ({ stuck }) => Number(stuck),
  follows: ({ follows }) => Number(follows),
  opens: opensTask,
  work: ({ work }) => work && Math.log1p(work.toolCalls),
} satisfies Record<Score, (example: Example) => number | undefined>

const isDifficulty = (score: Score): boolean => ['tier', 'isTrivial', 'isDeep', 'isEasy', 'work'].includes(score)

/** Stems are kept more readily, since they tell a known language from an unknown one. */
function isKept(term: number, { last, sessions, isShared }: Use): boolean {
  if (kindOf(term) === KINDS.stem) return sessions > 1 || last.isWritten === true

  return isShared && sessions >= (kindOf(term) >= KINDS.replyStem ? LEAST_REPLY_SESSIONS : LEAST_SESSIONS)
}

/**
 * Each language's own average is taken out. Some are typed by a single owner, whose habits would otherwise be learnt
 * as the meaning of that language's commonest words.
 */
function targetsOf(examples: readonly Example[], score: Score): (number | undefined)[] {
  const meanOf = (some: readonly Example[]): number => average(some.flatMap(example => TARGETS[score](example) ?? []))
  const typed = examples.filter(({ isWritten }) => !isWritten)
  const mean = meanOf(typed)
  const excess = new Map(groupBy(typed, ({ lang }) => lang).map(same => [same[0]?.lang, meanOf(same) - mean]))

  return examples.map(example => {
    const target = TARGETS[score](example)

    return target === undefined ? undefined : target - (excess.get(example.lang) || 0)
  })
}

export function fitLexicon(examples: readonly Example[]): Lexicon {
  const sources = examples.map(({ reading, owner, session, isWritten }) => ({
    terms: reading.prompt.terms.concat(reading.reply.terms),
    owner,
    session,
    isWritten,
  }))
  const vocabulary = fitVocabulary(sources, isKept)
  const rows = examples.map(example => ({
    example,
    prompt: vectorOf(vocabulary, example.reading.prompt.terms),
    reply: vectorOf(vocabulary, example.reading.reply.terms),
  }))
  const columns = SCORES.map(score => {
    const targets = targetsOf(examples, score)
    const prompts = rows.map(({ example, prompt }, at) => ({
      vector: prompt,
      target: targets[at],
      weight: example.weight * (example.follows && isDifficulty(score) ? FOLLOW_UP_PROMPT_WEIGHT : 1),
    }))
    const replies = rows.map(({ example, reply }, at) => ({
      vector: reply,
      target: targets[at],
      weight: example.weight * (example.follows ? 1 : STANDALONE_REPLY_WEIGHT),
    }))

    // Prompts and replies have different kinds of term, so the two fits share no slot.
    const ofPrompts = addRidge(new Float64Array(slotsIn(vocabulary.table)), prompts, PROMPT_PENALTY, PASSES)

    return addRidge(ofPrompts, replies, REPLY_PENALTY, PASSES)
  })

  return lexiconOf(vocabulary, columns)
}
