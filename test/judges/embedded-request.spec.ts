import fc from 'fast-check'
import { expect, it } from 'vitest'
import { requestOf } from '../../src/judges/embedded/request'

it.each([
  '2026-01-02 10:00:00 worker stopped',
  'Jan  2 10:00:00 host kernel: oom',
  '[ERROR] lock timeout',
  'TypeError: x is undefined',
  '    at run (src/app.ts:3:9)',
  '  File "app.py", line 3',
  'src/app.ts:3:9: unused variable',
  '$ npm test',
])('sets program output aside: %s', line => {
  expect(requestOf(`why?\n${line}`)).toMatchObject({ asked: 'why?', pasted: line.trim() })
})

it.each([
  'since 10:42:00 the workers deadlock, find the cause',
  '[urgent] redesign the queue',
  'at startup the cache is empty',
  'why does the <system-reminder> tag break the parser?',
  'make it return {}',
])('keeps a request that only resembles output: %s', line => {
  expect(requestOf(`hi\n${line}`).asked.replace(/\s+/g, ' ')).toContain(line.slice(-12))
  expect(requestOf(`hi\n${line}`).pasted).toBe('')
})

it('finds the request after a code block that begins in the unread middle', () => {
  const prompt = `${'Some background.\n'.repeat(200)}\`\`\`\n${'code\n'.repeat(500)}\`\`\`\nNow port it`
  const { asked } = requestOf(prompt)

  expect(asked.endsWith('Now port it')).toBe(true)
  expect(asked).not.toContain('code')
})

it('notes an image and leaves its placeholder out', () => {
  expect(requestOf('[Image #2] match this')).toMatchObject({ asked: 'match this', pasted: '', hasImage: true })
})

it('reads a bounded amount of any prompt', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), fc.nat(20_000), (text, times) => {
      const { asked, pasted } = requestOf(text.repeat(times))

      expect(asked.length + pasted.length).toBeLessThan(2000)
    }),
  )
})

it('is unmoved by what a reminder block holds', () => {
  fc.assert(
    fc.property(fc.string(), text => {
      expect(requestOf(`<system-reminder>${text}</system-reminder>fix it`)).toEqual(requestOf('fix it'))
    }),
  )
})

it('takes a path for no command, and reads on past it', () => {
  const { asked, isCommand } = requestOf(`/var/log is full\n\n${'It fills every night. '.repeat(20)}Find out why`)

  expect(isCommand).toBe(false)
  expect(asked.endsWith('Find out why')).toBe(true)
})
