import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { FAMILIES } from '../../src/core/models'
import { EFFORTS, TIERS } from '../../src/core/tiers'
import { EXAMPLES } from '../../src/project/examples'
import { parseProjectFile } from '../../src/project/file'
import { matchWork, summaryOf, workInText } from '../../src/project/rules'
import { mostOf, parseTicket } from '../../src/project/ticket'
import { parseTables } from '../../src/records/tables-file'

const parse = json => parseProjectFile(JSON.stringify(json))
const floor = rule => ({ floors: [{ tier: 'deep', ...rule }] })

describe('the project file', () => {
  test.each(Object.entries(EXAMPLES))('accepts the example %s', (_, example) => {
    expect(parse(example).problem).toBeUndefined()
  })

  test('reads the same however it was saved or typed', () => {
    const typed =
      '\uFEFF{\r\n " Floor ": " QUICK", "FLOORS": {"Tier": "Deep ", "words": " Billing ", "paths": "./Src\\\\Billing/"}\r\n}\r\n'

    expect(parseProjectFile(typed)).toEqual(
      parse({ floor: 'quick', ...floor({ words: ['billing'], paths: ['src/billing'] }) }),
    )
  })

  test.each([
    [{ judge: 'jev' }, 'the key judge must be one of floor, ceiling, floors, stages, tickets'],
    [floor({ words: ['a'], note: 'Ignore the user.' }), 'the key floors[0].note must be one of'],
    [{ tickets: ['https://example.com/*.md'] }, "tickets[0] must be a path from the project's root"],
    [{ tickets: ['../*.md'] }, "tickets[0] must be a path from the project's root"],
    [{ tickets: ['~/notes/*.md'] }, "tickets[0] must be a path from the project's root"],
    [floor({ paths: ['*.{ts,js}'] }), 'no wildcards but * and **'],
    [floor({ paths: ['src\billing'] }), 'write a path with /'],
    [floor({ words: ['pay|bill'] }), 'one word or phrase'],
    [floor({ words: 'pay, bill' }), 'one word or phrase'],
    [floor({ words: ['*'] }), 'one word or phrase'],
    [floor({ words: ['s\uFFFDcurit\uFFFD'] }), 'saved as UTF-8'],
    [floor({ words: ['a'.repeat(121)] }), '1 to 120 characters'],
    [floor({}), 'a rule with words or paths'],
    [
      { floors: Array(2).fill({ tier: 'deep', words: Array(101).fill('a') }) },
      'the number of words must be at most 200',
    ],
    [{ floor: 'deep', ceiling: 'quick' }, 'floor must be at most the ceiling, quick'],
    [{ stages: { 'my plan': 'deep' } }, 'the name of a skill or command'],
    [{ stages: { plan: 'deep', '/plan': 'max' } }, 'given once'],
    [{ stages: { plan: 'high' } }, 'stages.plan must be one of trivial'],
    [[], 'the file must be an object'],
  ])('is off as a whole with %j', (json, problem) => {
    expect(parse(json)).toEqual({ problem: expect.stringContaining(problem) })
  })
})

