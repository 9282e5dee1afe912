import { shortNameOf } from '../src/costs/models'
import { valueAt } from '../src/judges/json'
import type { Answer, Judge } from '../src/judges/judge'
import { matchWork, workInText } from '../src/project/rules'
import type { JsonObject } from '../src/records/json'
import { PROJECT_FILE, type ProjectRules, parseProjectFile } from '../src/records/project-file'
import { aliasesIn } from '../src/routing/aliases'
import { decide } from '../src/routing/decide'
import type { Decision, PromptEvent } from '../src/routing/events'
import { splitMarker } from '../src/routing/marker'
import { DEFAULT_OPTIONS } from '../src/routing/options'
import type { Policy } from '../src/routing/policy'
import { FRESH } from '../src/routing/state'
import type { AgentTables } from '../src/routing/tables'
import { parseEffort } from '../src/routing/tiers'
import { claudeSettings } from './claude-settings'
import { readSettingsFile } from './files'
import { warn } from './output'

export type FirstPrompt = {
  decision: Decision
  /** The decision as it would be without the project's rules. */
  unruled: Decision
  /** Absent when a marker made it needless to ask. */
  answer?: Answer
  policy: Policy
}

/** Claude Code's default, and then what stands in for it where the settings do not allow it. */
const OWN_MODELS = ['opus', 'sonnet', 'fable', 'haiku']

/** A new session in `folder` that somebody is watching: the default options, within Claude Code's settings. */
function firstPolicy(tables: AgentTables, folder: string): Policy {
  const settings = claudeSettings(folder)
  const { availableModels, maxEffortLevel, env } = settings
  const allowedModels = Array.isArray(availableModels) ? availableModels.map(String) : undefined
  const situation = {
    now: Date.now(),
    ownModel: OWN_MODELS.find(model => allowedModels?.map(shortNameOf).includes(model)) ?? 'opus',
    isAttended: true,
    mode: valueAt(settings, 'permissions', 'defaultMode') === 'auto' ? 'auto' : undefined,
    maxEffort: parseEffort(maxEffortLevel),
    allowedModels,
    aliases: aliasesIn({ ...(env as JsonObject) }),
  }

  return { options: DEFAULT_OPTIONS, tables, situation }
}

function projectRules(folder: string): ProjectRules | undefined {
  const { value, problem } = readSettingsFile(`${folder}/${PROJECT_FILE}`, parseProjectFile) ?? {}
  if (problem) warn(`${PROJECT_FILE} is ignored: ${problem}`)

  return value
}

/** What the plugin decides for the first prompt of a session in `folder`. Tickets are not read. */
export async function decideFirstPrompt(
  prompt: string,
  judge: Judge,
  tables: AgentTables,
  folder = process.cwd(),
): Promise<FirstPrompt> {
  const { marker, text } = splitMarker(prompt)
  const answer = marker ? undefined : await judge({ prompt: text })
  const verdict = answer?.kind === 'verdict' ? answer.verdict : (answer?.kind ?? 'skipped')
  const event: PromptEvent = { kind: 'prompt', verdict, marker }
  const policy = firstPolicy(tables, folder)
  const unruled = decide(FRESH, event, policy).decision as Decision
  const project = projectRules(folder)
  if (!project) return { decision: unruled, unruled, answer, policy }

  const { tickets: _, ...requirement } = matchWork(project, workInText(text), [folder])
  const { decision } = decide(FRESH, { ...event, requirement }, { ...policy, project })

  return { decision: decision as Decision, unruled, answer, policy }
}
