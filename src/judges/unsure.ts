import { chanceAtLeast, type Verdict } from '../routing/verdict'

/** Whether the embedded judge's verdict leaves the model in enough doubt to be worth a second opinion. */
export function isUnsure(verdict: Verdict): boolean {
  const deep = chanceAtLeast(verdict, 'deep')

  return deep >= 0.15 && deep < 0.7
}
