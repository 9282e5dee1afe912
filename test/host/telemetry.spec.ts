import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { print } from '../rig/headless'
import { carefulWorld } from '../rig/test-world'
import { delegate, RENAME, rejection, write } from './delegating'

/** An OTLP collector on loopback, and the environment that points Claude Code at it. */
async function startCollector() {
  const bodies: string[] = []
  const server = createServer(async (request, response) => {
    bodies.push(await text(request))
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}')
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const env = {
    CLAUDE_CODE_ENABLE_TELEMETRY: '1',
    OTEL_LOGS_EXPORTER: 'otlp',
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  }
  const events = () =>
    bodies
      .flatMap(body => JSON.parse(body).resourceLogs)
      .flatMap(({ scopeLogs }) => scopeLogs)
      .flatMap(({ logRecords }) => logRecords)
      .filter(({ body }) => body.stringValue === 'claude_code.plugin_event')
      .map(({ attributes }) => Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]])))

  return { env, events }
}

test('a decision reaches the collector, even from a run of one prompt', async () => {
  const { env, events } = await startCollector()
  await print(await carefulWorld({ env }), '[quick] Say narwhal.')

  expect(events()).toMatchObject([
    {
      plugin_event_name: 'decision',
      'plugin_attr.by': 'manual',
      'plugin_attr.tier': 'quick',
      'plugin_attr.model': 'sonnet',
      'plugin_attr.effort': 'low',
      'plugin_attr.reason': 'marker',
    },
  ])
  expect(JSON.stringify(events())).not.toMatch(/narwhal|REDACTED/)
})

test("a subagent's decisions go too, with nobody's text even where the operator logs prompts", async () => {
  const { env, events } = await startCollector()
  const logsAll = {
    OTEL_LOG_USER_PROMPTS: '1',
    OTEL_LOG_ASSISTANT_RESPONSES: '1',
    OTEL_LOG_TOOL_DETAILS: '1',
    OTEL_LOG_TOOL_CONTENT: '1',
  }
  await delegate({
    env: { ...env, ...logsAll },
    prompt: 'Hand out the narwhal.',
    jobs: [{ prompt: `${RENAME} narwhal`, replies: project => [write(`${project}/sum.js`, 'narwhal')] }],
    reviews: [rejection('narwhal'), rejection('narwhal')],
  })

  expect(events().map(event => event.plugin_event_name)).toEqual(
    expect.arrayContaining(['decision', 'delegation', 'verdict', 'escalation']),
  )
  expect(events().find(event => event.plugin_event_name === 'delegation')).toMatchObject({
    'plugin_attr.tier': 'trivial',
    'plugin_attr.model': 'haiku',
    'plugin_attr.judge': 'haiku',
  })
  expect(JSON.stringify(events())).not.toMatch(/narwhal|REDACTED/)
})
