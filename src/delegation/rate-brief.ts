import type { Brief } from '../judges/embedded/brief'
import { embeddedAnswer, rateBrief } from '../judges/embedded/judge'
import type { Judge } from '../judges/judge'

/** Several times the longest brief that a model writes. Of a longer one, the two ends are read. */
export const MAX_BRIEF_CHARS = 100_000

/** The embedded judge of one brief. It reads the agent's type and the description too, which a question lacks. */
export function briefJudge(brief: Brief): Judge {
  return async () => embeddedAnswer(rateBrief(brief))
}
