import type { Verdict } from '../../core/verdict'
import type { Question } from '../judge'
import { type Cues, keyOf } from './cues'
import { isKnown, type Lexicon } from './lexicon'
import { type Regression, verdictOf } from './regression'
import { read, score, signalsOf } from './signals'
import { stemTermOf } from './terms'
import { isSyllabic, type Token } from './tokens'

export type Fit = { lexicon: Lexicon; regression: Regression }
export type Model = Fit & { cues: Cues }

/** A fit as it is shipped: the lexicon's tables are base64. */
export type PackedFit = Lexicon & { regression: Regression }
export type PackedModel = PackedFit & { cues: readonly (readonly [key: number, families: readonly number[]])[] }

const LEAST_KNOWN_SHARE = 0.5
/** A longer word is an identifier or a key, and says no more about the language. */
const LONGEST_WORD = 8
const LETTERS_IN_SYLLABLE = 3

export function unpackFit({ table, weights, scales, regression }: PackedFit): Fit {
  return { lexicon: { table: atob(table), weights: atob(weights), scales }, regression }
}

export const unpack = (packed: PackedModel): Model => ({ ...unpackFit(packed), cues: new Map(packed.cues) })

/**
 * Counted in letters, since any language has short words that look known. Chinese, Japanese and Korean are known by
 * their script. No words ("2") can still be an answer.
 */
export function isRecognised({ cues, lexicon }: Model, tokens: readonly Token[], isAnswer: boolean): boolean {
  let [letters, known] = [0, 0]
  for (const token of tokens) {
    if (!token.isWord) continue
    const length = Math.min(token.text.length * (isSyllabic(token) ? LETTERS_IN_SYLLABLE : 1), LONGEST_WORD)
    letters += length
    if (isSyllabic(token) || cues.has(keyOf(token)) || isKnown(lexicon, stemTermOf(token))) known += length
  }

  return letters === 0 ? isAnswer && tokens.length > 0 : known >= letters * LEAST_KNOWN_SHARE
}

/** An earlier prompt with no verdict is rated by its text alone. */
export function rateWith(model: Model, question: Question): Verdict | undefined {
  const reading = read(question, model.cues)
  const exchanges = question.conversation?.exchanges ?? []
  if (!isRecognised(model, reading.prompt.tokens, exchanges.length > 0)) return undefined
  const history = exchanges.map(({ prompt, requests, verdict }) => ({
    requests,
    verdict: verdict ?? rateWith(model, { prompt }),
  }))

  return verdictOf(model.regression, signalsOf(reading, score(model.lexicon, reading), history))
}
