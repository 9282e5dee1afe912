import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, it } from 'vitest'
import { type LineOptions, linesOf } from '../../bin/lines'
import { isBulk } from '../../bin/replay/bulk'

const folder = mkdtempSync(join(tmpdir(), 'tiergear-lines-'))
afterAll(() => rmSync(folder, { recursive: true }))

function linesIn(text: string, options?: LineOptions): string[] {
  writeFileSync(join(folder, 'file'), text)

  return [...linesOf(join(folder, 'file'), options)]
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

  it('may be longer than a read, with a character across its edge', () => {
    const given = ['설계🙂'.repeat(300_000), 'short', '界'.repeat(400_001), 'last']

    expect(linesIn(given.join('\n')).map((line, at) => line === given[at])).toEqual([true, true, true, true])
  })
})

describe("a transcript's bulk", () => {
  const place = { parentUuid: null, isSidechain: false, cwd: 'C:\\Users\\zoë' }
  const result = { role: 'user', content: [{ tool_use_id: 't', type: 'tool_result', content: 'ok' }] }
  const BULK = [
    { ...place, type: 'user', message: result },
    { ...place, type: 'progress', data: { type: 'hook_progress' } },
    { ...place, type: 'progress', data: { message: { type: 'user', message: result } } },
    { ...place, attachment: { type: 'todo_reminder' }, type: 'attachment' },
    { ...place, type: 'system', subtype: 'turn_duration' },
    { type: 'file-history-snapshot', snapshot: {} },
  ]
  const response = (block: object) => ({ type: 'assistant', message: { role: 'assistant', content: [block] } })
  const WANTED = [
    ...BULK.flatMap(bulk => [
      response({ type: 'tool_use', input: bulk }),
      { type: 'user', message: { role: 'user', content: JSON.stringify(bulk) } },
      { type: 'user', message: { role: 'user', content: 'hi' }, origin: bulk },
    ]),
    response({ tool_use_id: 't', type: 'web_search_tool_result' }),
    { type: 'progress', data: { type: 'agent_progress', message: response({ type: 'text', text: 'hi' }) } },
    { type: 'attachment', attachment: { type: 'model', identity: { type: 'id' } } },
    { type: 'attachment', attachment: { type: 'plan_mode_exit' } },
    { type: 'system', subtype: 'local_command' },
    { type: 'system', subtype: 'compact_boundary' },
  ]

  it('is skipped as Claude Code writes it', () => {
    expect(linesIn(BULK.map(row => JSON.stringify(row)).join('\n'), { isSkipped: isBulk })).toEqual([])
  })

  it('takes no other row with it, in whatever order the keys come', () => {
    fc.assert(
      fc.property(fc.infiniteStream(fc.nat()), ranks => {
        const shuffled = (_: string, value: unknown) => {
          if (value?.constructor !== Object) return value
          const ranked = Object.entries(value).map(entry => ({ entry, rank: ranks.next().value }))

          return Object.fromEntries(ranked.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry))
        }
        const lines = WANTED.map(row => JSON.stringify(row, shuffled))

        expect(linesIn(lines.join('\n'), { isSkipped: isBulk })).toEqual(lines)
      }),
    )
  })
})
