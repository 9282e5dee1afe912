import { createHash } from 'node:crypto'

/** How far back from a breakpoint the API looks for an entry. */
const LOOKBACK = 20
const LIFETIMES_MS = { '5m': 300_000, '1h': 3_600_000 }

type Mark = { ttl?: keyof typeof LIFETIMES_MS }
type Block = { type?: string; text?: string; cache_control?: Mark }
export type CachedBody = {
  model: string
  tools?: Block[]
  system?: Block[]
  messages: { role: string; content: string | Block[]; output_config?: unknown }[]
  output_config?: { effort?: string }
}

/** The conversation up to and including one position. */
type Prefix = { hash: string; tokens: number; mark?: Mark }

const unmarked = (value: unknown): string =>
  JSON.stringify(value, (key, held) => (key === 'cache_control' ? undefined : held))

/** Tools, system and messages in order. A run of tool calls, or of their results, is one position. */
function prefixesOf({ model, tools = [], system = [], messages, output_config }: CachedBody): Prefix[] {
  const prefixes: Prefix[] = []
  let last: Prefix & { type?: string } = { hash: model, tokens: 0 }
  const add = (block: Block, context = ''): void => {
    const text = unmarked(block)
    const hash = createHash('sha1').update(`${last.hash}${context}${text}`).digest('hex')
    if (block.type === last.type && block.type?.startsWith('tool_')) prefixes.pop()
    last = { hash, tokens: last.tokens + Math.ceil(text.length / 4), mark: block.cache_control, type: block.type }
    prefixes.push(last)
  }
  // The first line of the system prompt names the request, and is no part of what is cached.
  for (const block of [...tools, ...system.filter(({ text }) => !text?.startsWith('x-anthropic-billing'))]) add(block)
  // A change of the request's own effort loses the messages. Where messages carry it, Claude Code still repeats the latest
  // there, for `/effort` too, and its documentation says that the cache is kept.
  if (!messages.some(message => message.output_config)) last.hash += output_config?.effort ?? ''
  for (const { role, content, output_config: carried } of messages) {
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content
    for (const block of blocks.length > 0 ? blocks : [{}]) add(block, role + JSON.stringify(carried))
  }

  return prefixes
}

/** A prompt cache by the API's documented rules. Given a request, it returns the usage of its prompt. */
export function promptCache(clock: () => number): (body: CachedBody) => Record<string, unknown> {
  const entries = new Map<string, { until: number; lifeMs: number }>()

  return body => {
    const now = clock()
    const prefixes = prefixesOf(body)
    const isAlive = ({ hash }: Prefix): boolean => (entries.get(hash)?.until ?? 0) > now
    const marked = prefixes.flatMap((prefix, at) => (prefix.mark ? [{ ...prefix, at }] : []))
    const hit = marked
      .flatMap(({ at }) => prefixes.slice(Math.max(0, at + 1 - LOOKBACK), at + 1).findLast(isAlive) ?? [])
      .at(-1)
    const entry = hit && entries.get(hit.hash)
    if (entry) entry.until = now + entry.lifeMs

    const written = { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 0 }
    let cached = hit?.tokens ?? 0
    for (const { hash, tokens, mark } of marked) {
      const ttl = mark?.ttl ?? '5m'
      entries.set(hash, { until: now + LIFETIMES_MS[ttl], lifeMs: LIFETIMES_MS[ttl] })
      written[`ephemeral_${ttl}_input_tokens`] += Math.max(0, tokens - cached)
      cached = Math.max(cached, tokens)
    }

    return {
      input_tokens: (prefixes.at(-1)?.tokens ?? 0) - cached,
      cache_read_input_tokens: hit?.tokens ?? 0,
      cache_creation_input_tokens: cached - (hit?.tokens ?? 0),
      cache_creation: written,
    }
  }
}
