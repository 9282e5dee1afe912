import { homedir } from 'node:os'
import { join } from 'node:path'
import { isObject, type JsonObject, objectIn } from '../src/core/json'
import { textIn } from './files'

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:/Program Files/ClaudeCode',
}

/** Where Claude Code keeps the user's own settings and transcripts. */
export const claudeFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')

const merged = (lower: JsonObject, higher: JsonObject): JsonObject => {
  const entries = Object.entries(higher).map(([key, value]) => {
    const under = lower[key]
    if (Array.isArray(under) && Array.isArray(value)) return [key, [...under, ...value]]

    return [key, isObject(under) && isObject(value) ? merged(under, value) : value]
  })

  return { ...lower, ...Object.fromEntries(entries) }
}

/** Claude Code's settings files for a session in `folder`, merged, with this process's environment under their `env`. */
export function claudeSettings(folder: string): JsonObject {
  const files = [
    join(claudeFolder(), 'settings.json'),
    join(folder, '.claude/settings.json'),
    join(folder, '.claude/settings.local.json'),
    join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json'),
  ]

  return files.map(file => objectIn(textIn(file)) ?? {}).reduce(merged, { env: process.env })
}
