import { shortNameOf } from '../src/costs/models'
import { valueAt } from '../src/judges/json'
import type { Answer, Judge } from '../src/judges/judge'
import type { JsonObject } from '../src/records/json'
import { aliasesIn } from '../src/routing/aliases'
import { decide } from '../src/routing/decide'
import type { Decision } from '../src/routing/events'
import { splitMarker } from '../src/routing/marker'
import { DEFAULT_OPTIONS } from '../src/routing/options'
import type { Policy } from '../src/routing/policy'
import { FRESH } from '../src/routing/state'
import type { AgentTables } from '../src/routing/tables'
import { parseEffort } from '../src/routing/tiers'
import { claudeSettings } from './claude-settings'

/** `answer` is absent when a marker made it needless to ask. */
export type FirstPrompt = { decision: Decision; answer?: Answer; model: string }

/** Claude Code's default, and then what stands in for it where the settings do not allow it. */
const OWN_MODELS = ['opus', 'sonnet', 'fable', 'haiku']

/** A new session in `folder` that somebody is watching: the default options, within Claude Code's settings. */
export function firstPolicy(tables: AgentTables, folder = '.'): Policy {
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

export async function decideFirstPrompt(prompt: string, judge: Judge, policy: Policy): Promise<FirstPrompt> {
  const { marker, text } = splitMarker(prompt)
  const answer = marker ? undefined : await judge({ prompt: text })
  const verdict = answer?.kind === 'verdict' ? answer.verdict : (answer?.kind ?? 'skipped')
  const { decision } = decide(FRESH, { kind: 'prompt', verdict, marker }, policy)

  return { decision: decision as Decision, answer, model: decision?.model ?? policy.situation.ownModel }
}
