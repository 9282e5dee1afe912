import { chanceAtLeast, type Verdict } from '../../routing/verdict'
import type { Exchange, Question } from '../judge'
import { isKnown, type Lexicon, scoresOf } from './lexicon'
import { type Request, requestOf } from './request'
import { type Passage, promptPassage, replyPassage, stemTermOf, wordTermOf } from './terms'

/** A question's texts, read once. It does not depend on the weights. */
export type Reading = { request: Request; prompt: Passage; replyText: string; reply: Passage }

/** As much of a reply as the training prompts have. */
const REPLY_CHARACTERS = 600
const LIST_ITEM = /^ {0,4}(?:[-*•]|\d{1,2}[.)]) /gm
const QUESTION_MARK = /[?？]/
const FAILURE = /error|fail|exception|panic/i

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0
const mean = (values: readonly number[]): number => values.reduce((sum, each) => sum + each, 0) / (values.length || 1)

export function read({ prompt, conversation }: Question): Reading {
  const request = requestOf(prompt)
  const replyText = conversation?.exchanges.at(-1)?.reply.slice(-REPLY_CHARACTERS) ?? ''

  return { request, prompt: promptPassage(request.asked || request.pasted), replyText, reply: replyPassage(replyText) }
}

/** The share of the prompt's words that were seen in training. */
export function knownShare({ marks }: Lexicon, { tokens }: Passage): number {
  const words = tokens.filter(token => token.isWord)

  return mean(words.map(word => Number(isKnown(marks, wordTermOf(word)) || isKnown(marks, stemTermOf(word)))))
}

/** What the texts say: the scores of their terms, and their shape. */
export function textSignals(lexicon: Lexicon, { request, prompt, replyText, reply }: Reading): number[] {
  const size = Math.log1p(prompt.tokens.length)

  return [
    ...scoresOf(lexicon, prompt.terms),
    ...scoresOf(lexicon, reply.terms),
    size,
    Math.min(size, 2),
    Math.max(size, 4),
    Math.log1p(countOf(request.asked, /\n/g)),
    Math.log1p(countOf(request.asked, LIST_ITEM)),
    Number(QUESTION_MARK.test(request.asked)),
    Number(request.pasted !== ''),
    Number(request.asked === ''),
    Number(FAILURE.test(request.pasted)),
    Number(request.hasImage),
    ...prompt.cues.map(Math.log1p),
    Number(replyText !== ''),
    Math.log1p(reply.tokens.length),
    Math.log1p(countOf(replyText, LIST_ITEM)),
    Number(QUESTION_MARK.test(replyText.slice(-150))),
  ]
}

function levelOf(verdict: Verdict): number {
  return chanceAtLeast(verdict, 'quick') + chanceAtLeast(verdict, 'standard') + chanceAtLeast(verdict, 'deep') - 1.5
}

/** What the earlier turns say. `tools` is left out: the training prompts do not record it. */
export function historySignals(exchanges: readonly Pick<Exchange, 'requests' | 'verdict'>[]): number[] {
  const last = exchanges.at(-1)
  const verdicts = exchanges.flatMap(({ verdict }) => verdict ?? [])
  const requests = exchanges.map(exchange => Math.log(Math.min(Math.max(exchange.requests, 1), 100)))

  return [
    Number(last !== undefined),
    Number(exchanges.length > 1),
    requests.at(-1) ?? 0,
    Number((last?.requests ?? 0) > 1),
    mean(requests),
    last?.verdict ? levelOf(last.verdict) : 0,
    last?.verdict ? chanceAtLeast(last.verdict, 'deep') : 0,
    last?.verdict?.stuck ?? 0,
    last?.verdict?.follows ?? 0,
    mean(verdicts.map(levelOf)),
    Math.max(0, ...verdicts.map(verdict => chanceAtLeast(verdict, 'deep'))),
    mean(verdicts.map(verdict => verdict.stuck)),
  ]
}
