import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { putProgramsOnPath } from './programs'
import type { World } from './world'

export type CodexRequest = { model: string; reasoning?: { effort?: string } }

const OFF = [
  'daemon_auto_start',
  'daemon_updates',
  'in_app_updates',
  'plugins',
  'remote_plugin',
  'apps',
  'api_key_model_discovery',
  'unbounded_connection_retries',
  'shell_snapshot',
]

const EVENTS = [
  { type: 'response.created', response: { id: 'resp_1' } },
  {
    type: 'response.output_item.done',
    item: { type: 'message', role: 'assistant', id: 'msg_1', content: [{ type: 'output_text', text: 'Done.' }] },
  },
  {
    type: 'response.completed',
    response: { id: 'resp_1', usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
  },
]

const configFor = (port: number): string => `check_for_update_on_startup = false
model_provider = "loopback"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
${OFF.map(feature => `features.${feature} = false`).join('\n')}
[model_providers.loopback]
name = "loopback"
base_url = "http://127.0.0.1:${port}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`

/** Points the real Codex at a Responses API on loopback, and gives the list that its requests are added to. */
export async function startCodexApi(world: World): Promise<CodexRequest[]> {
  const requests: CodexRequest[] = []
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || request.url !== '/v1/responses') return void response.writeHead(404).end()
    requests.push((await json(request)) as CodexRequest)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(EVENTS.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
  })
  await new Promise<void>(resolve => server.listen(0, '127.0.0.1', resolve))
  world.onClose(() => server.close().closeAllConnections())
  world.write('codex/config.toml', configFor((server.address() as AddressInfo).port))
  world.env.CODEX_HOME = join(world.root, 'codex')
  putProgramsOnPath(world)

  return requests
}
