import type { ToolUse } from '../../src/conversation/loop'
import { modelNamed } from '../../src/core/models'
import { parseEffort } from '../../src/core/tiers'
import type { SentRequest } from '../../src/costs/cache'
import { promptSize, type Tokens, tokensOf } from '../../src/costs/tokens'
import { isManualChange, isModelChange } from '../../src/host/commands'
import { OwnModel } from '../../src/replay/own-model'
import type { LoggedPrompt, LoggedTurn, MainRequest } from '../../src/replay/transcript'
import { type Meaning, meaningOf, outputIn } from './messages'
import type { Block, Message, Notice, Response, Row } from './rows'

/** What the transcripts of one replay share. `seen` holds the reader that first met each id. */
export type History = { since: number; seen: Map<string, number>; readers: number }

const newTurn = (prompt?: LoggedPrompt): LoggedTurn => ({ prompt, steps: [], reply: '' })

/** Gathers one transcript's rows into turns. */
export class TurnReader {
  private turn = newTurn()
  /** The turn's requests by id: a response is logged as a row per block, and the last has its full output count. */
  private readonly requests = new Map<string, SentRequest & { toolUses?: ToolUse[] }>()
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
    else if (row.isSidechain) return undefined
    else if (row.type === 'user') return this.message(row)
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
  private admit(id: string | undefined, at: number): boolean | undefined {
    const { seen, since } = this.history
    const reader = id === undefined ? undefined : seen.get(id)
    if (id === undefined) return at >= since
    if (reader === this.number || this.copied.has(id)) return undefined
    if (reader === undefined) seen.set(id, this.number)
    else this.copied.add(id)

    return reader === undefined && at >= since
  }

  private message(row: Message): LoggedTurn | undefined {
    const meaning = meaningOf(row)
    if (meaning?.kind !== 'prompt') return void this.output(meaning, row)
    const isCounted = this.admit(row.uuid, row.timestamp)
    if (isCounted === undefined) return undefined
    const { text, isTyped, isCommand } = meaning
    const ended = this.turn
    this.mode = row.permissionMode ?? this.mode
    if (!isCommand) this.ownModel.prompted()
    this.requests.clear()
    this.turn = newTurn({
      session: row.sessionId,
      id: row.uuid,
      at: row.timestamp,
      text,
      isTyped,
      isCommand,
      isCounted,
      isAttended: !row.entrypoint?.startsWith('sdk'),
      mode: this.mode,
    })

    return ended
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
    const isCounted = this.admit(row.uuid, row.timestamp)
    if (isCounted === undefined) return
    this.turn.steps.push({ kind: 'compaction', at: row.timestamp, size: row.compactMetadata?.preTokens, isCounted })
  }

  private response(row: Response): void {
    const { id = row.uuid, usage, content } = row.message
    const tokens = tokensOf(usage, usage.cache_creation?.ephemeral_1h_input_tokens)
    // An error that Claude Code words as a response was no request.
    if (promptSize(tokens) === 0) return
    const known = id === undefined ? undefined : this.requests.get(id)
    if (known && tokens.output >= known.tokens.output) known.tokens = tokens
    const request = known ?? this.request(row, id, tokens)
    if (!request) return
    if (id !== undefined) this.requests.set(id, request)
    if (!row.isSidechain) for (const block of content) this.block(block, request)
  }

  private request(
    row: Response,
    id: string | undefined,
    tokens: Tokens,
  ): (SentRequest & { toolUses?: ToolUse[] }) | undefined {
    const { timestamp: at, message } = row
    const isCounted = this.admit(id, at)
    if (isCounted === undefined) return undefined
    const [model, effort] = [modelNamed(message.model), parseEffort(row.effort)]
    if (row.isSidechain) {
      const request = { kind: 'subagent', at, model, effort, tokens, isCounted } as const
      this.turn.steps.push(request)

      return request
    }
    const { own, isSwitch } = this.ownModel.answered({ model, effort, isSkill: row.attributionSkill !== undefined })
    const request: MainRequest = {
      kind: 'main',
      at,
      model,
      effort,
      tokens,
      isCounted,
      own,
      mode: this.mode,
      toolUses: [],
    }
    if (isSwitch && !this.isModelFixed) this.turn.steps.push({ kind: 'manualChange', isModelFixed: false })
    this.turn.steps.push(request)

    return request
  }

  private block({ type, text, name, input }: Block, request: { toolUses?: ToolUse[] }): void {
    if (type === 'text' && text) this.turn.reply = text
    if (type === 'tool_use' && name) request.toolUses?.push({ name, input })
  }
}
