import { closeSync, openSync, readSync } from 'node:fs'
import { StringDecoder } from 'node:string_decoder'

const buffer = Buffer.allocUnsafe(1 << 16)

/** Streams a file's lines, without the blank ones. A read stream for each of many small files is slower. */
export function forEachLine(path: string, visit: (line: string) => void): void {
  const file = openSync(path, 'r')
  const decoder = new StringDecoder()
  let rest = ''
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      const lines = decoder.write(buffer.subarray(0, size)).split('\n')
      lines[0] = rest + lines[0]
      rest = lines.pop() ?? ''
      for (const line of lines) if (line.trim()) visit(line)
    }
  } finally {
    closeSync(file)
  }
  if (rest.trim()) visit(rest)
}
