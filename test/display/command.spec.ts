import fc from 'fast-check'
import { expect, test } from 'vitest'
import { TIERS } from '../../src/core/tiers'
import { parseCommand } from '../../src/display/command'

test('letter case and stray spaces change nothing', () => {
  const commands = ['', 'manual', 'on', 'off', 'accept', 'decline', 'doctor', ...TIERS, ...TIERS.map(t => `floor ${t}`)]
  const typed = fc.constantFrom(...commands).chain(text => fc.tuple(fc.constant(text), fc.mixedCase(fc.constant(text))))
  fc.assert(
    fc.property(typed, fc.constantFrom(' ', '  ', '\t', '\r\n', '\u00a0'), ([clean, cased], space) => {
      expect(parseCommand(clean).kind).not.toBe('mistake')
      expect(parseCommand(space + cased.replace(' ', space) + space)).toEqual(parseCommand(clean))
    }),
  )
})

test.each([
  ['floor', 'floor needs a tier.'],
  ['floor manual', '"manual" is not a tier.'],
  ['floors', '"floors" is not something /tiergear does.'],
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
