import type { EngineInterface } from 'claude-code'
import { isCommandRow } from '../src/host/commands'
import { type Memory, NO_MEMORY, remember, type Turn } from '../src/judges/conversation'

const MESSAGES_READ = 200

/** The last exchanges of a resumed conversation, read back from it because no file of tiergear's holds them. */
export async function recall($: EngineInterface, firstPrompt: string | undefined): Promise<Memory> {
  const messages = await $.session.messages({ last: MESSAGES_READ })
  const turns: Turn[] = []
  for (const { role, text, toolUses, toolResults } of Array.isArray(messages) ? messages : []) {
    const turn = turns.at(-1)
    if (role === 'user' && text && !toolResults?.length && !isCommandRow(text)) {
      turns.push({ prompt: text, reply: '', tools: [], requests: 0, isTyped: true, filesEdited: 0 })
    } else if (role === 'assistant' && turn) {
      turn.reply = text || turn.reply
      turn.tools = [...new Set([...turn.tools, ...toolUses.map(use => use.tool)])]
      turn.requests += 1
    }
  }

  return turns.reduce(remember, { ...NO_MEMORY, firstPrompt })
}
