import { filled, valueAt } from '../../src/core/json'
import { modelNamed } from '../../src/core/models'
import { parseEffort } from '../../src/core/tiers'
import { MINUTE_MS } from '../../src/core/time'
import { promptSize, type Tokens } from '../../src/costs/tokens'
import { isManualChange, isModelChange } from '../../src/host/commands'
import type { Brief } from '../../src/judges/embedded/brief'
import { OwnModel } from '../../src/replay/own-model'
import type {
  LoggedCall,
  LoggedPrompt,
  LoggedRequest,
  LoggedTurn,
  MainRequest,
  SubagentRequest,
} from '../../src/replay/transcript'
import { type Meaning, meaningOf, outputIn } from './messages'
import { type Block, billedTokensOf, type Message, type Notice, type ResponseRow, type Row } from './rows'

/** Claude Code's own agents, whose definitions name no model. Of any other, a transcript does not say. */
const BUILT_IN_AGENTS: readonly string[] = ['general-purpose', 'Explore', 'Plan']
/** Enough of a brief to find its call by. */
const BRIEF_KEY_CHARS = 300
/** A summary's own file ends at most this long before the compaction is logged. */
const SUMMARY_LAG_MS = 15 * MINUTE_MS

/** What the transcripts of one replay share. */
export type History = {
  since: number
  /** Each prompt and response that has been met, with its time and the reader that met it. */
  seen: Map<string, { at: number; reader: number }>
  readers: number
  /** The Agent calls that named no model, by their id and by the start of their brief. */
  briefs: Map<string, Brief>
  /** When each summary that has a file of its own was written, by session. */
  summaries: Map<string, number[]>
}

export const newHistory = (since: number): History => ({
  since,
  seen: new Map(),
  readers: 0,
  briefs: new Map(),
  summaries: new Map(),
})

const newTurn = (prompt?: LoggedPrompt): LoggedTurn => ({ prompt, steps: [], reply: '' })

/** Gathers one transcript's rows into turns. */
export class TurnReader {
  private turn = newTurn()
  /** The turn's requests: a response is logged as a row per block, and the last has its full output count. */
  private readonly requests = new Map<string, LoggedRequest | undefined>()
  private readonly calls = new Map<string, LoggedCall>()
  private readonly briefs = new Map<string, Brief | undefined>()
  private readonly copied = new Set<string>()
  private readonly ownModel = new OwnModel()
  private readonly number: number
  private mode?: string
  private isModelFixed = false

  constructor(private readonly history: History) {
    this.number = history.readers++
  }

  /** Returns the turn that `row` brings to an end. */
  push(row: Row): LoggedTurn | undefined {
    if (row.type === 'assistant') this.response(row)
    else if (row.type === 'user') return this.message(row)
    else if (row.isSidechain) return undefined
    else if (row.type === 'system') this.notice(row)
    else {
      const { type, identity } = row.attachment
      if (type === 'model' && identity?.modelId) this.ownModel.announce(modelNamed(identity.modelId))
      if (type === 'plan_mode' || type === 'plan_mode_reentry') this.mode = 'plan'
      if (type === 'plan_mode_exit' && this.mode === 'plan') this.mode = undefined
    }

    return undefined
  }

  /** The turn that the transcript ends on. */
  end(): LoggedTurn {
    return this.turn
  }

  /** Whether a row counts. Undefined when this same transcript has already had it. */
  private admit(key: string | undefined, at: number): boolean | undefined {
    const { seen, since } = this.history
    if (key === undefined) return at >= since
    const met = seen.get(key)
    if (met?.reader === this.number || this.copied.has(key)) return undefined
    if (met) this.copied.add(key)
    else seen.set(key, { at, reader: this.number })

    return !met && at >= since
  }

  private message(row: Message): LoggedTurn | undefined {
    const { content } = row.message
    for (const { tool_use_id = '', is_error, content: result } of content) {
      const call = is_error ? this.calls.get(tool_use_id) : undefined
      // Where the error's text was not kept, it is taken for a failure, which can only cost more.
      if (call) call.error = resultTextOf(result) || 'Exit code 1\n.'
    }
    const meaning = meaningOf(row)
    const { prompt, steps } = this.turn
    if (row.isSidechain) return void this.brief(row.agentId, content[0]?.text)
    if (row.isMeta && !meaning && prompt?.isCommand && steps.length === 0) prompt.body ??= content[0]?.text
    if (meaning?.kind !== 'prompt') return void this.output(meaning, row)
    const isCounted = this.admit(row.uuid, row.timestamp)
    if (isCounted === undefined) return undefined
    const { text, isTyped, isCommand } = meaning
    const { sessionId: session, uuid: id, timestamp: at, cwd: folder } = row
    const ended = this.turn
    const isAttended = !row.entrypoint?.startsWith('sdk')
    this.mode = row.permissionMode ?? this.mode
    if (!isCommand) this.ownModel.prompted()
    this.requests.clear()
    this.calls.clear()
    this.turn = newTurn({ session, id, at, text, isTyped, isCommand, isCounted, isAttended, mode: this.mode, folder })

    return ended
  }

