import { objectIn } from '../core/json'
import { type Effort, oneOf, parseEffort, parseTier, type Tier } from '../core/tiers'
import { DIALS, type Dial } from '../routing/options'

/** What the band shows, for status line tools. Null is a value that is not known yet, or that the model lacks. */
export type Status = {
  session: string
  updatedAt: number
  state: 'auto' | 'manual'
  tier: Tier | null
  /** The short name: `opus`. */
  model: string | null
  /** The id of the model that answered, or the alias of the one that is about to. */
  modelId: string | null
  effort: Effort | null
  /** The session's saving in US dollars. A loss is negative. */
  saving: number | null
  dial: Dial | null
  /** The band's text, without the saving. */
  line: string
}

const textOrNull = (value: unknown): string | null => (typeof value === 'string' && value ? value : null)

/** Undefined when the file is damaged. */
export function parseStatus(text: string): Status | undefined {
  const found = objectIn(text)
  if (typeof found?.session !== 'string') return undefined

  return {
    session: found.session,
    updatedAt: typeof found.updatedAt === 'number' ? found.updatedAt : 0,
    state: found.state === 'manual' ? 'manual' : 'auto',
    tier: parseTier(found.tier) ?? null,
    model: textOrNull(found.model),
    modelId: textOrNull(found.modelId),
    effort: parseEffort(found.effort) ?? null,
    saving: typeof found.saving === 'number' ? found.saving : null,
    dial: oneOf(DIALS, found.dial) ?? null,
    line: textOrNull(found.line) ?? '',
  }
}
