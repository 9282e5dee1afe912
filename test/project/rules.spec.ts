import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseProjectFile } from '../../src/project/file'
import { fromRoot, isInside, matcherOf, patternOf } from '../../src/project/paths'
import { matchWork, workInText, workInTools } from '../../src/project/rules'

const ROOT = '/home/me/shop'
const rulesOf = json => parseProjectFile(JSON.stringify(json)).value
const meets = (rule, work, root = ROOT) =>
  matchWork(rulesOf({ floors: [{ tier: 'deep', ...rule }] }), work, [root]).tier === 'deep'

describe('a word', () => {
  test.each([
    ['billing', 'Fix BILLING.'],
    ['billing', 'rename billing_total'],
    ['billing', 'rename getBillingTotal'],
    ['github', 'push to GitHub'],
    ['billing', '修复billing模块'],
    ['billing', 'ｂｉｌｌｉｎｇ'],
    ['race condition', 'a race\n  condition'],
    ['race condition', 'a race-condition'],
    ['payment*', 'all payments'],
    ['*zahlung*', 'die Ratenzahlungen'],
    ['платеж*', 'Исправь ПЛАТЕЖИ'],
    ['支付', '修复支付流程'],
    ['결제', '결제를 고쳐줘'],
    ['ชำระเงิน', 'แก้ระบบชำระเงินหน่อย'],
    ['भुगतान', 'भुगतान ठीक करो'],
    ['دفع', 'أصلح دفع الفاتورة'],
    ['işlem', 'İŞLEM'],
    ['sécurité', 'la se\u0301curite\u0301'],
    ['c++', 'the C++ build'],
  ])('%s is found in %j', (word, text) => {
    expect(meets({ words: [word] }, workInText(text))).toBe(true)
  })

  test.each([
    ['auth', 'the author'],
    ['pay', 'repay it'],
    ['payment*', 'prepayment'],
    ['кот', 'который'],
    ['a.b', 'axb'],
  ])('%s is not found in %j', (word, text) => {
    expect(meets({ words: [word] }, workInText(text))).toBe(false)
  })

  test('is found at either end of a huge prompt', () => {
    const log = 'line of a log\n'.repeat(100_000)

    expect([`billing ${log}`, `${log} billing`].map(text => meets({ words: 'billing' }, workInText(text)))).toEqual([
      true,
      true,
    ])
  })
})

describe('a path', () => {
  test.each([
    ['src/billing/**', 'look at src/billing/tax/vat.ts.'],
    ['src/billing', 'in `./src/billing/`?'],
    ['src/billing/*.ts', '(see @src/billing/vat.ts:12:3)'],
    ['src/billing/*.ts', '[it](src/billing/vat.ts#L4)'],
    ['src/billing/*.ts', '请修改src/billing/vat.ts文件'],
    ['src/billing/', `${ROOT}/SRC/Billing/vat.ts`],
    ['src\\billing', 'src\\billing\\vat.ts'],
    ['migrations/', 'db/migrations/001.sql'],
    ['*.sql', 'run schema.sql, then stop'],
    ['app/[id]/page.tsx', 'fix app/[id]/page.tsx'],
    ['docs/rate card.md', 'open "docs/rate card.md"'],
    ['文档/计费', '看 文档/计费/说明.md'],
    ['/.env', 'edit .env'],
  ])('%s is met by %j', (path, text) => {
    expect(meets({ paths: [path] }, workInText(text))).toBe(true)
  })

  test.each([
    ['src/billing', 'src/billing-old/a.ts'],
    ['src/billing', 'vendor/src/billing/a.ts'],
    ['src/*.ts', 'src/deep/a.ts'],
    ['test/', 'test the thing'],
    ['billing/', '/elsewhere/billing/a.ts'],
    ['billing/', '../billing/a.ts'],
    ['billing/', `${ROOT}-old/billing/a.ts`],
    ['billing/', 'https://example.com/billing/a'],
  ])('%s is not met by %j', (path, text) => {
    expect(meets({ paths: [path] }, workInText(text))).toBe(false)
  })

  test("is met by a tool's file, folder or command, on Windows too", () => {
    const met = input => meets({ paths: 'src/billing' }, workInTools([{ name: 'Any', input }]), 'C:\\Users\\Me\\shop')

    expect(met({ file_path: 'c:\\users\\me\\shop\\src\\billing\\a b.ts' })).toBe(true)
    expect(met({ path: 'src/billing' })).toBe(true)
    expect(met({ command: 'sed -i s/a/b/ src/billing/a.ts&&ls' })).toBe(true)
    expect([null, { file_path: 7 }, { file_path: 'D:\\src\\billing' }, { content: 'src/billing' }].some(met)).toBe(
      false,
    )
  })

  test('matches as the equivalent regular expression does', () => {
    const name = fc.stringMatching(/^[ab]{1,3}$/)
    const part = fc.oneof(fc.constant('**'), fc.stringMatching(/^[ab*]{1,4}$/))
    fc.assert(
      fc.property(
        fc.array(part, { minLength: 1, maxLength: 4 }),
        fc.array(name, { minLength: 1, maxLength: 5 }),
        (parts, names) => {
          const source = parts.map(each => (each === '**' ? '([^/]+/)*' : `${each.replaceAll('*', '[^/]*')}/`)).join('')

          expect(matcherOf(names.join('/'))([patternOf(`/${parts.join('/')}`)])).toBe(
            new RegExp(`^${source}`).test(`${names.join('/')}/`),
          )
        },
      ),
      { numRuns: 2000 },
    )
  })

  test('is matched against patterns that would hang a regular expression', () => {
    const paths = [`${'*a'.repeat(55)}*b`, `${'**/a/'.repeat(23)}b`]

    expect(meets({ paths }, workInText(`./${'a'.repeat(390)} ${'a/'.repeat(190)}`))).toBe(false)
  })

  test('never leads out of the root', () => {
    const path = fc.array(fc.constantFrom('..', '.', '/', '\\', 'a', ROOT, '~', 'C:')).map(parts => parts.join(''))
    fc.assert(
      fc.property(path, typed => !/^\/|\\|(^|\/)\.\.(\/|$)/.test(fromRoot(typed, [ROOT]) ?? '')),
      { numRuns: 2000 },
    )

    expect([`${ROOT}/a`, `${ROOT}-old/a`, `${ROOT}\\a`, '/home/me/SHOP/a'].map(real => isInside(real, ROOT))).toEqual([
      true,
      false,
      false,
      false,
    ])
    expect(isInside('C:\\shop\\a', 'C:\\shop')).toBe(true)
  })
})

test('the highest floor that is met counts', () => {
  const floors = [
    { tier: 'standard', words: 'cart' },
    { tier: 'max', words: 'crypto' },
    { tier: 'deep', words: 'tax' },
  ]

  expect(matchWork(rulesOf({ floors }), workInText('tax in the cart'), [ROOT]).tier).toBe('deep')
})

test("a stage named with its plugin is that plugin's alone", () => {
  const rules = rulesOf({ stages: { '/Plan': 'deep', 'team:review': 'max' } })
  const stages = ['plan', 'any:plan', 'team:review', 'review', 'other:review', 'constructor'].map(
    command => matchWork(rules, workInText('', command), [ROOT]).stage,
  )

  expect(stages).toEqual(['deep', 'deep', 'max', undefined, undefined, undefined])
})
