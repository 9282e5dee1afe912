/** A prompt, split into what the person asked and what came along with it. */
export type Request = {
  asked: string
  /** Logs, stack traces and code. */
  pasted: string
  hasImage: boolean
}

/** Room to see past injected blocks, which are found by a plain search. */
const SEARCHED_CHARACTERS = 24_000
const READ_CHARACTERS = 1_800

const INJECTED_TAGS = ['system-reminder', 'ide_selection', 'ide_opened_file', 'local-command-stdout']
const PLACEHOLDER = /\[(?:image|pasted text)[^\]\n]{0,200}\]/gi
const TIMESTAMP = /\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d/
const OUTPUT_START =
  /^(?:\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAIL|PASS|CRITICAL)\b|\[[\w:. -]{3,30}\] |\d{4}[-/]\d\d[-/]\d\d|at \S{1,200}(?: \(|\(|:\d)|File "|Traceback |Caused by:|goroutine \d|npm (?:ERR|WARN|error|warn)|[\w.]{0,60}(?:Error|Exception):|(?:error|warning|fatal|panic)(?:\[\w{1,9}\])?: |[\w./-]{1,120}:\d{1,6}:|[$➜❯│|{}+] |@@|[{}])/
const CODE_END = /(?:[{}]|\);)$/

/** The start and the end of a long text. It never looks at the middle, so any size takes the same time. */
function ends(text: string, limit: number): [string] | [string, string] {
  return text.length <= limit ? [text] : [text.slice(0, (limit * 2) / 3), text.slice(-limit / 3)]
}

/** `isCut` says that `text` may begin inside a block. A block that never closes runs to the end. */
function withoutBlocks(text: string, tag: string, isCut: boolean): string {
  const closing = `</${tag}>`
  const pieces = text.split(`<${tag}>`).map((piece, index) => {
    const end = piece.indexOf(closing)
    if (end >= 0 && (index > 0 || isCut)) return piece.slice(end + closing.length)

    return index === 0 ? piece : ''
  })

  return pieces.join('\n')
}

function withoutInjected(prompt: string): string {
  return ends(prompt, SEARCHED_CHARACTERS)
    .map((end, index) =>
      end.includes('<') ? INJECTED_TAGS.reduce((text, tag) => withoutBlocks(text, tag, index > 0), end) : end,
    )
    .join('\n')
    .trim()
}

/** The lines at either end. A line that the cut went through is dropped, since its start showed what it was. */
function linesOf(text: string): string[] {
  const [start, end] = ends(text.replaceAll('\r\n', '\n'), READ_CHARACTERS)
  if (end === undefined) return start.split('\n')
  const [first, last] = [start.split('\n'), end.split('\n')]

  return [...(first.length > 3 ? first.slice(0, -1) : first), ...(last.length > 1 ? last.slice(1) : last)]
}

/** Where program output starts in a line: its length when there is none. */
function outputStart(line: string): number {
  if (OUTPUT_START.test(line) || CODE_END.test(line.slice(-2))) return 0
  const time = line.search(TIMESTAMP)

  return time < 0 ? line.length : time
}

export function requestOf(prompt: string): Request {
  const text = withoutInjected(prompt)
  const asked: string[] = []
  const pasted: string[] = []
  let hasImage = false
  let isFenced = false
  for (const raw of linesOf(text)) {
    const line = raw.replace(PLACEHOLDER, '').trim()
    hasImage ||= raw.includes('[Image')
    if (line.startsWith('```') && !line.includes('```', 3)) {
      isFenced = !isFenced
      continue
    }
    const split = isFenced ? 0 : outputStart(line)
    if (split > 0) asked.push(line.slice(0, split))
    if (split < line.length) pasted.push(line.slice(split))
  }

  return { asked: asked.join('\n'), pasted: pasted.join('\n'), hasImage }
}
