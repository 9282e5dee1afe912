import { valueAt } from '../core/json'
import { parseTier, TIERS, type Tier } from '../core/tiers'
import { askJson, type Complete } from './ask-json'
import { disclose, FULL_ROOM, type Redact, type Room } from './disclosure'
import type { Exchange, JudgeCall, Question } from './judge'
import { FULL_RUBRIC } from './rubric'

/** A finished turn: what was asked, and what answering it took. */
export type DoneWork = Pick<Exchange, 'reply' | 'tools' | 'requests'> & { question: Question; filesEdited: number }

const ROOM: Room = { ...FULL_ROOM, prompt: 1500, lastReply: 600, exchanges: 1 }
const TIMEOUT_MS = 30_000

const INSTRUCTIONS = [
  'Each record is a finished turn of a coding agent, with what the work then took. Give the level of each.',
  FULL_RUBRIC.question,
  ...TIERS.map(tier => `${tier}: ${FULL_RUBRIC.tiers[tier]}`),
  "Under each record's name, give the name of its level.",
].join('\n')

const nameOf = (index: number): string => `turn_${index + 1}`

async function recordOf({ question, reply, ...took }: DoneWork, redact: Redact): Promise<object | undefined> {
  const [asked, answered] = await Promise.all([
    disclose(question, ROOM, redact),
    disclose({ prompt: reply }, { ...ROOM, prompt: ROOM.lastReply }, redact),
  ])
  if (!asked || !answered) return undefined
  const work = { requests: took.requests, files_edited: took.filesEdited, last_words: answered.next_prompt }

  // The tier that tiergear chose is left out, or its teacher would only agree with it.
  return { next_prompt: asked.next_prompt, recent_exchanges: asked.recent_exchanges, work }
}

/** Asks Haiku for the tier of each turn, in one call. Never throws. `call` is absent when nothing was sent. */
export async function labelTurns(
  turns: readonly DoneWork[],
  complete: Complete,
  redact: Redact,
): Promise<{ tiers: (Tier | undefined)[]; call?: JudgeCall }> {
  const records = await Promise.all(turns.map(turn => recordOf(turn, redact)))
  if (records.includes(undefined)) return { tiers: [] }
  const { usage, model, ...reply } = await askJson(complete, {
    model: 'haiku',
    instructions: INSTRUCTIONS,
    data: Object.fromEntries(records.map((record, index) => [nameOf(index), record])),
    fields: Object.fromEntries(turns.map((_, index) => [nameOf(index), { type: 'string', enum: TIERS }])),
    maxTokens: 256,
    timeoutMs: TIMEOUT_MS,
  })
  const tiers = 'value' in reply ? turns.map((_, index) => parseTier(valueAt(reply.value, nameOf(index)))) : []

  return { tiers, call: { judge: 'haiku', ms: 0, outcome: tiers.some(Boolean) ? 'verdict' : 'failed', model, usage } }
}
