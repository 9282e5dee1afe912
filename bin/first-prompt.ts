import type { Answer, Judge } from '../src/judges/judge'
import { decide } from '../src/routing/decide'
import type { Decision } from '../src/routing/events'
import { splitMarker } from '../src/routing/marker'
import { DEFAULT_OPTIONS } from '../src/routing/options'
import type { Policy } from '../src/routing/policy'
import { FRESH } from '../src/routing/state'
import type { AgentTables } from '../src/routing/tables'

/** `answer` is absent when a marker made it needless to ask. `text` is the prompt without its marker. */
export type FirstPrompt = { decision: Decision; answer?: Answer; text: string }

/** Claude Code's default. */
export const OWN_MODEL = 'opus'

/** What the plugin, with its default options, decides for the first prompt of a session that somebody is watching. */
export async function decideFirstPrompt(prompt: string, judge: Judge, tables: AgentTables): Promise<FirstPrompt> {
  const { marker, text } = splitMarker(prompt)
  const answer = marker ? undefined : await judge({ prompt: text })
  const verdict = answer?.kind === 'verdict' ? answer.verdict : (answer?.kind ?? 'skipped')
  const situation = { now: Date.now(), ownModel: OWN_MODEL, isAttended: true }
  const policy: Policy = { options: DEFAULT_OPTIONS, tables, situation }
  const { decision } = decide(FRESH, { kind: 'prompt', verdict, marker }, policy)

  return { decision: decision as Decision, answer, text }
}
