import type { Route } from '../core/routes'
import type { Tier } from '../core/tiers'
import { certainOf, isNewTask, type Verdict } from '../core/verdict'
import { cut } from '../text/cut'
import { mask } from '../text/mask'
import { recently } from '../text/recently'
import type { Exchange, Question } from './judge'

const EXCHANGES_KEPT = 3
const LAUNCHES_KEPT = 20
const FIRST_PROMPT_CHARS = 2000

/**
 * What is remembered of a conversation for the judge. Its texts are masked and of bounded length.
 * `taskAge` counts the exchanges since `firstPrompt`, by which that is found again in the transcript.
 */
export type Memory = {
  firstPrompt?: string
  exchanges: readonly Exchange[]
  filesEdited: number
  taskAge?: number
  /** The latest calls whose work reports back later, each with the verdict on the turn that made it. */
  launches?: readonly { id?: string; verdict?: Verdict }[]
}

const masked = recently(mask)

export const NO_MEMORY: Memory = { exchanges: [], filesEdited: 0 }

/** A finished turn. `isTyped` is false for a notification or another session's message, which cannot begin a task. */
export type FinishedTurn = Exchange & { isTyped: boolean; filesEdited: number }

export function remember(memory: Memory, { isTyped, filesEdited, ...exchange }: FinishedTurn): Memory {
  const prompt = masked(exchange.prompt)
  const beginsTask = isTyped && (!memory.firstPrompt || (exchange.verdict && isNewTask(exchange.verdict)))

  return {
    firstPrompt: beginsTask ? cut(prompt, FIRST_PROMPT_CHARS) : memory.firstPrompt,
    exchanges: [...memory.exchanges, { ...exchange, prompt, reply: masked(exchange.reply) }].slice(-EXCHANGES_KEPT),
    launches: memory.launches,
    taskAge: beginsTask ? 0 : memory.taskAge === undefined ? undefined : memory.taskAge + 1,
    filesEdited: (beginsTask ? 0 : memory.filesEdited) + filesEdited,
  }
}

export function questionOf(prompt: string, memory: Memory, { tier, effort }: Route, repeatedFailures = 0): Question {
  const { firstPrompt, exchanges, filesEdited } = memory
  if (firstPrompt === undefined && exchanges.length === 0) return { prompt }

  return {
    prompt,
    conversation: { firstPrompt: firstPrompt ?? prompt, exchanges, filesEdited, repeatedFailures, tier, effort },
  }
}

/** A pick overrules the last verdict, which a follow-up would otherwise inherit and so undo the pick. */
export function withPick(memory: Memory, tier: Tier): Memory {
  const last = memory.exchanges.slice(-1).map(exchange => ({ ...exchange, verdict: certainOf(tier) }))

  return { ...memory, exchanges: [...memory.exchanges.slice(0, -1), ...last] }
}

export function withLaunch(memory: Memory, id: string | undefined, verdict: Verdict | undefined): Memory {
  return { ...memory, launches: [...(memory.launches ?? []), { id, verdict }].slice(-LAUNCHES_KEPT) }
}

/** The verdict on the work that a notification belongs to: the call that it names, else the last that could have sent it. */
export function verdictBehind(
  { launches = [], exchanges }: Memory,
  toolUseId: string | undefined,
): Verdict | undefined {
  return (launches.findLast(({ id }) => id === toolUseId) ?? launches.at(-1) ?? exchanges.at(-1))?.verdict
}
