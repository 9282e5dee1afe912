import { randomUUID } from 'node:crypto'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { type CachedBody, promptCache } from './cache'

type Block = { type: string; text?: string; content?: string | Block[] }
type Message = { role: string; content: string | Block[]; output_config?: { effort?: string } }
type Body = {
  model: string
  messages: Message[]
  system?: Block[]
  tools?: { name: string; description?: string }[]
  stream?: boolean
  max_tokens: number
  output_config?: { effort?: string; format?: unknown }
}

export type ApiRequest = {
  /**
   * `side` is a request with no tools: a title, a judge, a verifier. `subagent` is one with an agent's id in its
   * headers, which the fork of a skill that the user typed does not have.
   */
  kind: 'main' | 'subagent' | 'side'
  agentId?: string
  model: string
  /** The effort in force: the last one that a message carries, else the request's own. */
  effort?: string
  /** `opus/high`, or `haiku/-` with no effort. */
  route: string
  /** The text of everything after the last assistant message, tool results included. */
  input: string
  isToolStep: boolean
  /** `performance.now()` on arrival. */
  at: number
  headers: IncomingHttpHeaders
  body: Body
  /** What it was billed, once it is answered. */
  usage?: Record<string, unknown>
}

export type Reply = {
  text?: string
  tools?: { name: string; input: unknown }[]
  /** Merged over usage worked out from the request's size and the prompt cache. */
  usage?: Record<string, unknown>
  /** Answer with this error status instead. */
  status?: number
  headers?: Record<string, string>
  delayMs?: number
  /** Holds the response open after its text until this settles. */
  holdUntil?: Promise<unknown>
  /** In place of `end_turn` or `tool_use`. */
  stopReason?: string
  /** The response has no content at all. */
  isEmpty?: boolean
  /** After its text, the stream ends with an error event of this status's type, or the connection is cut. */
  breaksWith?: number | 'cut'
}

export type Script = (request: ApiRequest) => Reply | undefined | Promise<Reply | undefined>
/** `skewMs` moves the cache's clock on. */
export type Api = { url: string; requests: ApiRequest[]; script: Script; skewMs: number; close: () => void }

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}

function errorOf(status: number, message = 'Scripted failure.'): object {
  return { type: ERROR_TYPES[status] ?? 'api_error', message }
}

function textOf(content: string | Block[] | undefined): string {
  return typeof content === 'string' ? content : (content ?? []).map(b => b.text ?? textOf(b.content)).join('\n')
}

function describe(body: Body, headers: IncomingHttpHeaders): ApiRequest {
  const effort = (body.messages.findLast(message => message.output_config?.effort) ?? body).output_config?.effort
  const fresh = body.messages.slice(body.messages.findLastIndex(message => message.role === 'assistant') + 1)
  const agentId = headers['x-claude-code-agent-id']?.toString()

  return {
    kind: !body.tools?.length ? 'side' : agentId ? 'subagent' : 'main',
    agentId,
    model: body.model,
    effort,
    route: `${/haiku|sonnet|opus|fable/.exec(body.model)?.[0] ?? body.model}/${effort ?? '-'}`,
    input: fresh.map(message => textOf(message.content)).join('\n'),
    isToolStep: fresh.some(({ content }) => Array.isArray(content) && content.some(b => b.type === 'tool_result')),
    at: performance.now(),
    headers,
    body,
  }
}

async function respond(out: ServerResponse, request: ApiRequest, reply: Reply, id: string): Promise<void> {
  const words = reply.text ?? (reply.tools || reply.isEmpty ? undefined : 'Done.')
  const content = [
    ...(words === undefined ? [] : [{ type: 'text', text: words }]),
    ...(reply.tools ?? []).map((tool, index) => ({ type: 'tool_use', id: `toolu_${id}_${index}`, ...tool })),
  ]
  const stop_reason = reply.stopReason ?? (reply.tools ? 'tool_use' : 'end_turn')
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: request.model, usage: reply.usage }
  if (!request.body.stream) {
    out.writeHead(200, { 'content-type': 'application/json', ...reply.headers })
    out.end(JSON.stringify({ ...message, content, stop_reason }))
    return
  }
  const send = (type: string, data: object): boolean =>
    out.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
  out.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers })
  send('message_start', { message: { ...message, content: [] } })
  for (const [index, block] of content.entries()) {
    const [empty, delta] =
      'input' in block
        ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]
        : [{ text: '' }, { type: 'text_delta', text: block.text }]
    send('content_block_start', { index, content_block: { ...block, ...empty } })
    send('content_block_delta', { index, delta })
    await reply.holdUntil
    if (reply.breaksWith === 'cut') return void out.write('', () => out.destroy())
    if (reply.breaksWith) {
      send('error', { error: errorOf(reply.breaksWith) })
      return void out.end()
    }
    send('content_block_stop', { index })
  }
  send('message_delta', { delta: { stop_reason }, usage: reply.usage })
  send('message_stop', {})
  out.end()
}

/** A Messages API on loopback that records each request and answers as `script` says (by default, "Done."). */
export async function startApi(script: Script = () => undefined): Promise<Api> {
  const requests: ApiRequest[] = []
  const usageIn = promptCache(() => Date.now() + api.skewMs)

  function billed(request: ApiRequest, reply: Reply): Reply {
    const prompt = usageIn(request.body as CachedBody)
    // A test that gives its own count of writes has them last five minutes, unless it says otherwise.
    if (reply.usage?.cache_creation_input_tokens !== undefined) prompt.cache_creation = undefined
    const output_tokens = Math.min(request.kind === 'side' ? 20 : 200, request.body.max_tokens)
    request.usage = { ...prompt, output_tokens, ...reply.usage }

    return { ...reply, usage: request.usage }
  }

  const server = createServer(async (incoming, out) => {
    const raw = await readText(incoming).catch(() => '')
    if (!raw || !/^\/v1\/messages(\?|$)/.test(incoming.url ?? '')) return void out.writeHead(404).end()
    const request = describe(JSON.parse(raw), incoming.headers)
    requests.push(request)
    const id = randomUUID().replaceAll('-', '')
    const reply = (await api.script(request)) ?? {}
    if (reply.delayMs) await sleep(reply.delayMs)
    const status = reply.status ?? (reply.breaksWith && !request.body.stream ? 529 : undefined)
    if (!status) {
      return respond(out, request, billed(request, reply), id)
    }
    const error = errorOf(status, reply.text)
    out.writeHead(status, { 'content-type': 'application/json', ...reply.headers })
    out.end(JSON.stringify({ type: 'error', error }))
  })
  await new Promise<void>(resolve => server.listen(0, '127.0.0.1', resolve))
  const api: Api = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    script,
    skewMs: 0,
    close: () => server.close().closeAllConnections(),
  }

  return api
}
