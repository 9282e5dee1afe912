import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { PROFILES } from '../../src/core/tables'
import { EFFORTS, TIERS } from '../../src/core/tiers'
import { NEW_TWIN } from '../../src/costs/twin'
import { parseFloor } from '../../src/records/floor-file'
import { parseLogLine } from '../../src/records/log'
import { fileNameOf } from '../../src/records/paths'
import { staleKeys } from '../../src/records/retention'
import { parseSessionRecord } from '../../src/records/session-record'
import { parseStatus } from '../../src/records/status'
import { parseTables } from '../../src/records/tables-file'
import { changed, FRESH } from '../../src/routing/state'

const DAY = 24 * 3_600_000

describe('tables.json', () => {
  it('changes the cell that it gives and no other', () => {
    const cell = [fc.constantFrom('haiku', 'opus'), fc.constantFrom(...TIERS), fc.constantFrom(...EFFORTS, null)]
    fc.assert(
      fc.property(...cell, (model, tier, effort) => {
        const expected = structuredClone(PROFILES.default)
        expected.claude.effort[model] = { ...expected.claude.effort[model], [tier]: effort }
        expected.claude.given = [`${model}.${tier}`]
        const text = JSON.stringify({ claude: { effort: { [model]: { [tier]: effort } } } })
        expect(parseTables(text).value).toEqual(expected)
      }),
    )
  })

  it('reads the same with a byte-order mark, CRLF, capitals and stray spaces', () => {
    const typed = '\uFEFF{\r\n" Profile": "Value ", "CLAUDE": {"Models": {"Deep ": " Opus[1M]"}}\r\n}\r\n'
    expect(parseTables(typed)).toEqual(parseTables('{"profile":"value","claude":{"models":{"deep":"opus[1m]"}}}'))
    expect(parseTables(typed).value.claude.models).toMatchObject({ quick: 'haiku', deep: 'opus[1m]' })
  })

  it.each([
    ['{"claude":{"effort":{"opus":{"deep":"huge"}}}}', /^claude\.effort\.opus\.deep must be .* not "huge"/],
    ['{"claude":{"models":{"deep":"opus; rm -rf"}}}', /^claude\.models\.deep must be a plain model id/],
    ['{"claude":{"models":{"deep":"--help"}}}', /^claude\.models\.deep/],
    ['{"claude":{"models":{"hard":"opus"}}}', /claude\.models\.hard/],
    ['{"claude":{},"Claude":{}}', /given once/],
    ['{"claude":', /not valid JSON/],
    ['{"key": hunter2}', /^the file is not valid JSON \(Unexpected token 'h'\)$/],
    ['[]', /must be an object/],
  ])('is refused whole for %s', (text, problem) => {
    expect(parseTables(text)).toEqual({ problem: expect.stringMatching(problem) })
  })
})

it('reads a floor for 24 hours', () => {
  const text = JSON.stringify({ worktree: '/w', tier: 'deep', createdAt: 0 })
  expect([parseFloor(text, DAY - 1)?.tier, parseFloor(text, DAY)]).toEqual(['deep', undefined])
})

it('keeps the newest 200 session records, for a week', () => {
  const recent = Object.fromEntries(Array.from({ length: 201 }, (_, index) => [`s${index}`, 7 * DAY - index]))
  expect(staleKeys(recent, 7 * DAY)).toEqual(['s200'])
  expect(staleKeys({ old: 0, recent: DAY }, 7 * DAY)).toEqual(['old'])
})

it('refuses a session record with any field of the wrong kind', () => {
  const record = routing => ({ format: 2, savedAt: 0, ownModel: 'opus', routing, twin: NEW_TWIN })
  const fields = { session: ['streak', 'declined', 'standing', 'tier', 'floor'], task: ['choice', 'stuck', 'floor'] }
  expect(parseSessionRecord(record(FRESH))).toBeDefined()
  for (const [scope, names] of Object.entries(fields)) {
    for (const name of names) {
      expect(parseSessionRecord(record(changed(FRESH, { [scope]: { [name]: [7] } }))), name).toBeUndefined()
    }
  }
})

it('gives every session id a plain file name', () => {
  fc.assert(fc.property(fc.string({ unit: 'binary' }), id => /^[\w-]*$/.test(fileNameOf(`../${id}`))))
})

it('takes nothing from a file that was cut short', () => {
  const whole = JSON.stringify({ type: 'decision', at: 1, session: 's', worktree: '/w', tier: 'deep', createdAt: 0 })
  for (const parse of [parseLogLine, parseStatus, text => parseFloor(text, 0)]) {
    expect(parse(whole)).toBeDefined()
    fc.assert(fc.property(fc.nat(whole.length - 1), length => parse(whole.slice(0, length)) === undefined))
    fc.assert(fc.property(fc.json(), text => parse(text) === undefined))
  }
})
