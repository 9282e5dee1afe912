import { stripVTControlCharacters } from 'node:util'
import picocolors from 'picocolors'
import table from 'text-table'

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan'

const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉']

const isTerminal = process.stdout.isTTY === true
const colours = picocolors.createColors(isTerminal && picocolors.isColorSupported)

/** Plain text unless stdout is a terminal that takes colour and `NO_COLOR` is unset. */
export const paint = (style: Style, text: string): string => text && colours[style](text)

/** A bar for a share from 0 to 1. Empty unless stdout is a terminal. */
export function bar(share: number, style: Style = 'cyan', width = 24): string {
  if (!isTerminal || !(share > 0)) return ''
  const eighths = Math.max(1, Math.round(Math.min(share, 1) * width * 8))

  return paint(style, '█'.repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8])
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`

/** Rows as indented, aligned lines. `alignment` has a letter for each column: `r` for right, else left. */
export function columns(rows: readonly (readonly string[])[], alignment = ''): string[] {
  if (rows.length === 0) return []
  const text = table(
    rows.map(row => [...row]),
    {
      align: [...alignment].map(letter => (letter === 'r' ? 'r' : 'l')),
      stringLength: cell => stripVTControlCharacters(cell).length,
    },
  )

  return text.split('\n').map(line => line && `  ${line}`)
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
