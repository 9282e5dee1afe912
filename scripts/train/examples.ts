import { readFileSync } from 'node:fs'
import { z } from 'zod'
import { rankOf, TIERS } from '../../src/core/tiers'
import type { Verdict } from '../../src/core/verdict'
import { type Reading, read } from '../../src/judges/embedded/signals'
import type { Exchange, Question } from '../../src/judges/judge'
import { CUES } from './cues'
import { groupBy } from './statistics'

const EARLIER_EXCHANGES = 3
const FIRST_PROMPT_CHARACTERS = 2000
const HABIT_CHARACTERS = 80

const Row = z.object({
  id: z.string(),
  repo: z.string(),
  session: z.string(),
  lang: z.string(),
  prompt: z.string(),
  previousReply: z.string().nullable(),
  tier: z.enum(TIERS),
  follows: z.boolean(),
  stuck: z.boolean(),
  midSession: z.boolean().optional(),
  newTask: z.boolean().optional(),
  work: z.object({ toolCalls: z.number() }).optional(),
  requests: z.array(z.unknown()).optional(),
})
export type Row = z.infer<typeof Row>

export type Example = Row & {
  /** Examples of one owner never sit on both sides of a fold. */
  owner: string
  isWritten: boolean
  rank: number
  /** Less than 1 for a prompt that its owner repeats, so that one person's habit does not count as many people's. */
  weight: number
  /** The turns before this one, oldest first. */
  earlier: readonly Example[]
  firstPrompt: string
  reading: Reading
}

export function readJsonLines<Line>(path: string, shape: z.ZodType<Line>): Line[] {
  return readFileSync(path, 'utf8')
    .split('\n')
    .flatMap((line, at) => {
      if (line.trim() === '') return []
      try {
        return [shape.parse(JSON.parse(line.trim()))]
      } catch (cause) {
        throw new Error(`${path}, line ${at + 1}: ${cause instanceof z.ZodError ? z.prettifyError(cause) : cause}`)
      }
    })
}

/** The question as the plugin would ask it. A turn with no record of its requests counts as one request. */
export function questionOf(example: Omit<Example, 'reading'>, verdicts?: Verdicts): Question {
  const { prompt, earlier, firstPrompt } = example
  if (earlier.length === 0) return { prompt }
  const exchanges = earlier.map(
    (turn, at): Exchange => ({
      prompt: turn.prompt,
      reply: (earlier[at + 1] ?? example).previousReply ?? '',
      tools: [],
      requests: turn.requests?.length ?? 1,
      verdict: verdicts?.get(turn),
    }),
  )

  return { prompt, conversation: { firstPrompt, exchanges, filesEdited: 0, repeatedFailures: 0 } }
}

export type Verdicts = Map<Example, Verdict | undefined>

export const ownerOf = ({ repo }: Pick<Row, 'repo'>): string => repo.split('/')[0] ?? repo
const habitOf = (row: Row): string => `${ownerOf(row)} ${row.prompt.slice(0, HABIT_CHARACTERS).toLowerCase()}`

export function examplesOf(rows: readonly Row[], isWritten: boolean): Example[] {
  const sessions = new Map<string, Example[]>()
  const repeats = new Map(groupBy(rows, habitOf).flatMap(same => same.map(row => [row, same.length])))

  return rows.map(row => {
    const before = sessions.get(row.session) ?? []
    const turn = {
      ...row,
      owner: ownerOf(row),
      weight: (repeats.get(row) ?? 1) ** -0.5,
      isWritten,
      rank: rankOf(row.tier),
      earlier: before.slice(-EARLIER_EXCHANGES),
      firstPrompt: (before[0] ?? row).prompt.slice(0, FIRST_PROMPT_CHARACTERS),
    }
    const example = { ...turn, reading: read(questionOf(turn), CUES) }
    sessions.set(row.session, [...before, example])

    return example
  })
}

export const readCorpus = (path: string): Example[] => examplesOf(readJsonLines(path, Row), false)
