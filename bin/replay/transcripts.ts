import { readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { claudeFolder } from '../claude-settings'
import { codeOf, isMissing } from '../files'
import { warn } from '../output'
import { UsageError } from '../usage-error'

export type Transcript = { path: string; size: number; modifiedAt: number }

/** Where Claude Code keeps the user's own. Tools that read these take a list in CLAUDE_CONFIG_DIR, so this does. */
export function ownFolders(): string[] {
  const whole = join(claudeFolder(), 'projects')
  const listed = claudeFolder()
    .split(',')
    .map(folder => join(folder.trim(), 'projects'))
    .filter(folder => statSync(folder, { throwIfNoEntry: false }))

  return listed.length === 0 || statSync(whole, { throwIfNoEntry: false }) ? [whole] : listed
}

/** Follows links, each folder once. What cannot be read is passed over with a warning. */
function collect(typed: string, found: Map<string, Transcript | undefined>, isNamed = false): void {
  try {
    const path = realpathSync(typed)
    const stat = statSync(path)
    if (found.has(path)) return
    const isTranscript = stat.isFile() && (isNamed || /\.jsonl$/i.test(typed))
    if (isTranscript) found.set(path, { path, size: stat.size, modifiedAt: stat.mtimeMs })
    if (!stat.isDirectory()) return
    found.set(path, undefined)
    for (const name of readdirSync(path)) collect(join(path, name), found)
  } catch (error) {
    if (isNamed && isMissing(error))
      throw new UsageError(`${typed} does not exist. Name a transcript, or a folder of them.`)
    warn(`${typed} cannot be read (${codeOf(error)}), so it is not counted`)
  }
}

const isSubagents = ({ path }: Transcript): boolean =>
  basename(path).startsWith('agent-') || /[\\/]subagents[\\/]/.test(path)

export const isSummary = ({ path }: Transcript): boolean => basename(path).startsWith('agent-acompact')

/**
 * The transcripts at or below `paths` with their subagents' files, each once. Those come last, since `/btw` and a summary
 * repeat their parent's rows, which count toward the conversation that made them.
 */
export function findTranscripts(paths: readonly string[]): Transcript[] {
  const found = new Map<string, Transcript | undefined>()
  for (const path of paths) {
    const subagents = join(path.replace(/\.jsonl$/i, ''), 'subagents')
    collect(path, found, true)
    if (/\.jsonl$/i.test(path) && statSync(subagents, { throwIfNoEntry: false })) collect(subagents, found)
  }

  return [...found.values()]
    .filter(transcript => transcript !== undefined)
    .sort((one, other) => Number(isSubagents(one)) - Number(isSubagents(other)) || (one.path < other.path ? -1 : 1))
}
