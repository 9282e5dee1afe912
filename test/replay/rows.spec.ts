import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, it } from 'vitest'
import { linesOf } from '../../bin/replay/lines'
import { meaningOf } from '../../bin/replay/messages'
import { parseRow } from '../../bin/replay/rows'
import { TurnReader } from '../../bin/replay/turn-reader'
import { transcriptOf } from '../rig/transcript'

const folder = mkdtempSync(join(tmpdir(), 'tiergear-rows-'))
afterAll(() => rmSync(folder, { recursive: true }))

function linesIn(text) {
  writeFileSync(join(folder, 'file'), text)

  return [...linesOf(join(folder, 'file'))]
}

function meaning(content, fields = {}) {
  const row = { type: 'user', uuid: 'u', sessionId: 's', timestamp: '2027-01-01', message: { content }, ...fields }

  return meaningOf(parseRow(JSON.stringify(row)) as never)
}

describe('lines', () => {
  it('come back whole, whatever their characters and endings', () => {
    const lines = fc.array(fc.string({ unit: 'grapheme' }).map(text => JSON.stringify({ text })))
    fc.assert(
      fc.property(lines, fc.constantFrom('\n', '\r\n', '\n\n'), (given, ending) => {
        expect(linesIn(`\uFEFF${given.join(ending)}`)).toEqual(given)
      }),
    )
  })

  it('may be longer than a read', () => {
    const given = ['a', '語'.repeat(1_000_000), 'b']
    expect(linesIn(given.join('\n')).map(line => line.length)).toEqual([1, 1_000_000, 1])
  })

  it('leave out tool results, but not a prompt or a response that quotes one', () => {
    const message = { role: 'user', content: [{ tool_use_id: 't', type: 'tool_result' }] }
    const rows = [
      { type: 'user', message },
      { type: 'user', message: { role: 'user', content: JSON.stringify(message) } },
      { message: { role: 'assistant', content: [{ type: 'tool_use', input: message }] } },
    ].map(row => JSON.stringify(row))
    expect(linesIn(rows.join('\n'))).toEqual(rows.slice(1))
  })
})

describe('a user row', () => {
  it('is typed text without what an editor added', () => {
    const blocks = ['<ide_opened_file>a.ts</ide_opened_file>', 'fix it'].map(text => ({ type: 'text', text }))
    expect(meaning(blocks)).toEqual({ kind: 'prompt', text: 'fix it', isTyped: true, isCommand: false })
  })

  it('is a command with its arguments', () => {
    const text =
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>'
    expect(meaning(text)).toMatchObject({ text: '/review 12', isCommand: true })
  })

  it('is not typed when it is a notification', () => {
    expect(meaning('<task-notification>done</task-notification>')).toMatchObject({ isTyped: false })
    expect(meaning('done', { origin: { kind: 'peer' }, isMeta: true })).toMatchObject({ isTyped: false })
  })

  it.each([
    ['<command-name>/clear</command-name>', {}],
    ['<bash-input>ls</bash-input>', {}],
    ['[Request interrupted by user]', {}],
    ['A skill', { isMeta: true }],
    ['A summary', { isCompactSummary: true }],
  ])('starts no turn when it is %s', (text, fields) => expect(meaning(text, fields)).toBeUndefined())
})

it('reads a real row with any field spoilt, without throwing', () => {
  const rows = transcriptOf([{ prompt: 'hi', requests: 2 }])
    .trim()
    .split('\n')
  const keys = ['type', 'message', 'timestamp', 'uuid', 'content', 'usage', 'model', 'id', 'input', 'output_tokens']
  fc.assert(
    fc.property(fc.constantFrom(...keys), fc.jsonValue(), (key, value) => {
      const reader = new TurnReader({ since: 0, seen: new Map(), readers: 0 })
      for (const line of rows) {
        const row = parseRow(JSON.stringify(JSON.parse(line), (name, found) => (name === key ? value : found)))
        if (row && row !== 'damaged') reader.push(row)
      }
      expect(reader.end().steps.every(step => 'tokens' in step && step.tokens.output >= 0)).toBe(true)
    }),
  )
})