  private brief(agentId: string | undefined, text: string | undefined): void {
    if (agentId && text && !this.briefs.has(agentId))
      this.briefs.set(agentId, this.history.briefs.get(text.slice(0, BRIEF_KEY_CHARS)))
  }

  private output(meaning: Meaning | undefined, row: Message | Notice): void {
    if (!meaning || !isManualChange(meaning.text) || this.admit(row.uuid, row.timestamp) === undefined) return
    if (isModelChange(meaning.text)) this.isModelFixed = /plan mode|opusplan/i.test(meaning.text)
    this.ownModel.changedByHand()
    this.turn.steps.push({ kind: 'manualChange', isModelFixed: this.isModelFixed })
  }

  private notice(row: Notice): void {
    if (row.subtype === 'local_command') this.output(outputIn(row.content ?? ''), row)
    if (row.subtype !== 'compact_boundary') return
    const at = row.timestamp
    const isCounted = this.admit(row.uuid, at)
    const isBilled =
      this.history.summaries.get(row.sessionId ?? '')?.some(written => Math.abs(at - written) < SUMMARY_LAG_MS) ?? false
    if (isCounted !== undefined)
      this.turn.steps.push({ kind: 'compaction', at, size: row.compactMetadata?.preTokens, isCounted, isBilled })
  }

  private response(row: ResponseRow): void {
    const tokens = billedTokensOf(row.message.usage)
    // An error that Claude Code words as a response was no request.
    if (promptSize(tokens) === 0) return
    // A relay may give every response one id, but the rows of one response also agree on the size of its prompt.
    const key = `${row.message.id ?? row.uuid} ${row.requestId ?? promptSize(tokens)}`
    if (!this.requests.has(key)) this.requests.set(key, this.request(row, key, tokens))
    const request = this.requests.get(key)
    if (!request) return
    if (tokens.output >= request.tokens.output) request.tokens = tokens
    for (const block of row.message.content) this.block(block, request, row.isSidechain)
  }

  /** With no request id, a main row that has an earlier one's id and size is a copy only if it has its time too. */
  private keyOf(row: ResponseRow, key: string): string {
    const met = this.history.seen.get(key)

    return !met || row.requestId || row.isSidechain || met.at === row.timestamp ? key : `${key} ${row.timestamp}`
  }

  private request(row: ResponseRow, key: string, tokens: Tokens): LoggedRequest | undefined {
    const { timestamp: at, message, sessionId: session } = row
    const isCounted = this.admit(this.keyOf(row, key), at)
    if (isCounted === undefined) return undefined
    const sent = { model: modelNamed(message.model), effort: parseEffort(row.effort) }
    const request = { at, tokens, isCounted, session, toolUses: [], ...sent }
    const step = row.isSidechain ? this.ofSubagent(row, request) : this.ofMainLoop(row, request)
    this.turn.steps.push(step)

    return step
  }

  private ofSubagent({ agentId = '', callId = '' }: ResponseRow, request: LoggedRequest): SubagentRequest {
    return { ...request, kind: 'subagent', agentId, brief: this.briefs.get(agentId) ?? this.history.briefs.get(callId) }
  }

  private ofMainLoop(row: ResponseRow, request: LoggedRequest): MainRequest {
    const { model, effort } = request
    const { own, isSwitch } = this.ownModel.answered({ model, effort, isSkill: row.attributionSkill !== undefined })
    if (isSwitch && !this.isModelFixed) this.turn.steps.push({ kind: 'manualChange', isModelFixed: false })

    return { kind: 'main', own, mode: this.mode, ...request }
  }

  private block({ type, text, name, input, id }: Block, request: LoggedRequest, isSidechain?: boolean): void {
    if (type === 'text' && text && !isSidechain) this.turn.reply = text
    if (type !== 'tool_use' || !name) return
    const call = { name, input, id }
    request.toolUses.push(call)
    if (id) this.calls.set(id, call)
    if (name !== 'Agent' && name !== 'Task') return
    const [agent = 'general-purpose', description, prompt] = ['subagent_type', 'description', 'prompt'].map(field =>
      filled(valueAt(input, field)),
    )
    if (!prompt || !BUILT_IN_AGENTS.includes(agent) || valueAt(input, 'model') || valueAt(input, 'effort')) return
    for (const key of [id, prompt.slice(0, BRIEF_KEY_CHARS)])
      if (key) this.history.briefs.set(key, { agent, description, prompt })
  }
}

const resultTextOf = (content: unknown): string =>
  [content]
    .flat()
    .map(part => (typeof part === 'string' ? part : (filled(valueAt(part, 'text')) ?? '')))
    .join('\n')
