import { FULL_STRENGTH, markOf, SLOT_BYTES, slotOf, type Vocabulary } from '../../src/judges/embedded/lexicon'
import { KINDS, kindOf } from '../../src/judges/embedded/terms'

const TABLE_LOAD = 0.8

const KIND_STRENGTHS: Record<number, number> = {
  [KINDS.stem]: 1,
  [KINDS.pair]: 1,
  [KINDS.edge]: 1,
  [KINDS.cue]: 2,
  [KINDS.placedCue]: 1.3,
  [KINDS.cuePair]: 0.6,
  [KINDS.replyStem]: 1,
  [KINDS.offer]: 1,
}

type Source = { terms: readonly number[]; owner: string; session: string; isWritten?: boolean }

/** `isShared`: more than one owner uses the term. */
export type Use = { last: Source; texts: number; sessions: number; isShared: boolean }

function usesOf(sources: readonly Source[]): Map<number, Use> {
  const uses = new Map<number, Use>()
  for (const source of sources)
    for (const term of source.terms) {
      const use = uses.get(term) ?? { last: source, texts: 1, sessions: 1, isShared: false }
      use.texts += Number(use.last !== source)
      use.sessions += Number(use.last.session !== source.session)
      use.isShared ||= use.last.owner !== source.owner
      use.last = source
      uses.set(term, use)
    }

  return uses
}

export function fitVocabulary(sources: readonly Source[], isKept: (term: number, use: Use) => boolean): Vocabulary {
  const kept = [...usesOf(sources)].filter(([term, use]) => isKept(term, use))
  const bytes = Buffer.alloc((Math.ceil(kept.length / TABLE_LOAD) | 1) * SLOT_BYTES)
  const growing = { length: bytes.length, charCodeAt: (at: number): number => bytes.readUInt8(at) }
  for (const [term, { texts }] of kept) {
    const rarity = Math.log((sources.length + 1) / (texts + 1)) / 4
    const strength = Math.min(255, Math.round(FULL_STRENGTH * rarity * (KIND_STRENGTHS[kindOf(term)] ?? 0)))
    bytes.writeUInt8(strength, bytes.writeUInt16LE(markOf(term), slotOf(growing, term) * SLOT_BYTES))
  }

  return { table: bytes.toString('latin1') }
}
