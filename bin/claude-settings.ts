import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { isObject, type JsonObject, objectIn } from '../src/core/json'
import { isText, isTexts, optional, shaped } from '../src/core/shapes'
import type { HostSettings } from '../src/host/settings'
import { foldersUpFrom } from '../src/project/location'
import { filesIn, textIn } from './files'

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:/Program Files/ClaudeCode',
}

const MANAGED_ONLY = ['deniedModels', 'availableModelsMatch']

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

const mergedAll = (layers: JsonObject[]): JsonObject => layers.reduce(merged, {})

/** Claude Code ignores the whole of a person's file in which one of these has another type. */
const isLoadable = shaped({
  model: optional(isText),
  availableModels: optional(isTexts),
})

function personsFile(path: string): JsonObject {
  const settings = objectIn(textIn(path)) ?? {}
  const entries = isLoadable(settings) ? Object.entries(settings) : []

  return Object.fromEntries(entries.filter(([key]) => !MANAGED_ONLY.includes(key)))
}

/** A folder that cannot be read counts as empty, as a settings file does. */
function dropInsIn(folder: string): string[] {
  try {
    return filesIn(folder, '.json')
      .filter(path => !basename(path).startsWith('.'))
      .sort()
  } catch {
    return []
  }
}

function managedSettings(folder: string): JsonObject {
  const files = [join(folder, 'managed-settings.json'), ...dropInsIn(join(folder, 'managed-settings.d'))]

  return mergedAll(files.map(path => objectIn(textIn(path)) ?? {}))
}

/** The root of the repository's main checkout, whose local settings hold in its subfolders and worktrees too. */
function checkoutOf(folder: string): string | undefined {
  const root = foldersUpFrom(resolve(folder)).find(each => existsSync(`${each}/.git`))
  const [, main] = /^gitdir: (.+)\/\.git\/worktrees\/[^/]+$/.exec(textIn(`${root}/.git`).trim()) ?? []

  return root && resolve(root, main ?? '.')
}

/** Claude Code's settings files for a session in `folder`. Policy from a server or a device profile is not in them. */
export function claudeSettings(
  folder: string,
  managedFolder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code',
): HostSettings {
  const localFolders = new Set([resolve(folder), checkoutOf(folder) ?? resolve(folder)])
  const managed = managedSettings(managedFolder)
  const scopes = [
    personsFile(join(claudeFolder(), 'settings.json')),
    personsFile(join(folder, '.claude/settings.json')),
    mergedAll([...localFolders].map(each => personsFile(join(each, '.claude/settings.local.json')))),
    managed,
  ]
  const all = mergedAll(scopes)

  return {
    // Lists are joined, but nobody can add to an administrator's models.
    merged: { ...all, availableModels: managed.availableModels ?? all.availableModels },
    scopes,
    env: { ...process.env, ...(isObject(all.env) && all.env) },
  }
}
