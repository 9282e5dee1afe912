import { PROFILES } from '../src/core/tables'
import { NO_CACHES } from '../src/costs/cache'
import { DEFAULT_OPTIONS } from '../src/routing/options'
import type { Policy } from '../src/routing/policy'

export const OWN = { model: 'opus', effort: 'medium' } as const

/** The session that the figures are measured for: every default, on Opus at medium effort. */
export const ON_OPUS: Policy = {
  options: DEFAULT_OPTIONS,
  tables: PROFILES.default.claude,
  situation: { now: 0, ownModel: OWN.model, ownEffort: OWN.effort, isAttended: true, caches: NO_CACHES },
}
