/** A pattern's folders and name, each cut at its stars. `null` is `**`. Nothing here is a regular expression. */
export type Pattern = (string[] | null)[]

const MAX_PATH_CHARS = 400
const ABSOLUTE = /^(?:[/~]|[a-z]+:\/)/i

const withSlashes = (path: string): string => path.replaceAll('\\', '/')
export const isAbsolute = (path: string): boolean => ABSOLUTE.test(withSlashes(path))
const folded = (text: string): string => text.normalize('NFC').toLowerCase()

/** As in .gitignore: with no slash inside, it matches at any depth, and a folder stands for all that is in it. */
export function patternOf(glob: string): Pattern {
  const text = withSlashes(folded(glob))
  const parts = text.split('/').filter(part => part !== '' && part !== '.')
  const isAnchored = text.slice(0, -1).includes('/')

  return [...(isAnchored ? [] : [null]), ...parts.map(part => (part === '**' ? null : part.split('*')))]
}

export const globOf = (pattern: Pattern): string => pattern.map(pieces => pieces?.join('*') ?? '**').join('/')

function fitsName(pieces: readonly string[], name: string): boolean {
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)]
  if (pieces.length === 1) return name === first
  if (!name.startsWith(first) || !name.endsWith(last)) return false
  let at = first.length
  for (const piece of pieces.slice(1, -1)) {
    const found = name.indexOf(piece, at)
    if (found < 0) return false
    at = found + piece.length
  }

  return at <= name.length - last.length
}

/** Only the latest `**` is ever tried again, so no pair of parts is compared twice. */
function fits(pattern: Pattern, names: readonly string[]): boolean {
  let [part, name, star, skipped] = [0, 0, -1, 0]
  while (part < pattern.length) {
    const [pieces, text] = [pattern[part], names[name]]
    if (!pieces) [star, skipped, part] = [part, name, part + 1]
    else if (text === undefined) return false
    else if (fitsName(pieces, text)) [part, name] = [part + 1, name + 1]
    else if (star < 0) return false
    else [part, name, skipped] = [star + 1, skipped + 1, skipped + 1]
  }

  return true
}

/** A test of patterns against one path from the project's root, in any letter case. */
export function matcherOf(path: string): (patterns: readonly Pattern[]) => boolean {
  const names = folded(path).split('/')

  return patterns => patterns.some(pattern => fits(pattern, names))
}

/** `path` from the project's root, which has the spellings in `roots`. Undefined when it leads outside. */
export function fromRoot(path: string, roots: readonly string[]): string | undefined {
  const text = withSlashes(path)
  const root = roots
    .map(each => withSlashes(each).replace(/\/?$/, '/'))
    .find(each => text.slice(0, each.length).toLowerCase() === each.toLowerCase())
  const rest = text.slice(root?.length ?? 0)
  if (rest.length > MAX_PATH_CHARS || (!root && ABSOLUTE.test(text))) return undefined
  const names: string[] = []
  for (const name of rest.split('/')) {
    if (name === '..' && names.pop() === undefined) return undefined
    if (name !== '..' && name !== '.' && name !== '') names.push(name)
  }

  return names.join('/') || undefined
}

/** A path may hold spaces and brackets, or touch words with no space between, so the text is read three ways. */
const READINGS = [/[^\s"'`,;=<>|，。、：；“”「」（）]+/g, /(?:\b[a-z]:)?[\w./\\~-]+/gi, /(["'`])[^"'`\n]{1,400}\1/g]
const OPENING = /^[@"'`([*]+/
const CLOSING = /(?::\d{1,9}){0,2}(?:#L[\dL-]{1,20})?[.:!?"'`)\]*]{0,6}$/

/** Whatever in a prompt or a command could be a path: it has a slash, or a dot before a letter. */
export function pathsNamedIn(text: string): string[] {
  const words = new Set(READINGS.flatMap(reading => text.match(reading) ?? []))
  const paths = [...words].filter(word => /[/\\]|\.\w/.test(word))

  return [...new Set(paths.map(word => word.replace(OPENING, '').replace(CLOSING, '')))]
}

/** Both are real paths. Letter case counts, since where it does, another case is another folder. */
export function isInside(path: string, root: string): boolean {
  const separator = root.startsWith('/') ? '/' : '\\'

  return path.startsWith(root.endsWith(separator) ? root : root + separator)
}
