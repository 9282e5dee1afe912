import { TIERS, type Tier } from '../core/tiers'
import type { Verdict } from '../core/verdict'

export const FLAGS = ['stuck', 'follows', 'newTask'] as const
type Flag = (typeof FLAGS)[number]

/** How the questions are put to a remote judge. Field names refer to a `Disclosure`. */
export type Rubric = { question: string; tiers: Record<Tier, string>; flags: Record<Flag, string> }

export const FULL_RUBRIC: Rubric = {
  question:
    'A person sent next_prompt to a coding agent. How much skill and thought does the work that it sets off demand? ' +
    'Judge the work, never the length, tone or language of the message. A long run of simple steps stays simple. ' +
    'A message that only approves or continues takes the level of the work proposed in the last exchange.',
  tiers: {
    trivial:
      'Nothing to decide, and a slip would be seen at once. Examples: "thanks", "which port does it use?", ' +
      '"run the tests", "commit and push", correcting a typo, changing a single value.',
    quick:
      'A small job where it is already clear what to change and where. Examples: "add a --quiet flag", ' +
      'fixing a compiler error that is quoted, "what does this function do?", updating the README, one plain test.',
    standard:
      'Everyday engineering that takes some reading and a few decisions. Examples: "add pagination to the orders ' +
      'page", a bug fix across several files, a test suite for one module, a local refactor, reviewing a short diff.',
    deep:
      'The cause is unknown, something must be designed, or an error would be expensive. Examples: "why does this ' +
      'deadlock under load?", a bug that earlier fixes missed, planning a feature, comparing designs, a security ' +
      'review, a data migration, performance work, executing a long plan.',
    max:
      'Seldom: work at the limit of what the strongest model can do. Examples: architecting or rewriting an entire ' +
      'system, auditing a whole code base, inventing an algorithm or a proof, tracing data loss in a distributed system.',
  },
  flags: {
    stuck: 'Does next_prompt report that what the agent just tried did not work, or was not what was wanted?',
    follows:
      'Is the work impossible to tell from next_prompt alone, because it only approves, says to continue, ' +
      "or answers the agent's question?",
    newTask: 'Are there earlier exchanges, and does next_prompt turn to a task that has nothing to do with them?',
  },
}

/** For Laya, which silently cuts a question whose instructions and options pass 192 tokens together. */
export const BRIEF_RUBRIC: Rubric = {
  question: 'How hard is the coding work that next_prompt asks for?',
  tiers: {
    trivial: 'Nothing to decide: thanks, a lookup, run a command, commit, fix a typo',
    quick: 'Small and clear: one edit, a quoted compiler error, explain a function',
    standard: 'Everyday work: a feature or bug fix in several files, tests, a refactor',
    deep: 'Unknown cause or design: a stubborn bug, planning, concurrency, security',
    max: 'Extreme: rewrite a whole system, audit everything, invent an algorithm',
  },
  flags: {
    stuck: 'Does next_prompt say that the last attempt failed?',
    follows: 'Is next_prompt only an approval, "continue" or an answer?',
    newTask: 'Does next_prompt start a task unrelated to the earlier ones?',
  },
}

/** Judges round their numbers. Further from 1 than this, the five are no distribution. */
const SUM_TOLERANCE = 0.25

const isProbability = (value: unknown): value is number => typeof value === 'number' && value >= 0 && value <= 1

/** The verdict that a judge's numbers make, read by name, or nothing if one is missing or is no probability. */
export function verdictFrom(ofTier: (tier: Tier) => unknown, ofFlag: (flag: Flag) => unknown): Verdict | undefined {
  const chances = TIERS.map(ofTier)
  const [stuck, follows, newTask] = FLAGS.map(ofFlag)
  if (!chances.every(isProbability)) return undefined
  if (!isProbability(stuck) || !isProbability(follows) || !isProbability(newTask)) return undefined
  const sum = chances.reduce((total, chance) => total + chance, 0)
  if (Math.abs(sum - 1) > SUM_TOLERANCE) return undefined
  const tiers = Object.fromEntries(chances.map((chance, rank) => [TIERS[rank], chance / sum])) as Verdict['tiers']

  return { tiers, stuck, follows, newTask }
}
