import type { Cues } from '../embedded/cues'
import { offerIn, readRequest } from '../embedded/signals'
import { promptPassage } from '../embedded/terms'
import { mix, tokensOf } from '../embedded/tokens'
import type { Question } from '../judge'
import { SLOTS } from './layer'

/** The slots that a question falls in, and how much it counts in each. */
export type Features = readonly (readonly [slot: number, value: number])[]

/** Cue families are renumbered by retraining, and a layer must outlive that. */
const NO_CUES: Cues = new Map()
/** Counted into every text's length, so that a word or two do not speak as loudly as a sentence. */
const UNSAID_TERMS = 10
const TASK_CHARACTERS = 80

/** How much each part counts, against 1 for the prompt's words. */
const SCALES = { person: 0.2, task: 0.4, offer: 0.8 }
const PARTS = { prompt: 1, offer: 2, task: 3, person: 4 }

/** The hash also gives a sign, so that terms which share a slot cancel as often as they add up. */
function featureOf(part: number, term: number, value: number): Features[number] {
  const hash = mix(mix(part, term), term >>> 16)

  return [(hash >>> 8) % SLOTS, hash < 0 ? -value : value]
}

function spread(part: number, terms: readonly number[], scale: number): Features {
  const distinct = [...new Set(terms)]
  const value = scale / Math.sqrt(distinct.length + UNSAID_TERMS)

  return distinct.map(term => featureOf(part, term, value))
}

/** The prompt's words, the offer that it answers as far as it `follows`, the task that it is part of, and a constant. */
export function featuresOf({ prompt, conversation }: Question, follows: number): Features {
  const offer = offerIn(conversation?.exchanges.at(-1)?.reply ?? '')
  const task = tokensOf((conversation?.firstPrompt ?? prompt).slice(0, TASK_CHARACTERS))

  return [
    ...spread(PARTS.prompt, readRequest(prompt, NO_CUES).passage.terms, 1),
    ...(offer ? spread(PARTS.offer, promptPassage(offer, NO_CUES).terms, SCALES.offer * follows) : []),
    featureOf(
      PARTS.task,
      task.reduce((hash, { stem }) => mix(hash, stem), 1),
      SCALES.task,
    ),
    featureOf(PARTS.person, 1, SCALES.person),
  ]
}
