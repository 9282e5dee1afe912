import { UNSPACED_LABELS } from './labels'
import { matchAt } from './match-at'
import { isJoining, isOrdinary, isState, MARKER, type PlacedWord, type Stretch } from './words'

const COPULA = 'is|was|ist|lautet|es|est|é|è|это'
/** From the end of a label to the start of its value. A type between the two is passed over. */
const ASSIGNMENT = new RegExp(
  String.raw`[\\"'\x60*\])]{0,4}[ \t]{0,40}(?:(?:: ?[\w&<>[\]?]{1,20} (?==))?(?<sign>=>|:=|[:=：]={0,2}|->|→)|(?<= )(?:${COPULA}):? )[* \t]{0,40}`,
  'iy',
)
const QUOTED =
  /\\?(?:"(?<double>(?:[^"\\\n]|\\.){1,500})|'(?<single>[^'\n]{1,500})|[`“‘«「](?<other>[^`”’»」\n]{1,500}))/dy
const UNBROKEN = /[^\s，。、；]{1,500}/y
/** A passphrase without quotes: up to eight words, as far as the clause goes. */
const CLAUSE = /(?:[\p{L}\d'-]{1,40} ){0,7}[^\s，。、；]{1,500}/uy
/** Without spaces between words, the value can be in the same run of letters as its label. */
const UNSPACED_ASSIGNMENT = new RegExp(`(?:${UNSPACED_LABELS})(?:是|为|為|改成|は|คือ)`)

/** The inside of the quotes that open at `index`. */
export function quotedAt(text: string, index: number): Stretch | undefined {
  const groups = matchAt(QUOTED, text, index)?.indices?.groups

  return groups?.double ?? groups?.single ?? groups?.other
}

/** The value that is given to a label outright, as by `=` or "is". It is hidden whatever it looks like. */
export function assignedTo(word: PlacedWord, text: string): Stretch | undefined {
  const unspaced = UNSPACED_ASSIGNMENT.exec(word.text)
  const restOfWord = unspaced ? word.start + unspaced.index + unspaced[0].length : word.end
  if (restOfWord < word.end) return [restOfWord, word.end]

  const assignment = matchAt(ASSIGNMENT, text, word.end)
  if (!assignment) return undefined
  const start = word.end + assignment[0].length
  const quoted = quotedAt(text, start)
  if (quoted) return quoted

  const sign = assignment.groups?.sign
  const value = matchAt(word.label === 'key' ? UNBROKEN : CLAUSE, text, start)?.[0] ?? ''
  const [first = ''] = value.split(/ |[,.;?]$|[,.;?] /)
  // "The password is wrong", and "needs an API key: set one", give no value.
  const isProse = word.label === 'key' && (!sign || word.text.includes(' '))
  const isSentence = isProse ? isOrdinary(first) : !sign && (isState(first) || isJoining(first))
  if (isSentence || value.startsWith(MARKER) || !/[\p{L}\d]/u.test(value)) return undefined

  return [start, start + value.length]
}
