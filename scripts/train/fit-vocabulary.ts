import { FULL_STRENGTH, markOf, SLOT_BYTES, slotOf, type Vocabulary } from '../../src/judges/embedded/lexicon'
import { KINDS, kindOf } from '../../src/judges/embedded/terms'
import type { Example } from './examples'

/** A rarer term is mostly noise, and only adds to the size. */
const LEAST_SESSIONS = 6
const LEAST_REPLY_SESSIONS = 10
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

type Use = { last: Example; prompts: number; sessions: number; isShared: boolean }

function usesOf(examples: readonly Example[]): Map<number, Use> {
  const uses = new Map<number, Use>()
  for (const example of examples)
    for (const term of example.reading.prompt.terms.concat(example.reading.reply.terms)) {
      const use = uses.get(term) ?? { last: example, prompts: 1, sessions: 1, isShared: false }
      use.prompts += Number(use.last !== example)
      use.sessions += Number(use.last.session !== example.session)
      use.isShared ||= use.last.owner !== example.owner
      use.last = example
      uses.set(term, use)
    }

  return uses
}

/** Stems are kept more readily, since they tell a known language from an unknown one. */
function isKept(term: number, { last, sessions, isShared }: Use): boolean {
  if (kindOf(term) === KINDS.stem) return sessions > 1 || last.isWritten

  return isShared && sessions >= (kindOf(term) >= KINDS.replyStem ? LEAST_REPLY_SESSIONS : LEAST_SESSIONS)
}

export function fitVocabulary(examples: readonly Example[]): Vocabulary {
  const kept = [...usesOf(examples)].filter(([term, use]) => isKept(term, use))
  const bytes = Buffer.alloc((Math.ceil(kept.length / TABLE_LOAD) | 1) * SLOT_BYTES)
  const growing = { length: bytes.length, charCodeAt: (at: number): number => bytes.readUInt8(at) }
  for (const [term, { prompts }] of kept) {
    const rarity = Math.log((examples.length + 1) / (prompts + 1)) / 4
    const strength = Math.min(255, Math.round(FULL_STRENGTH * rarity * (KIND_STRENGTHS[kindOf(term)] ?? 0)))
    bytes.writeUInt8(strength, bytes.writeUInt16LE(markOf(term), slotOf(growing, term) * SLOT_BYTES))
  }

  return { table: bytes.toString('latin1') }
}
