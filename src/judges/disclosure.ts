import { cut } from '../text/cut'
import { mask } from '../text/mask'
import type { Question } from './judge'

/** How many characters of each text a judge is sent, and how many exchanges and tool names. */
export type Room = {
  prompt: number
  firstPrompt: number
  lastReply: number
  olderText: number
  exchanges: number
  tools: number
}

export const FULL_ROOM: Room = {
  prompt: 4000,
  firstPrompt: 500,
  lastReply: 1500,
  olderText: 400,
  exchanges: 3,
  tools: 12,
}

const TOOL_NAME_LENGTH = 60
/** A reply's question, which the next prompt answers, is usually at its end. */
const LAST_REPLY_START_SHARE = 0.2

/** A second masking, by the host's own rules. If it rejects, nothing may be sent. */
export type Redact = (text: string) => Promise<string>

/** All that leaves the process about a conversation. The prompt comes first, since a small judge drops the end. */
export type Disclosure = {
  next_prompt: string
  recent_exchanges?: { user: string; assistant: string; tools: string[] }[]
  first_prompt?: string
  files_edited?: number
  repeated_failures?: number
  current_tier?: string
  current_effort?: string
}

/** Resolves to nothing when the text could not be masked. */
export async function disclose(question: Question, room: Room, redact?: Redact): Promise<Disclosure | undefined> {
  const safe = async (text: string, budget: number, startShare?: number): Promise<string> => {
    if (text === '') return ''
    const masked = mask(text)

    return cut(redact ? await redact(masked) : masked, budget, startShare)
  }

  try {
    const { prompt, conversation } = question
    const disclosure: Disclosure = { next_prompt: await safe(prompt, room.prompt) }
    if (!conversation || room.exchanges === 0) return disclosure

    const exchanges = conversation.exchanges.slice(-room.exchanges).map(async (exchange, index, all) => ({
      user: await safe(exchange.prompt, room.olderText),
      assistant: await (index === all.length - 1
        ? safe(exchange.reply, room.lastReply, LAST_REPLY_START_SHARE)
        : safe(exchange.reply, room.olderText)),
      tools: exchange.tools.slice(0, room.tools).map(name => cut(mask(name), TOOL_NAME_LENGTH)),
    }))

    return {
      ...disclosure,
      recent_exchanges: await Promise.all(exchanges),
      first_prompt: await safe(conversation.firstPrompt, room.firstPrompt),
      files_edited: conversation.filesEdited,
      repeated_failures: conversation.repeatedFailures,
      current_tier: conversation.tier,
      current_effort: conversation.effort,
    }
  } catch {
    return undefined
  }
}
