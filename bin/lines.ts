import { closeSync, openSync, readSync } from 'node:fs'

const NEWLINE = 0x0a
const READ_BYTES = 1 << 18
const HEAD_BYTES = 640
/** Claude Code cannot send a request anywhere near this size, so a longer line is no row of a transcript or a log. */
const MAX_LINE_BYTES = 256 << 20

export type LineOptions = {
  /** Is told the size of each read. */
  onRead?: (bytes: number) => void
  /** Leaves a line out before it is decoded. `head` is its first bytes, a character for each. */
  isSkipped?: (head: string, line: Buffer) => boolean
}

/** Streams a file's lines, trimmed and without the blank ones. */
export function* linesOf(path: string, { onRead, isSkipped }: LineOptions = {}): Generator<string> {
  const file = openSync(path, 'r')
  let buffer = Buffer.allocUnsafe(READ_BYTES)
  // The buffer starts with this many bytes of a line whose end is yet to be read.
  let kept = 0
  try {
    for (let isOver = false; !isOver; ) {
      if (kept >= MAX_LINE_BYTES) throw new Error(`${path} has a line of over ${MAX_LINE_BYTES >> 20} MB`)
      if (kept === buffer.length) buffer = Buffer.concat([buffer], kept * 2)
      const read = readSync(file, buffer, kept, buffer.length - kept, null)
      onRead?.(read)
      isOver = read === 0
      // The last line may have no newline of its own.
      if (isOver) buffer[kept] = NEWLINE
      const bytes = buffer.subarray(0, kept + (isOver ? 1 : read))
      let start = 0
      for (let end = bytes.indexOf(NEWLINE, kept); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
        const isWanted = !isSkipped?.(
          bytes.toString('latin1', start, Math.min(end, start + HEAD_BYTES)),
          bytes.subarray(start, end),
        )
        // trim() also removes a byte-order mark.
        const line = isWanted && bytes.toString('utf8', start, end).trim()
        start = end + 1
        if (line) yield line
      }
      kept = bytes.copy(buffer, 0, start)
    }
  } finally {
    closeSync(file)
  }
}
