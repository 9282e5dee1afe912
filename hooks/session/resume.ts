import type { EngineInterface } from 'claude-code'
import { isCommandRow } from '../../src/host/commands'
import { type FinishedTurn, type Memory, NO_MEMORY, remember, withPick } from '../../src/judges/memory'
import { isPlainModelId } from '../../src/records/tables-file'
import type { Configuration } from './facts'
import { type Past, reclaimOwnModel } from './own-model'
import type { Session } from './state'
import { readRecord } from './store'

const MESSAGES_READ = 200

async function readPast($: EngineInterface, id: string): Promise<Past> {
  const [own, kept, parent] = await Promise.all([
    readRecord($, id),
    $.state.get({ plugin: 'tiergear', key: 'ownModel' }),
    $.state.get({ plugin: 'tiergear', key: 'sessionId' }),
  ])
  const record = own ?? (parent.value ? await readRecord($, parent.value) : undefined)

  return { record, ownModel: [own?.ownModel, kept.value].find(isPlainModelId) }
}

/** The last exchanges, read back from the conversation because no file of tiergear's holds its text. */
export async function recall($: EngineInterface, taskAge: number | undefined): Promise<Memory> {
  const messages = await $.session.messages({ last: MESSAGES_READ })
  const turns: FinishedTurn[] = []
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

  return turns.slice(taskAge === undefined ? 0 : -taskAge - 1).reduce(remember, NO_MEMORY)
}

export async function resume($: EngineInterface, session: Session, configuration: Configuration): Promise<void> {
  const { conversation } = session
  const past = await readPast($, session.id)
  const { record } = past
  const isOnOwnModel = await reclaimOwnModel($, session, configuration, past)
  if (record?.routing.session.hasSent) conversation.restore(record)
  else conversation.ranUnrouted(conversation.facts.ownModel)
  const { isManual, pick, tier } = conversation.routing.session
  // Manual drops the task, and the first prompt after it is the next one. The transcript would bring the old one back.
  const isTaskDropped = record?.taskAge === undefined && (isManual || pick)
  const memory = isTaskDropped ? NO_MEMORY : await recall($, record?.taskAge)
  conversation.state.memory = pick && tier ? withPick(memory, tier) : memory
  if (!isOnOwnModel) conversation.apply({ kind: 'manualChange' })
  else if (tier) conversation.apply({ kind: 'resumed' })
}
