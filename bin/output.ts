import { printable } from '../src/text/printable'
import { codeOf } from './files'

export const print = (...lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`)

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2))

/** One line on stderr. The message may hold anybody's text. */
export const warn = (message: string): void => console.error(`tiergear: ${printable(message)}`)

process.stdout.on('error', error => {
  // A reader that has closed the pipe wants no more, which is no error.
  if (codeOf(error) === 'EPIPE') return
  warn(`the output cannot be written (${codeOf(error)})`)
  process.exit(1)
})
