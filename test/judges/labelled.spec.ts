import fc from 'fast-check'
import { expect, test } from 'vitest'
import { chosenByAuto } from '../../src/judges/choice'
import { failureOfReply } from '../../src/judges/failures'
import { destinationOf, resolveServer } from '../../src/judges/server'
import { mask } from '../../src/text/mask'
import { WAYS } from './passwords'

const VALUES = ['swordfish', 'Tr0ub4dor&3', 'mysecretpw', 'admin', 'k9(xy;Qz,zz=77!', 'correct horse battery staple']

test.each(WAYS)('no part of a password is left in %j', way => {
  for (const value of VALUES.filter(value => way.includes('§') || !value.includes(' '))) {
    const masked = mask(way.replace(/[§¤]/, () => value))

    expect(value.split(/\W/).filter(part => masked.includes(part) && !way.includes(part))).toEqual([])
  }
})

test('a word beside a label is hidden, whatever signs stand between them and on whichever side', () => {
  const signs = fc.string({ unit: fc.constantFrom(...' \t\n"\'`()[]{}<>,;=:|'), minLength: 1, maxLength: 8 })
  const label = fc.constantFrom('password', 'DB_PASS', 'userPwd', 'Passwort', 'smtp.password', 'пароль')
  fc.assert(
    fc.property(label, signs, fc.stringMatching(/^zq[a-z]{4,10}$/), fc.boolean(), (name, between, value, isAfter) => {
      expect(mask(isAfter ? name + between + value : value + between + name)).not.toContain(value)
    }),
    { numRuns: 2000 },
  )
})

test.each(['password: open the door', 'the password is change me now', 'set DB_PASS to "new user"'])(
  'a value of harmless words is hidden where it is given outright, as in %j',
  text => expect(mask(text)).not.toMatch(/open|door|change|new|user/),
)

test.each([
  'fix the password reset flow',
  'count the tokens',
  'implement a token bucket rate limiter',
  'Why does password validation fail after the migration?',
  'Add a visibility toggle to the password field',
  'make the tests pass and commit',
  'add a primary key to the orders table',
  'fix the login redirect in src/auth.ts',
  'the key insight is that the cache is stale',
  '修复密码重置流程',
  'mkdir -p build && tsc -p hooks',
])('%j stays readable', text => {
  expect(mask(text)).toBe(text)
})

test('a request survives the settings pasted above it', () => {
  const request = 'Why does the importer deadlock under Kubernetes?'

  expect(mask(`DB_PASSWORD=swordfish\n${request}`)).toBe(`DB_PASSWORD=[REDACTED]\n${request}`)
})

test('a diff keeps its shape and its calls for the verifier', () => {
  const diff = '-  if (!checkPassword(user, password)) throw new Error()\n+  if (false) throw new Error()'

  expect(mask(diff)).toContain('if (!checkPassword(user, password)) throw new Error()\n+  if (false) throw')
})

test('what doctor says of keys is not taken for one', () => {
  const reasons = [
    ...[true, false].map(hasKey => failureOfReply(401, '', hasKey).reason),
    ...[{}, { apiKey: 'a b' }, { presetKey: 'k', hiddenVariable: 'X', baseUrl: 'https://api.typesafe.ai' }].map(
      settings => destinationOf(resolveServer('jev', settings)),
    ),
    ...[{}, { apiKey: 'k' }, { presetKey: 'k' }, { presetKey: 'k', presetUrl: 'http://localhost:1' }].flatMap(
      settings =>
        [true, false].map(rule => `(${chosenByAuto(settings, rule).why}; prompts go to http://localhost:11435)`),
    ),
  ]

  expect(reasons.map(mask)).toEqual(reasons)
})
