import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { meaningOf } from '../../bin/replay/messages'
import { parseRow } from '../../bin/replay/rows'
import { newHistory, TurnReader } from '../../bin/replay/turn-reader'
import { transcriptOf } from '../rig/transcript'

function meaning(content, fields = {}) {
  const row = { type: 'user', uuid: 'u', sessionId: 's', timestamp: '2027-01-01', message: { content }, ...fields }

  return meaningOf(parseRow(JSON.stringify(row)) as never)
}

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
      const reader = new TurnReader(newHistory(0))
      for (const line of rows) {
        const row = parseRow(JSON.stringify(JSON.parse(line), (name, found) => (name === key ? value : found)))
        if (row && row !== 'damaged') reader.push(row)
      }
      expect(reader.end().steps.every(step => 'tokens' in step && step.tokens.output >= 0)).toBe(true)
    }),
  )
})
