import { readdirSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { claudeFolder } from '../claude-settings'
import { isMissing } from '../files'
import { UsageError } from '../usage-error'

export type Transcript = { path: string; size: number; modifiedAt: number }

/** Where Claude Code keeps the user's own. */
export const ownFolder = (): string => join(claudeFolder(), 'projects')

function below(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap(entry => {
    if (entry.isDirectory()) return below(join(folder, entry.name))

    return entry.isFile() && /\.jsonl$/i.test(entry.name) ? [join(folder, entry.name)] : []
  })
}

function filesAt(typed: string): string[] {
  try {
    const path = realpathSync(typed)
    if (statSync(path).isDirectory()) return below(path)
    const subagents = join(path.replace(/\.jsonl$/i, ''), 'subagents')
    const hasSubagents = /\.jsonl$/i.test(path) && statSync(subagents, { throwIfNoEntry: false })?.isDirectory()

    return [path, ...(hasSubagents ? below(subagents) : [])]
  } catch (error) {
    throw isMissing(error) ? new UsageError(`${typed} does not exist. Name a transcript, or a folder of them.`) : error
  }
}

/**
 * The transcripts at or below `paths` with their subagents' files, each once. Oldest first, so that a response counts
 * toward the session that made it and not one that copied it.
 */
export function findTranscripts(paths: readonly string[]): Transcript[] {
  return [...new Set(paths.flatMap(filesAt))]
    .map(path => ({ path, stat: statSync(path) }))
    .map(({ path, stat }) => ({ path, size: stat.size, modifiedAt: stat.mtimeMs }))
    .sort((one, other) => one.modifiedAt - other.modifiedAt || (one.path < other.path ? -1 : 1))
}