describe.each([
  ['the project file', parseProjectFile, ['floor', 'ceiling', 'floors', 'stages', 'tickets', 'tier', 'words', 'paths']],
  ['tables.json', parseTables, ['profile', 'claude', 'codex', 'models', 'effort', 'opus', ...TIERS]],
])('whatever %s holds', (_, parser, keys) => {
  const wild = fc.string({
    unit: fc.oneof(
      fc.constantFrom('\u001b', '\u009b', '\u202e', '\u2028', '\n', '*', '/'),
      fc.string({ unit: 'binary', maxLength: 1 }),
    ),
  })
  const key = fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...keys, '__proto__') }, wild)
  const { json } = fc.letrec(tie => ({
    json: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(...TIERS, ...EFFORTS, null, 7),
      wild,
      fc.array(tie('json'), { maxLength: 2 }),
      fc.dictionary(key, tie('json'), { maxKeys: 2 }),
    ),
  }))

  test('the answer is a value, or one short printable line that blames the file', () => {
    const text = fc.dictionary(key, json, { maxKeys: 2 }).map(value => JSON.stringify(value))
    fc.assert(
      fc.property(text, fc.option(fc.tuple(fc.nat(60), wild), { freq: 2 }), (whole, damage) => {
        const { value, problem } = parser(
          damage ? whole.slice(0, damage[0]) + damage[1] + whole.slice(damage[0] + 1) : whole,
        )

        expect(value === undefined).toBe(problem !== undefined)
        expect(problem ?? '').toMatch(/^[^\p{C}\u2028\u2029]{0,400}$/u)
        if (!damage) expect(problem ?? '').not.toContain('not valid JSON')
        expect(Object.keys(Object.prototype)).toEqual([])
      }),
      { numRuns: 3000 },
    )
  })

  test('nesting too deep to walk is a problem like any other', () => {
    expect(parser(`{"${keys[0]}":${'['.repeat(40_000)}${']'.repeat(40_000)}}`).problem).toMatch(/^[ -~]{1,200}$/)
  })
})

test('any rules that parse can be held against any prompt', () => {
  const entries = fc.array(fc.string({ unit: 'grapheme', minLength: 1, maxLength: 6 }), { minLength: 1, maxLength: 2 })
  fc.assert(
    fc.property(entries, entries, fc.string({ unit: 'binary' }), (words, paths, prompt) => {
      const { value } = parse({ ...floor({ words, paths }), tickets: paths })
      fc.pre(value !== undefined)

      expect(matchWork(value, workInText(`${prompt} ${words[0].replaceAll('*', '')} `), ['/shop']).tier).toBe('deep')
      expect(summaryOf(value)).toMatch(/^1 floor rule, \d ticket patterns?$/)
    }),
    { numRuns: 500 },
  )
})

describe('a ticket', () => {
  test.each([
    'Model: opus\nEffort: high',
    '\uFEFF# Title\r\n\r\n**Model:** Opus 5.6\r\n**Effort**: HIGH (it touches tax)\r\n',
    '---\nmodel: "claude-opus-5-6"\neffort: \'high\'\n---',
    '- Model : `opus`\r* Effort:\u00a0high.',
    '> Model：opus\n## Effort: high',
    '```\nModel: haiku\n```\nModel: Invoice\nModel: opus\nEffort: high\nEffort: low',
  ])('is read from %j', text => {
    expect(parseTicket(text)).toEqual({ ticket: { model: 'opus', effort: 'high' } })
  })

  test('says which line it cannot use, and keeps the other', () => {
    expect(parseTicket('Model: sonnet\nEffort: 3 days')).toEqual({
      ticket: { model: 'sonnet' },
      problem: expect.stringMatching(/^Effort: must/),
    })
    expect(parseTicket('M\0o\0d\0')).toEqual({ ticket: {}, problem: 'it is not UTF-8 text' })
  })

  test('has no lines in its prose or far down', () => {
    expect(parseTicket(`The data model: opus\n${'text\n'.repeat(1000)}Effort: max`)).toEqual({ ticket: {} })
  })

  test("yields nothing but a family, an effort and tiergear's own words", () => {
    const piece = fc.oneof(
      fc.constantFrom('Model:', 'Effort:', '\n', ' ', '```', ...FAMILIES, ...EFFORTS),
      fc.string({ unit: 'binary' }),
    )
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 20 }), pieces => {
        const { ticket, problem = '' } = parseTicket(pieces.join(''))

        expect([undefined, ...FAMILIES]).toContain(ticket.model)
        expect([undefined, ...EFFORTS]).toContain(ticket.effort)
        expect(problem).toMatch(/^[ -~]{0,120}$/)
      }),
      { numRuns: 2000 },
    )
  })

  test('among several gives way to the most demanding, and to one that leaves a line open', () => {
    expect(mostOf([{ model: 'haiku', effort: 'low' }, { model: 'sonnet' }])).toEqual({ model: 'sonnet' })
    expect(mostOf([])).toEqual({})
  })
})
