import { createReadStream, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? String(error)

export const isMissing = (error: unknown): boolean => codeOf(error) === 'ENOENT'

/** A file's text, or nothing when it cannot be read. */
export function textIn(path: string): string {
  try {
    // Reading a pipe or a device might never end.
    return statSync(path).isFile() ? readFileSync(path, 'utf8') : ''
  } catch {
    return ''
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

export const CHUNK_BYTES = 1 << 16

/** Streams a file's lines, a chunk's worth at a time, without the blank ones. A line may end in a carriage return. */
export async function* lineBatches(path: string): AsyncGenerator<string[]> {
  let rest = ''
  for await (const chunk of createReadStream(path, { encoding: 'utf8', highWaterMark: CHUNK_BYTES })) {
    const lines = (chunk as string).split('\n')
    lines[0] = rest + lines[0]
    rest = lines.pop() ?? ''
    yield lines.filter(line => line.trim())
  }
  if (rest.trim()) yield [rest]
}

export async function forEachLine(path: string, visit: (line: string) => void): Promise<void> {
  for await (const lines of lineBatches(path)) for (const line of lines) visit(line)
}

/** A reader sees the old content or the new, never a part. */
export function writeWhole(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(draft, text)
  renameSync(draft, path)
}
