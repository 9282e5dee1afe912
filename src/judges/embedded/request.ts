/** A prompt, split into what the person asked and what came along with it. */
export type Request = {
  asked: string
  /** Logs, stack traces and code. */
  pasted: string
  hasImage: boolean
  isCommand: boolean
}

/** Room to see past injected blocks, which are found by a plain search. */
const SEARCHED_CHARACTERS = 24_000
const READ_CHARACTERS = 1_800
const SHORT_LINE = 80
const PURPOSE_CHARACTERS = 240

const INJECTED_TAGS = ['system-reminder', 'ide_selection', 'ide_opened_file', 'local-command-stdout']
const PLACEHOLDER = /\[(?:image|pasted text)[^\]\n]{0,200}\]/gi
const COMMAND = /^\/[\w:-]{1,80}(?:\s|$)/
/** What Claude Code puts before a skill's text. */
const SKILL_FOLDER = /^Base directory for this skill:.*/
const DOCUMENT = /^#{1,3} [\s\S]{1,3000}?\n#{2,3} /
const LEVEL = '(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAIL|PASS|CRITICAL)\\b'

/** How a line of program output begins. Every repeat is bounded, so no line takes long. */
const OUTPUT_STARTS = [
  `\\[?${LEVEL}`,
  /\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d/.source,
  /\[?(?:[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d/.source,
  /\[[\w.-]{1,20}[:.][\w:.-]{1,20}\] /.source,
  /at \S{1,200}(?: \(|\(|:\d)|File "|Traceback |Caused by:|goroutine \d|npm (?:ERR|WARN|error|warn)/.source,
  /(?:\[[\w-]{1,20}\] )?(?:[\w.]{0,60}(?:Error|Exception)|error|warning|fatal|panic)(?:\[\w{1,9}\])?: /.source,
  /[\w./-]{1,120}:\d{1,6}:\d/.source,
  /[$➜❯│|] |@@|[{}]/.source,
]
const OUTPUT_LINE = new RegExp(`^(?:${OUTPUT_STARTS.join('|')})`)
const LOG_ENTRY = new RegExp(`\\[?(?:\\d{4}-\\d\\d-\\d\\d[T ])?\\d\\d:\\d\\d:\\d\\d\\S{0,16} {1,3}\\[?${LEVEL}`)

/** A stretch of a text, and whether there was more before it or after it. */
type Part = { text: string; isStartCut: boolean; isEndCut: boolean }

/** The start and the end of a long text. It never looks at the middle, so any size takes the same time. */
function endsOf(text: string, limit: number): Part[] {
  if (text.length <= limit) return [{ text, isStartCut: false, isEndCut: false }]

  return [
    { text: text.slice(0, (limit * 2) / 3), isStartCut: false, isEndCut: true },
    { text: text.slice(-limit / 3), isStartCut: true, isEndCut: false },
  ]
}

/** A tag with no partner is only a mention, unless the partner may have been cut off. */
function withoutBlocks(part: Part, tag: string): Part {
  const closing = `</${tag}>`
  const pieces = part.text.split(`<${tag}>`).map((piece, index, all) => {
    const end = piece.indexOf(closing)
    if (index === 0 && !part.isStartCut) return piece
    if (end >= 0) return piece.slice(end + closing.length)

    return part.isEndCut && index > 0 && index === all.length - 1 ? '' : piece
  })

  return { ...part, text: pieces.join('\n') }
}

function withoutInjected(prompt: string): string {
  return endsOf(prompt, SEARCHED_CHARACTERS)
    .map(part => (part.text.includes('<') ? INJECTED_TAGS.reduce(withoutBlocks, part) : part).text)
    .join('\n')
}

/** A short line that a cut went through is dropped, since half of it may not show what it was. */
function linesOf({ text, isStartCut, isEndCut }: Part): string[] {
  const lines = text.split('\n')
  if (isStartCut && lines.length > 1) lines.shift()
  if (isEndCut && (lines.at(-1)?.length ?? 0) < SHORT_LINE) lines.pop()

  return lines.map(line => line.trim())
}

const isFence = (line: string): boolean => line.startsWith('```') && !line.includes('```', 3)

/** Where program output starts in a line: its length when there is none. */
function outputStart(line: string): number {
  if (OUTPUT_LINE.test(line) || line.endsWith('{') || line.endsWith(');')) return 0
  const entry = line.search(LOG_ENTRY)

  return entry < 0 ? line.length : entry
}

/** A command's text opens with its purpose. The rest is procedure, which is as long for a commit as for an audit. */
function withoutProcedure(command: string): string {
  const end = command.indexOf('\n\n')
  if (end < 0) return command
  const body = command.slice(end).trimStart().replace(SKILL_FOLDER, '').trimStart()

  return `${command.slice(0, end)}\n${body.slice(0, PURPOSE_CHARACTERS)}`
}

/** An accepted plan comes with no word of what to do with it. */
const withOrder = (text: string): string => (DOCUMENT.test(text) ? `Implement the following plan:\n${text}` : text)

export function requestOf(prompt: string): Request {
  const whole = withoutInjected(prompt).replaceAll('\r\n', '\n').trim()
  const isCommand = COMMAND.test(whole)
  const text = isCommand ? withoutProcedure(whole) : withOrder(whole)
  const asked: string[] = []
  const pasted: string[] = []
  let hasImage = false
  for (const part of endsOf(text, READ_CHARACTERS)) {
    const lines = linesOf(part)
    let isFenced = part.isStartCut && lines.filter(isFence).length % 2 === 1
    hasImage ||= part.text.includes('[Image')
    for (const line of lines.map(each => each.replace(PLACEHOLDER, '').trim())) {
      if (isFence(line)) {
        isFenced = !isFenced
        continue
      }
      const split = isFenced ? 0 : outputStart(line)
      if (split > 0) asked.push(line.slice(0, split))
      if (split < line.length) pasted.push(line.slice(split))
    }
  }

  return { asked: asked.join('\n'), pasted: pasted.join('\n'), hasImage, isCommand }
}
