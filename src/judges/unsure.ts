import { chanceAtLeast, type Verdict } from '../routing/verdict'

/** The lowest that keeps second opinions under 35% of prompts, with a margin: see scripts/second-opinion.ts. */
export const DOUBT_FROM = 0.17
/** Work that is more likely deep than not gets the strong model, and no small model talks it down. */
const DOUBT_TO = 0.5

/** The work may or may not be deep, which is where the embedded judge is most often wrong about the model. */
export function isUnsure(verdict: Verdict, doubtFrom = DOUBT_FROM): boolean {
  const deep = chanceAtLeast(verdict, 'deep')

  return deep >= doubtFrom && deep < DOUBT_TO
}
