import type { Verdict } from '../../routing/verdict'
import type { Question } from '../judge'
import type { Lexicon } from './lexicon'
import { type Network, verdictOf } from './network'
import { historySignals, knownShare, type Reading, read, textSignals } from './signals'

export type Model = { lexicon: Lexicon; network: Network }

/** A model as it is shipped: the lexicon's tables are base64, and `marks` is little-endian. */
export type PackedModel = { marks: string; weights: string; scales: readonly number[]; network: Network }

const LEAST_KNOWN_SHARE = 0.5

function bytesOf(base64: string): ArrayBuffer {
  const binary = atob(base64)
  const bytes = new Uint8Array(binary.length)
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at)

  return bytes.buffer
}

export function unpack({ marks, weights, scales, network }: PackedModel): Model {
  return {
    lexicon: { marks: new Uint16Array(bytesOf(marks)), weights: new Int8Array(bytesOf(weights)), scales },
    network,
  }
}

/** A prompt with no words ("2", "?") means something only as an answer. */
export function isRecognised(lexicon: Lexicon, { prompt }: Reading, isAnswer: boolean): boolean {
  if (!prompt.tokens.some(token => token.isWord)) return isAnswer && prompt.tokens.length > 0

  return knownShare(lexicon, prompt) >= LEAST_KNOWN_SHARE
}

export function rateWith(model: Model, question: Question): Verdict | undefined {
  const reading = read(question)
  const exchanges = question.conversation?.exchanges ?? []
  if (!isRecognised(model.lexicon, reading, exchanges.length > 0)) return undefined
  const history = exchanges.map(({ prompt, requests, verdict }) => ({
    requests,
    verdict: verdict ?? rateWith(model, { prompt }),
  }))

  return verdictOf(model.network, [...textSignals(model.lexicon, reading), ...historySignals(history)])
}
