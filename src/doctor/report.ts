import { plural } from '../text/counts'
import { mask } from '../text/mask'
import { printable } from '../text/printable'

/** `warn`: tiergear works, but with less than it could. `fail`: something does not work. */
export type Check = { name: string; detail: string } & ({ level: 'ok' } | { level: 'warn' | 'fail'; fix: string })

export const ok = (name: string, detail: string): Check => ({ name, level: 'ok', detail })
export const warning = (name: string, detail: string, fix: string): Check => ({ name, level: 'warn', detail, fix })
export const failure = (name: string, detail: string, fix: string): Check => ({ name, level: 'fail', detail, fix })

const SIGNS = { ok: '✓', warn: '!', fail: '✗' }
const PRIVATE_ADDRESS = /https?:\/\/(?!(?:localhost|127\.0\.0\.1|\[::1]|api\.typesafe\.ai|host)(?![\w.-]))[^\s;)]+/g

/** Without what a public bug report must not hold: a key, the user's name, a private address or an account number. */
function shareable(text: string, home: string | undefined): string {
  const homeless = home && home.length > 1 ? text.replaceAll(home, '~') : text

  return printable(
    mask(homeless)
      .replace(PRIVATE_ADDRESS, 'your own address')
      .replace(/arn:aws\S+/g, 'an ARN'),
  )
}

/** A line for each check, with its fix below it, and a last line that sums up. */
export function reportLines(
  checks: readonly Check[],
  home: string | undefined,
  paint = (_level: Check['level'], sign: string): string => sign,
): string[] {
  const width = Math.max(...checks.map(({ name }) => name.length))
  const lines = checks.flatMap(check => [
    `${paint(check.level, SIGNS[check.level])} ${check.name.padEnd(width)}  ${shareable(check.detail, home)}`,
    ...(check.level === 'ok' ? [] : [`  ${' '.repeat(width)}  Fix: ${shareable(check.fix, home)}`]),
  ])
  const counted = (level: Check['level'], noun: string): string => {
    const count = checks.filter(check => check.level === level).length

    return count > 0 ? plural(count, noun) : ''
  }
  const found = [counted('fail', 'failure'), counted('warn', 'warning')].filter(Boolean).join(' and ')

  return [...lines, '', `${found || 'No problems'} found.`]
}
