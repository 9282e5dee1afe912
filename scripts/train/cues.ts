import { type Cues, ELSEWHERE, keyOf } from '../../src/judges/embedded/cues'
import { tokensOf } from '../../src/judges/embedded/tokens'
import { FAMILIES } from './families'

function indexFamilies(): Cues {
  const { elsewhere, ...others } = FAMILIES
  const cues = new Map<number, number[]>()
  for (const [family, entries] of Object.values<string>(others).toSpliced(ELSEWHERE, 0, elsewhere).entries())
    for (const entry of entries.split(/\s+/)) {
      const [first, second] = tokensOf(entry)
      if (!first) continue
      const key = keyOf(first, second)
      cues.set(key, [...new Set(cues.get(key)).add(family)])
    }

  return cues
}

/** Shipped with the weights, since indexing the words would take longer than all the rest of a first verdict. */
export const CUES = indexFamilies()
