import { chanceAtLeast, type Verdict } from '../core/verdict'
import type { Brief } from '../judges/embedded/brief'
import { embeddedAnswer, rate, rateBrief } from '../judges/embedded/judge'
import type { Judge } from '../judges/judge'

/** Several times the longest brief that a model writes. Of a longer one, the two ends are read. */
export const MAX_BRIEF_CHARS = 100_000

/** Few training briefs are shorter, so that the model of briefs takes any such for easy, whatever it asks. */
const TERSE_CHARS = 300
/** The chance of deep work at which the model of typed prompts overrules it. */
const OVERRULES = { terse: 0.3, other: 0.7 }

/** `verdict` is that of the model of briefs. */
export function withPlainReading({ prompt }: Brief, verdict: Verdict | undefined): Verdict | undefined {
  const plain = rate({ prompt })
  const least = prompt.length < TERSE_CHARS ? OVERRULES.terse : OVERRULES.other

  return plain && chanceAtLeast(plain, 'deep') >= least ? plain : verdict
}

/** The embedded judge of one brief. It reads the agent's type and the description too, which a question lacks. */
export function briefJudge(brief: Brief): Judge {
  return async () => embeddedAnswer(withPlainReading(brief, rateBrief(brief)))
}
