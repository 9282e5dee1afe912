import type { Requirement } from '../src/core/routes'
import { PROJECT_FILE, type ProjectRules, parseProjectFile } from '../src/project/file'
import { matchWork, workInText } from '../src/project/rules'
import { readSettingsFile } from './files'
import { warn } from './output'

/** A folder's project file and what it asks for a prompt, tickets aside. Undefined when the file is faulty. */
export function rulesFor(
  prompt: string,
  folder: string,
): { project: ProjectRules; requirement: Requirement } | undefined {
  const { value: project, problem } = readSettingsFile(`${folder}/${PROJECT_FILE}`, parseProjectFile) ?? {}
  if (problem) warn(`${PROJECT_FILE} is ignored: ${problem}`)
  if (!project) return undefined
  const { tickets: _, ...requirement } = matchWork(project, workInText(prompt), [folder])

  return { project, requirement }
}
