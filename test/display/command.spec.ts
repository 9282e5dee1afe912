import fc from 'fast-check'
import { expect, test } from 'vitest'
import { TIERS } from '../../src/core/tiers'
import { completionsOf, HELP, parseCommand } from '../../src/display/command'
import { nearMarkerNote } from '../../src/display/near-marker'

test('letter case and stray spaces change nothing', () => {
  const commands = [
    '',
    'manual',
    'on',
    'off',
    'accept',
    'decline',
    'doctor',
    'why',
    'frugal',
    'sonnet',
    'ceiling none',
    ...TIERS,
    ...TIERS.map(t => `floor ${t}`),
  ]
  const typed = fc.constantFrom(...commands).chain(text => fc.tuple(fc.constant(text), fc.mixedCase(fc.constant(text))))
  fc.assert(
    fc.property(typed, fc.constantFrom(' ', '  ', '\t', '\r\n', '\u00a0'), ([clean, cased], space) => {
      expect(parseCommand(clean).kind).not.toBe('mistake')
      expect(parseCommand(space + cased.replace(' ', space) + space)).toEqual(parseCommand(clean))
    }),
  )
})

test.each([
  ['floor', 'floor needs a tier, or none.'],
  ['floor manual', '"manual" is not a tier. The tiers are trivial, quick, standard, deep, max.'],
  ['floors', '"floors" is not a command, but floor is.'],
  ['deep please', '"deep please" is not something /tiergear does.'],
])('%s is a mistake that names its cause', (args, problem) => {
  expect(parseCommand(args)).toEqual({ kind: 'mistake', problem })
})

test('a mistake is quoted short and printable', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), text => {
      expect(parseCommand(`x\x1b${text}`)).toEqual({
        kind: 'mistake',
        problem: expect.stringMatching(/^\P{Cc}{1,80}$/u),
      })
    }),
  )
})

test('every word that help lists is completed, and is a command', () => {
  const words = HELP.match(/(?<=^\/tiergear )[a-z|]+/gm).flatMap(each => each.split('|'))

  expect(words).toEqual(expect.arrayContaining(['auto', 'sonnet', 'ceiling', 'forget']))
  for (const word of words) {
    expect(completionsOf(`/tiergear ${word.slice(0, 2)}`).map(({ text }) => text)).toContain(word)
    expect(parseCommand(/floor|ceiling/.test(word) ? `${word} deep` : word).kind).not.toBe('mistake')
  }
  expect(completionsOf('/tiergear ceiling s')).toEqual([{ text: 'standard' }])
})

test.each([
  ['[depe] fix it', '[deep]'],
  ['[sonet] fix it', '[sonnet]'],
  ['[Hard] fix it', '[deep]'],
  ['[opus 5.6] fix it', '[opus]'],
  ['[quickk] fix it', '[quick]'],
  ['fix it [deep]', 'only at the start'],
])('%s gets a note', (prompt, note) => expect(nearMarkerNote(prompt)).toContain(note))

test.each([
  '[WIP] fix it',
  '[fix] it',
  '[Image #1] what is this?',
  '[deep](https://example.com)',
  '[ ] a task',
  '[error] boom',
])('%s gets no note', prompt => expect(nearMarkerNote(prompt)).toBeUndefined())
