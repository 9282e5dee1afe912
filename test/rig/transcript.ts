export type MadeTurn = {
  prompt: string
  /** Seconds since the last request. */
  pause?: number
  requests?: number
  model?: string
  /** Tokens that the conversation grows by before the turn's first request. */
  growth?: number
  reply?: string
  /** What each tool call returns. */
  result?: string
  /** Further fields of the prompt's row. */
  fields?: object
  /** Rows to put before the prompt. Each is given an id and a time. */
  before?: object[]
}

export type MadeSession = { id?: string; startedAt?: number; ttl?: '5m' | '1h' }

export const MADE = { firstTokens: 20_000, growth: 1000, output: 500 }

/** A transcript as Claude Code writes one, with a row for each block of a response and a cache for each model. */
export function transcriptOf(turns: MadeTurn[], { id = 'session', startedAt, ttl = '1h' }: MadeSession = {}): string {
  const lines: string[] = []
  const caches = new Map<string, { at: number; tokens: number }>()
  let now = startedAt ?? Date.now() - 86_400_000
  let size = 0
  const add = (row: object): void => {
    const timestamp = new Date(now).toISOString()
    lines.push(JSON.stringify({ isSidechain: false, ...row, uuid: `${id}-${lines.length}`, timestamp, sessionId: id }))
  }

  function usageOn(model: string): object {
    const cache = caches.get(model)
    const isWarm = cache && now - cache.at < (ttl === '1h' ? 3_600_000 : 300_000) && cache.tokens <= size
    const read = isWarm ? cache.tokens : 0
    caches.set(model, { at: now, tokens: size })

    return {
      input_tokens: 0,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: size - read,
      cache_creation: { [`ephemeral_${ttl}_input_tokens`]: size - read },
    }
  }

  for (const { model = 'claude-opus-5-6', requests = 1, reply = 'Done.', result = 'ok', ...turn } of turns) {
    now += (turn.pause ?? 20) * 1000
    for (const row of turn.before ?? []) add(row)
    add({ type: 'user', message: { role: 'user', content: turn.prompt }, ...turn.fields })
    for (let step = 0; step < requests; step++) {
      now += 1000
      size += (step === 0 ? turn.growth : undefined) ?? (size === 0 ? MADE.firstTokens : MADE.growth)
      const [name, usage, isLast] = [`${id}_${lines.length}`, usageOn(model), step === requests - 1]
      const respond = (block: object, output_tokens: number): void =>
        add({
          type: 'assistant',
          message: {
            id: `msg_${name}`,
            role: 'assistant',
            model,
            content: [block],
            usage: { ...usage, output_tokens },
          },
        })
      respond({ type: 'thinking', thinking: 'Let me see.' }, 1)
      respond(
        isLast ? { type: 'text', text: reply } : { type: 'tool_use', id: name, name: 'Read', input: {} },
        MADE.output,
      )
      if (!isLast)
        add({
          type: 'user',
          message: { role: 'user', content: [{ tool_use_id: name, type: 'tool_result', content: result }] },
        })
    }
  }

  return `${lines.join('\n')}\n`
}
