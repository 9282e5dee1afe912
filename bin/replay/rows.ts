import * as z from 'zod'
import { isObject, valueAt } from '../../src/core/json'
import { estimatedPriceOf, type Tokens, tokensOf, WEB_SEARCH_PRICE } from '../../src/costs/tokens'

const count = z.number().nonnegative()
const text = z.string().optional().catch(undefined)
const flag = z.boolean().optional().catch(undefined)
const time = z.string().transform(Date.parse).pipe(z.number())

const Block = z.object({
  type: z.string(),
  text,
  name: text,
  input: z.unknown().optional(),
  id: text,
  tool_use_id: text,
  is_error: flag,
  content: z.unknown().optional(),
})
const Content = z.union([z.array(Block), z.string().transform((text): Block[] => [{ type: 'text', text }])])
export type Block = z.infer<typeof Block>

const Counts = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count.nullish(),
  cache_creation_input_tokens: count.nullish(),
  cache_creation: z.object({ ephemeral_1h_input_tokens: count.nullish() }).nullish(),
})
const Billed = Counts.extend({
  speed: text,
  inference_geo: text,
  server_tool_use: z.object({ web_search_requests: count.nullish() }).nullish().catch(undefined),
  iterations: z
    .array(Counts.extend({ type: text, model: text }))
    .nullish()
    .catch(undefined),
})

const countsOf = (usage: z.infer<typeof Counts>): Tokens =>
  tokensOf(usage, usage.cache_creation?.ephemeral_1h_input_tokens)

/** A response's tokens with all that Claude Code charges for beside them. An advisor's call is an iteration of its own. */
export function billedTokensOf(usage: z.infer<typeof Billed>): Tokens {
  const isUsOnly = usage.inference_geo === 'us'
  const advice = (usage.iterations ?? []).filter(({ type }) => type === 'advisor_message')
  const searches = (usage.server_tool_use?.web_search_requests ?? 0) * WEB_SEARCH_PRICE
  const extra = advice.reduce(
    (sum, each) => sum + estimatedPriceOf(each.model ?? '', { ...countsOf(each), isUsOnly }),
    searches,
  )

  return { isFast: usage.speed === 'fast', isUsOnly, extra, ...countsOf(usage) }
}

const ResponseRow = z.object({
  type: z.literal('assistant'),
  timestamp: time,
  uuid: text,
  isSidechain: flag,
  effort: text,
  attributionSkill: text,
  sessionId: text,
  requestId: text,
  agentId: text,
  /** The Agent call that a subagent's row came under, where the parent's transcript holds it. */
  callId: text,
  message: z.object({
    id: text,
    model: z.string(),
    content: Content,
    usage: Billed,
  }),
})
export type ResponseRow = z.infer<typeof ResponseRow>

const Message = z.object({
  type: z.literal('user'),
  timestamp: time,
  uuid: z.string(),
  sessionId: z.string(),
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  permissionMode: text,
  promptSource: text,
  entrypoint: text,
  cwd: text,
  agentId: text,
  origin: z.object({ kind: text }).optional().catch(undefined),
  message: z.object({ content: Content }),
})
export type Message = z.infer<typeof Message>

const Notice = z.object({
  type: z.literal('system'),
  timestamp: time,
  uuid: text,
  isSidechain: flag,
  sessionId: text,
  subtype: text,
  content: text,
  compactMetadata: z.object({ preTokens: count.optional() }).optional(),
})
export type Notice = z.infer<typeof Notice>

const Attachment = z.object({
  type: z.literal('attachment'),
  isSidechain: flag,
  attachment: z.object({ type: z.string(), identity: z.object({ modelId: text }).optional().catch(undefined) }),
})

const SHAPES = { assistant: ResponseRow, user: Message, system: Notice, attachment: Attachment }
export type Row = z.infer<(typeof SHAPES)[keyof typeof SHAPES]>

/** Some versions log a subagent's responses inside the main transcript's progress rows. */
function unwrapped(json: Record<string, unknown>): Record<string, unknown> {
  const inner = json.type === 'progress' && isObject(json.data) ? json.data.message : undefined

  const parent = { sessionId: json.sessionId, agentId: valueAt(json.data, 'agentId'), callId: json.parentToolUseID }

  return isObject(inner) && inner.type === 'assistant' ? { ...inner, ...parent, isSidechain: true } : json
}

/** A transcript's line. Undefined for a kind of row that says nothing of prompts or cost. */
export function parseRow(line: string): Row | 'damaged' | undefined {
  let json: unknown
  try {
    json = JSON.parse(line)
  } catch {
    return 'damaged'
  }
  if (!isObject(json)) return 'damaged'
  const row = unwrapped(json)
  if (typeof row.type !== 'string' || !Object.hasOwn(SHAPES, row.type)) return undefined

  return SHAPES[row.type as keyof typeof SHAPES].safeParse(row).data ?? 'damaged'
}
