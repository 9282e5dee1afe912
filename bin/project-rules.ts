import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Requirement } from '../src/core/routes'
import type { Parsed } from '../src/core/settings-file'
import { PROJECT_FILE, type ProjectRules, parseProjectFile } from '../src/project/file'
import { foldersUpFrom, withinRepository } from '../src/project/location'
import { matchWork, workInText } from '../src/project/rules'
import type { LoggedProject } from '../src/replay/session'
import { readSettingsFile } from './files'
import { warn } from './output'

/** The folder whose project file holds for work in `folder`, if there is one. */
export function projectRootFor(folder: string): string | undefined {
  const folders = foldersUpFrom(resolve(folder))
  const hasGit = folders.map(each => existsSync(`${each}/.git`))

  return withinRepository(folders, hasGit).find(each => existsSync(`${each}/${PROJECT_FILE}`))
}

export function readProjectFile(root: string | undefined): Parsed<ProjectRules> | undefined {
  return root === undefined ? undefined : readSettingsFile(`${root}/${PROJECT_FILE}`, parseProjectFile)
}

/** The project file for `folder` and what it asks for a prompt, tickets aside. Nothing when it is missing or faulty. */
export function rulesFor(prompt: string, folder: string): { project?: ProjectRules; requirement?: Requirement } {
  const root = projectRootFor(folder)
  const { value: project, problem } = readProjectFile(root) ?? {}
  if (problem) warn(`${PROJECT_FILE} is ignored: ${problem}`)
  if (!project || root === undefined) return {}
  const { tickets: _, ...requirement } = matchWork(project, workInText(prompt), [root], resolve(folder))

  return { project, requirement }
}

/** Finds the rules for each folder of a history, reading each folder's once. */
export function projectFinder(): (folder: string) => LoggedProject | undefined {
  const found = new Map<string, LoggedProject | undefined>()

  return folder => {
    if (!found.has(folder)) {
      const root = projectRootFor(folder)
      const rules = readProjectFile(root)?.value
      found.set(folder, rules && root !== undefined ? { rules, root } : undefined)
    }

    return found.get(folder)
  }
}
