import { fstatSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 }
const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉']

// The first test spares a pipe the time that it takes to set up the stream.
const isTerminal = fstatSync(1).isCharacterDevice() && process.stdout.isTTY

type Style = keyof typeof CODES

/** Plain text unless stdout is a terminal that takes colour and `NO_COLOR` is unset. */
export function paint(style: Style, text: string): string {
  const hasColour = isTerminal && !process.env.NO_COLOR && process.env.TERM !== 'dumb'

  return hasColour && text ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text
}

/** A bar for a share from 0 to 1. Empty unless stdout is a terminal. */
export function bar(share: number, style: Style = 'cyan', width = 24): string {
  if (!isTerminal || !(share > 0)) return ''
  const eighths = Math.max(1, Math.round(Math.min(share, 1) * width * 8))

  return paint(style, '█'.repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8])
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`

const widthOf = (cell = ''): number => stripVTControlCharacters(cell).length

/** Rows as indented, aligned lines. `alignment` has a letter for each column: `r` for right, else left. */
export function columns(rows: readonly (readonly string[])[], alignment = ''): string[] {
  const widths: number[] = []
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell))
  const padded = (cell: string, at: number): string => {
    const gap = ' '.repeat((widths[at] ?? 0) - widthOf(cell))

    return alignment[at] === 'r' ? gap + cell : cell + gap
  }

  return rows.map(row => `  ${row.map(padded).join('  ')}`.trimEnd())
}

/** A line for each count, with its share of their sum and a bar. */
export function barChart(counts: readonly (readonly [label: string, count: number])[]): string[] {
  const total = counts.reduce((sum, [, count]) => sum + count, 0) || 1

  return columns(
    counts.map(([label, count]) => [label, `${count}`, percent(count / total), bar(count / total)]),
    'lrr',
  )
}

/** For `command.addHelpText('after', …)`. */
export function examples(...lines: string[]): string {
  return [`\nExample${lines.length > 1 ? 's' : ''}:`, ...lines.map(line => `  ${line}`)].join('\n')
}
