import { generateKeyPairSync } from 'node:crypto'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { cut, GAP } from '../../src/text/cut'
import { mask } from '../../src/text/mask'

const brokenText = fc.string({ unit: fc.constantFrom('a', ' ', '語', '😀', '\ud83d', '\ude00'), maxLength: 80 })

describe('cut', () => {
  test('leaves a text that fits as it is', () => {
    expect(cut('short 😀', 8)).toBe('short 😀')
  })

  test('keeps the start and the end, in the shares asked for', () => {
    expect(cut('abcdefghijklmnopqrstuvwxyz', 13)).toBe('abcde … vwxyz')
    expect(cut('abcdefghijklmnopqrstuvwxyz', 13, 0.2)).toBe('ab … stuvwxyz')
  })

  test('gives well-formed text within the budget, whatever it is given', () => {
    fc.assert(
      fc.property(brokenText, fc.nat(60), fc.double({ min: 0, max: 1, noNaN: true }), (text, budget, share) => {
        const short = cut(text, budget, share)
        expect(short.length).toBeLessThanOrEqual(budget)
        expect(short.isWellFormed()).toBe(true)
      }),
    )
  })

  test('drops a character whole and never replaces it', () => {
    fc.assert(
      fc.property(fc.integer({ min: 4, max: 60 }), budget => {
        expect(cut('😀'.repeat(40), budget).replace(GAP, '')).toMatch(/^(😀)*$/u)
      }),
    )
  })
})

// Put together here, so that no scanner takes this file for a leak.
const made = (prefix: string, length: number) => prefix + 'q7Zk2Vx9Lm4Tb8Rw'.repeat(8).slice(0, length)

describe('mask', () => {
  test.each([
    ['use % for the API', made('sk-ant-api03-', 90)],
    ['token %.', made('ghp_', 36)],
    ['%', made('github_pat_', 82)],
    ['slack: %', made('xoxb-1234567890-', 24)],
    ['id %', `AKIA${'QWERTY234567'.repeat(2).slice(0, 16)}`],
    ['钥匙是%，请用它', made('sk-', 48)],
    ['the cookie holds %', `${made('eyJ', 30)}.${made('eyJ', 60)}.${made('', 43)}`],
    ['unlabelled % pasted', made('', 40)],
    ['hex % pasted', '9f86d081884c7d659a2feaa0c55ad015'],
    ['postgres://app:%@db.internal/shop', 'p@ss/word'],
    ['redis://:%@cache:6379', 'hunter'],
    ['curl -H "Authorization: Basic %"', 'dXNlcjpwdw=='],
    ['curl -u admin:% host', 'letmein'],
    ['Cookie: %\nAccept: */*', 'sid=abc; theme=dark'],
    ['DB_PASSWORD=%\r\nDEBUG=1', 'swordfish'],
    ['export Stripe_Secret_Key = %', 'swordfish'],
    ['{"password": "%", "user": "ann"}', 'correct horse battery'],
    ['{\\"apiKey\\":\\"%\\"}', 'swordfish'],
    ['deploy --token % now', 'swordfish'],
    ['mysql -u root -p% shop', 'swordfish'],
    ['my password is % by the way', 'Tr0ub4dor&3'],
    ['my password is %', 'hunter2'],
    ['密码：%', 'swordfish'],
    ['https://host/hook?token=%', 'swordfish'],
  ])('hides the credential in %j', (sentence, secret) => {
    const masked = mask(sentence.replace('%', secret))
    expect(masked).toContain('[REDACTED]')
    for (let at = 0; at + 6 <= secret.length; at++) expect(masked).not.toContain(secret.slice(at, at + 6))
  })

  test.each([
    'The password is wrong and the token expired.',
    'Rename AbstractSingletonProxyFactoryBean in src/main/java/com/example/config/Beans.java',
    'See http://localhost:3000/users/@me and https://example.com/docs/v2/getting-started#step-1',
    'max_tokens: 4096, and scikit-learn is at 1.4.2',
    'Run 20240115093000_add_index_to_users_table.sql and test_utf8_to_base64_roundtrip',
    'git push -u origin fix/flaky-login-test',
    '为什么导入任务会丢失数据？',
  ])('leaves %j alone', text => {
    expect(mask(text)).toBe(text)
  })

  test('keeps the words around a credential', () => {
    expect(mask(`Why does ${made('ghp_', 36)} give a 401?`)).toBe('Why does [REDACTED] give a 401?')
  })

  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString()

  test.each([
    ['a token', made('ghp_', 36), made('ghp_', 36)],
    ['a labelled passphrase', 'password = "QQQQ WWWW ZZZZ XXXX"', 'QQQQ WWWW ZZZZ XXXX'],
    ['a private key', pem, pem.split('\n').slice(1, -2).join('')],
  ])('shows no part of %s that lies across an edge of a long text', (_, pasted, secret) => {
    const pieces = secret.match(/\S{4}/g) ?? []
    fc.assert(
      fc.property(fc.nat(pasted.length), fc.boolean(), (overlap, isAtStart) => {
        const [near, far] = ['. '.repeat(2000).slice(overlap), '. '.repeat(20_000)]
        const masked = mask(isAtStart ? `${near}\n${pasted}\n${far}` : `${far}\n${pasted}\n${near}`)
        expect(pieces.filter(piece => masked.replaceAll('[REDACTED]', ' ').includes(piece))).toEqual([])
      }),
    )
  })

  test('keeps both ends of a prompt that has megabytes of base64 in the middle', () => {
    expect(mask(`Decode this: ${made('', 128).repeat(40_000)} and say why it fails`)).toBe(
      'Decode this: [REDACTED] … [REDACTED] and say why it fails',
    )
  })
})
