import { z } from 'zod'
import { isObject } from '../../src/core/json'

const count = z.number().nonnegative()
const text = z.string().optional().catch(undefined)
const flag = z.boolean().optional().catch(undefined)
const time = z.string().transform(Date.parse).pipe(z.number())

const Block = z.object({
  type: z.string(),
  text,
  name: text,
  input: z.unknown().optional(),
})
const Content = z.union([z.array(Block), z.string().transform((text): Block[] => [{ type: 'text', text }])])
export type Block = z.infer<typeof Block>

const Response = z.object({
  type: z.literal('assistant'),
  timestamp: time,
  uuid: text,
  isSidechain: flag,
  effort: text,
  attributionSkill: text,
  message: z.object({
    id: text,
    model: z.string(),
    content: Content,
    usage: z.object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count.nullish(),
      cache_creation_input_tokens: count.nullish(),
      cache_creation: z.object({ ephemeral_1h_input_tokens: count.nullish() }).nullish(),
    }),
  }),
})
export type Response = z.infer<typeof Response>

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
  origin: z.object({ kind: text }).optional().catch(undefined),
  message: z.object({ content: Content }),
})
export type Message = z.infer<typeof Message>

const Notice = z.object({
  type: z.literal('system'),
  timestamp: time,
  uuid: text,
  isSidechain: flag,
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

const SHAPES = { assistant: Response, user: Message, system: Notice, attachment: Attachment }
export type Row = z.infer<(typeof SHAPES)[keyof typeof SHAPES]>

/** Some versions log a subagent's responses inside the main transcript's progress rows. */
function unwrapped(json: Record<string, unknown>): Record<string, unknown> {
  const inner = json.type === 'progress' && isObject(json.data) ? json.data.message : undefined

  return isObject(inner) && inner.type === 'assistant' ? { ...inner, isSidechain: true } : json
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
