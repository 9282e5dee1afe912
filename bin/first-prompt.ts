import { existsSync } from 'node:fs'
import { type JsonObject, valueAt } from '../src/core/json'
import { shortNameOf } from '../src/core/models'
import type { AgentTables } from '../src/core/tables'
import { aliasesIn, allowedModelsIn, isThinkingOffIn, maxEffortIn } from '../src/host/settings'
import type { Answer, Judge } from '../src/judges/judge'
import { PROJECT_FILE } from '../src/project/file'
import { decide } from '../src/routing/decide'
import type { Decision, PromptEvent } from '../src/routing/events'
import { splitMarker } from '../src/routing/marker'
import { DEFAULT_OPTIONS } from '../src/routing/options'
import type { Policy } from '../src/routing/policy'
import { FRESH } from '../src/routing/state'
import { claudeSettings } from './claude-settings'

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
  const env = settings.env as JsonObject
  const allowedModels = allowedModelsIn(settings)
  const situation = {
    now: Date.now(),
    ownModel: OWN_MODELS.find(model => allowedModels?.map(shortNameOf).includes(model)) ?? 'opus',
    isAttended: true,
    mode: valueAt(settings, 'permissions', 'defaultMode') === 'auto' ? 'auto' : undefined,
    maxEffort: maxEffortIn(settings, isThinkingOffIn(settings, valueAt(env, 'MAX_THINKING_TOKENS'))),
    allowedModels,
    aliases: aliasesIn({ ...env }),
  }

  return { options: DEFAULT_OPTIONS, tables, situation }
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
  const unruled = decide(FRESH, event, policy).decision
  const hasRules = existsSync(`${folder}/${PROJECT_FILE}`)
  const ruled = hasRules && (await import('./project-rules')).rulesFor(text, folder)
  if (!ruled) return { decision: unruled, unruled, answer, policy }

  const { project, requirement } = ruled
  const { decision } = decide(FRESH, { ...event, requirement }, { ...policy, project })

  return { decision, unruled, answer, policy }
}
