import { assignedTo, quotedAt } from './assigned'
import { MAY_HOLD_LABEL } from './labels'
import { matchAt } from './match-at'
import { isJoining, isOrdinary, isUnspaced, MARKER, type PlacedWord, type Stretch, wordsOf } from './words'

/** How many words before and after a label may hold its value. */
type Reach = { before: number; after: number }

const WIDE: Reach = { before: 7, after: 15 }
const NEAR: Reach = { before: 0, after: 3 }
const NEXT: Reach = { before: 0, after: 1 }
const NONE: Reach = { before: 0, after: 0 }
/** Further from a label that has no value yet, only what is written as a value counts: quoted, given, or with digits. */
const FAR_WORDS = 60
const AS_A_VALUE = /(?<=["'>]|(?:[:=]|\bis|\bit's) )|[a-z]{1,40}[\d!@#$]/iy

const MAX_ROW_LENGTH = 400
const ROW = new RegExp(String.raw`[^\n]{1,${MAX_ROW_LENGTH}}(?:\n|$)`, 'y')
const COLUMN_BREAKS = [/\|/, /\t/, /,\S/, /;\S/, /\S {2,}\S/]
const RULE = /^[-=+ ]+\r?\n/
const PLAIN_LABEL = /^(?:[a-z]+\.)*(?:pass(?:word|wd|phrase)?|secret|token|credential)s?$|^\P{ASCII}+$| /iu
const VARIABLE = /^\$?[A-Z][A-Z_]*_[A-Z]+$/
const LABEL_AS_VALUE = /(?:pass|secret).{0,40}[\d!@#]|p@ss|ssw0/i

/** Whether a label is written as code or as a heading, and not as a word of a sentence. */
function isName({ text: name, start, end }: PlacedWord, text: string): boolean {
  const isIdentifier = /[_.]|.[A-Z]|..pass|pw|cred(?:ential)?s/.test(name)
  const isHeading = /^[A-Z]/.test(name) && /[\r\n]/.test(text[end] ?? '')

  return (
    isIdentifier ||
    isHeading ||
    /[-"'`<|*]/.test(text[start - 1] ?? '') ||
    matchAt(/ {0,40}[:=(|\t]|,\S/y, text, end) !== null
  )
}

function reachOf(word: PlacedWord, text: string): Reach {
  if (word.label === 'password') return WIDE
  if (word.label === 'short') return isName(word, text) ? WIDE : NEXT
  if (word.text.includes(' ')) return NEXT

  return isName(word, text) ? NEAR : NONE
}

/** Where the table ends whose heading is the line of `index`, or `index` if that line heads none. */
function endOfTable(text: string, index: number): number {
  const before = text.slice(Math.max(0, index - MAX_ROW_LENGTH), index)
  const start = index - before.length + before.lastIndexOf('\n') + 1
  const rowAt = (at: number): string => matchAt(ROW, text, at)?.[0] ?? ''
  const heading = rowAt(start)
  const columnBreak = COLUMN_BREAKS.find(pattern => pattern.test(heading))
  if (!columnBreak || /[=:{]/.test(heading)) return index

  let end = start + heading.length
  for (let row = rowAt(end); columnBreak.test(row) || RULE.test(row); row = rowAt(end)) end += row.length

  return end > start + heading.length ? end : index
}

/** Whether a value is all that its label has. After a bare `password: string` or `<<EOT`, more may follow. */
function isComplete([start, end]: Stretch, text: string): boolean {
  const isClosed = /["'`]/.test(text[end] ?? '') || matchAt(/(?<==)\w/y, text, start) !== null

  return isClosed && matchAt(/["'`]?[,;]?\r?\n/y, text, end) !== null
}

/** The words that may be a label's value, or more of it. */
function wordsInReach(
  words: readonly PlacedWord[],
  values: ReadonlyMap<PlacedWord, Stretch>,
  text: string,
): Set<PlacedWord> {
  const inReach = new Set<PlacedWord>()
  let tableEnd = 0
  let lastFarIndex = -1
  for (const [index, word] of words.entries()) {
    const previous = words[index - 1]
    const goesOn = previous && inReach.has(previous) && areLinked(previous, word, text)
    const isFarValue = index <= lastFarIndex && matchAt(AS_A_VALUE, text, word.start)
    if (goesOn || isFarValue || word.start < tableEnd) inReach.add(word)
    const value = values.get(word)
    if (!word.label || (value && isComplete(value, text))) continue

    const reach = reachOf(word, text)
    const before = value ? [] : words.slice(Math.max(0, index - reach.before), index)
    for (const other of [...before, ...words.slice(index + 1, index + 1 + reach.after)]) inReach.add(other)
    if (reach !== WIDE || value) continue
    lastFarIndex = index + FAR_WORDS
    if (word.start >= tableEnd) tableEnd = endOfTable(text, word.start)
  }

  return inReach
}

/** A label stays if it is a plain word or a variable's name. Any other, such as `mysecret`, may be the value itself. */
const isPlainLabel = ({ text: name, label }: PlacedWord): boolean =>
  label !== undefined && (PLAIN_LABEL.test(name) || VARIABLE.test(name))

/** What to hide of a word within reach: the quotation that it opens, or else itself unless it is known to be harmless. */
function hiddenOf(word: PlacedWord, text: string): Stretch | undefined {
  const quoted = /\w/.test(text[word.start - 2] ?? '') ? undefined : quotedAt(text, word.start - 1)
  const isFieldName = quoted?.[1] === word.end && (isPlainLabel(word) || text[word.end + 1] === ':')
  if (quoted && !isFieldName) return quoted
  const isCalled = text[word.end] === '(' && /^!?[a-z]+(?:[._]|[A-Z])[A-Za-z_.]+$/.test(word.text)

  return isCalled || isPlainLabel(word) || isOrdinary(word.text) ? undefined : [word.start, word.end]
}

/** Whether two neighbours may be parts of one password: a few signs part them, or a space and neither is a joining word. */
function areLinked(one: PlacedWord, other: PlacedWord, text: string): boolean {
  if ([one, other].some(word => isPlainLabel(word) || word.text === MARKER || isUnspaced(word.text))) return false
  const between = text.slice(one.end, other.start)

  return between === ' ' ? !isJoining(one.text) && !isJoining(other.text) : /^[^\s"'`<>|]{1,3}$/.test(between)
}

/** From the first to the last word that is linked to `words[index]`. */
function runAround(words: readonly PlacedWord[], index: number, text: string): Stretch {
  const edge = (step: 1 | -1): PlacedWord | undefined => {
    for (let at = index; ; at += step) {
      const [word, next] = [words[at], words[at + step]]
      if (!word || !next || next.label || !(step > 0 ? areLinked(word, next, text) : areLinked(next, word, text)))
        return word
    }
  }

  return [edge(-1)?.start ?? 0, edge(1)?.end ?? 0]
}

/**
 * Where the values of labels such as "password" may be. No syntax is assumed: around a label, all is hidden but words
 * that are known to be harmless, so a way of writing that nobody foresaw hides too much and not too little.
 */
export function findLabelled(text: string): Stretch[] {
  if (!MAY_HOLD_LABEL.test(text)) return []
  const words = wordsOf(text)
  const values = new Map<PlacedWord, Stretch>()
  for (const word of words) {
    const value = word.label && assignedTo(word, text)
    if (value) values.set(word, value)
  }

  const inReach = wordsInReach(words, values, text)
  const spans = [...values.values()]
  let runEnd = 0
  for (const [index, word] of words.entries()) {
    if (values.has(word)) continue
    const isSuspect = inReach.has(word) || (word.label && LABEL_AS_VALUE.test(word.text))
    const hidden = isSuspect && hiddenOf(word, text)
    if (!hidden) continue
    spans.push(hidden)
    if (word.end <= runEnd) continue
    const run = runAround(words, index, text)
    spans.push(run)
    runEnd = run[1]
  }

  return spans
}
