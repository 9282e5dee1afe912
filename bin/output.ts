import { printable } from '../src/text/printable'

/** A reader that has closed the pipe wants no more, which is no error. */
function write(stream: NodeJS.WriteStream, text: string): void {
  if (stream.listenerCount('error') === 0) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error
    })
  }
  stream.write(text)
}

export const print = (...lines: string[]): void => write(process.stdout, `${lines.join('\n')}\n`)

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2))

/** One line on stderr. The message may hold anybody's text. */
export const warn = (message: string): void => write(process.stderr, `tiergear: ${printable(message)}\n`)
