import { chanceAtLeast, type Verdict } from '../core/verdict'

/** Keeps second opinions to a third of the training prompts: see scripts/second-opinion.ts. */
export const DOUBT_FROM = 0.18
/** Work that is more likely deep than not gets the strong model, and no small model talks it down. */
const DOUBT_TO = 0.5

/** The work may or may not be deep, which is where the embedded judge is most often wrong about the model. */
export function isUnsure(verdict: Verdict, doubtFrom = DOUBT_FROM): boolean {
  const deep = chanceAtLeast(verdict, 'deep')

  return deep >= doubtFrom && deep < DOUBT_TO
}
