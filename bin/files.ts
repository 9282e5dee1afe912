import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Parsed } from '../src/core/settings-file'

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? String(error)

export const isMissing = (error: unknown): boolean => codeOf(error) === 'ENOENT'

/** A file's text, or nothing when it cannot be read. */
export function textIn(path: string): string {
  try {
    // Reading a pipe or a device might never end.
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : ''
  } catch {
    return ''
  }
}

/** A file that people write: undefined when there is none, a problem when it cannot be read. */
export function readSettingsFile<Value>(
  path: string,
  parse: (text: string) => Parsed<Value>,
): Parsed<Value> | undefined {
  try {
    const stat = statSync(path, { throwIfNoEntry: false })

    return stat && (stat.isFile() ? parse(readFileSync(path, 'utf8')) : { problem: 'it is not a regular file' })
  } catch (error) {
    return { problem: `the file cannot be read (${codeOf(error)})` }
  }
}

/** The paths in `folder` that end in `suffix`. A folder that does not exist has none. */
export function filesIn(folder: string, suffix: string): string[] {
  try {
    return readdirSync(folder)
      .filter(name => name.endsWith(suffix))
      .map(name => `${folder}/${name}`)
  } catch (error) {
    if (isMissing(error)) return []
    throw error
  }
}

/** A reader sees the old content or the new, never a part. */
export function writeWhole(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(draft, text)
  renameSync(draft, path)
}
