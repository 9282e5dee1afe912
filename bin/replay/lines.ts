import { closeSync, openSync, readSync } from 'node:fs'

const NEWLINE = 0x0a
const HEAD_BYTES = 640
/** Claude Code cannot send a request anywhere near this size, so a longer line is no row of its. */
const MAX_LINE_BYTES = 256 << 20

const BULK = [
  String.raw`"role":"user","content":\[\{"(?:tool_use_id|type":"tool_result)"`,
  String.raw`"data":\{"(?:type":"(?:hook|bash)_progress|message":\{"type":"user)"`,
  String.raw`"attachment":\{"type":"(?!model"|plan_)`,
  '"type":"system","subtype":"(?!local_command"|compact_boundary")',
  String.raw`^\{"type":"(?:file-history-|api-request|last-prompt|queue-operation)`,
]
/** The first match decides, so nothing inside a response can pass for one of the others. */
const KIND = new RegExp(`"role":"assistant"|(${BULK.join('|')})`)

/** Most of a transcript is tool output. Not decoding it is what leaves time for the judge. */
const isBulk = (head: string): boolean => KIND.exec(head)?.[1] !== undefined

let buffer = Buffer.allocUnsafe(1 << 20)

/** A transcript's lines, apart from the blank ones and those that plainly say nothing of prompts or cost. One file at a time. */
export function* linesOf(path: string, onRead?: (bytes: number) => void): Generator<string> {
  const file = openSync(path, 'r')
  try {
    for (let [kept, isOver] = [0, false]; !isOver; ) {
      if (kept >= MAX_LINE_BYTES) throw new Error(`${path} has a line of over ${MAX_LINE_BYTES >> 20} MB`)
      if (kept === buffer.length) buffer = Buffer.concat([buffer], kept * 2)
      const read = readSync(file, buffer, kept, buffer.length - kept, null)
      onRead?.(read)
      isOver = read === 0
      if (isOver) buffer[kept] = NEWLINE
      const bytes = buffer.subarray(0, kept + (read || 1))
      let start = 0
      for (let end = bytes.indexOf(NEWLINE, kept); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
        const isWanted = !isBulk(bytes.toString('latin1', start, Math.min(end, start + HEAD_BYTES)))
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
