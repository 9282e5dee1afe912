import { chanceAtLeast, chanceOfDeep, type Verdict } from '../../core/verdict'
import type { Exchange, Question } from '../judge'
import { announcesNewTask, type Cues } from './cues'
import { type Lexicon, scoresOf } from './lexicon'
import { type Request, requestOf } from './request'
import { type Passage, promptPassage, replyPassage, subjectOf } from './terms'
import { isSyllabic, type Token, tokensOf } from './tokens'

/** All that can be read from a question's texts without the weights. */
export type Reading = {
  prompt: Passage
  reply: Passage
  /** The terms of the reply's offer, of the whole reply, then of the earlier replies, each read as a prompt. */
  subjects: readonly (readonly number[])[]
  shape: readonly number[]
}

/** What the lexicon makes of a reading: `SCORES` for each text, of which a subject keeps those on its tier. */
export type Scores = { prompt: readonly number[]; reply: readonly number[]; subjects: readonly (readonly number[])[] }

/** As much of a reply as the training prompts have. */
const REPLY_CHARACTERS = 600
const CLOSING_CHARACTERS = 150
const EARLIER_PROMPT_CHARACTERS = 400
const CLOSING_SENTENCES = 4
const TIER_SCORES = 3
/** Large, since training holds every weight near zero, and this rare signal must be able to decide alone. */
const ANNOUNCEMENT = 20
const LIST_ITEM = /^ {0,4}(?:[-*•]|\d{1,2}[.)]) /gm
const QUESTION_MARK = /[?？]/g
const SENTENCE_END = /[.!](?!\S)|。/g
const SENTENCE_BREAK = /(?<=[.!?])\s+|(?<=[。？])|\n+/
const OFFER = /[?？]|want me|if you|say the word|let me|next/i
const FAILURE = /error|fail|exception|panic/i

const endOf = (reply: string): string => reply.slice(-REPLY_CHARACTERS).trim()
const logCount = (text: string, pattern: RegExp): number => Math.log1p(text.match(pattern)?.length ?? 0)
const mean = (values: readonly number[]): number => values.reduce((sum, each) => sum + each, 0) / (values.length || 1)

function requestShape(
  { asked, pasted, hasImage, isCommand }: Request,
  { tokens, families }: Passage,
  cues: Cues,
): number[] {
  const size = Math.log1p(tokens.length)

  return [
    size,
    Math.min(size, 2),
    Math.max(size, 4),
    Math.log1p(families.length),
    Math.log1p(tokens.reduce((letters, { text }) => letters + text.length, 0)),
    ...[/\n/g, LIST_ITEM, QUESTION_MARK, SENTENCE_END].map(pattern => logCount(asked, pattern)),
    ...[asked === '', asked.includes('`'), pasted !== '', FAILURE.test(pasted), hasImage, isCommand].map(Number),
    announcesNewTask(tokens, cues) ? ANNOUNCEMENT : 0,
  ]
}

function replyShape(text: string, { tokens }: Passage): number[] {
  return [
    Number(text !== ''),
    Math.log1p(tokens.length),
    logCount(text, LIST_ITEM),
    logCount(text.slice(-CLOSING_CHARACTERS), QUESTION_MARK),
  ]
}

function topicsOf(tokens: readonly Token[]): Set<number> {
  return new Set(tokens.filter(token => token.text.length > 4 || isSyllabic(token)).map(token => token.stem))
}

/** How far the prompt stays on the subject of what was said before. */
function overlap(prompt: Passage, before: readonly Token[]): number[] {
  const [asked, said] = [topicsOf(prompt.tokens), topicsOf(before)]
  const shared = [...asked].filter(topic => said.has(topic)).length

  return [shared / (asked.size + 1), said.size > 0 && shared === 0 ? Math.log1p(asked.size) : 0]
}

/** What a reply ends by asking or offering to do, which is what a "yes" approves. */
export function offerIn(reply: string): string {
  const closing = endOf(reply).split(SENTENCE_BREAK).slice(-CLOSING_SENTENCES)
  const offers = closing.filter(sentence => OFFER.test(sentence))

  return offers.slice(-2).join(' ') || (closing.at(-1) ?? '')
}

/** Pasted output is read only when nothing was asked beside it. */
export function readRequest(text: string, cues: Cues): { passage: Passage; shape: number[] } {
  const request = requestOf(text)
  const passage = promptPassage(request.asked || request.pasted, cues)

  return { passage, shape: requestShape(request, passage, cues) }
}

export function read(question: Question, cues: Cues): Reading {
  const { passage: prompt, shape } = readRequest(question.prompt, cues)
  const exchanges = question.conversation?.exchanges ?? []
  const replies = exchanges.map(({ reply }) => endOf(reply))
  const replyText = replies.pop() ?? ''
  const offer = replyPassage(offerIn(replyText), cues)
  const reply = replyPassage(replyText, cues, offer.tokens)
  const earlier = replies.map(text => replyPassage(text, cues))
  const typed = tokensOf(exchanges.map(each => each.prompt.slice(0, EARLIER_PROMPT_CHARACTERS)).join('\n'))
  const said = typed.concat(reply.tokens, ...earlier.map(({ tokens }) => tokens))

  return {
    prompt,
    reply,
    subjects: [offer, reply, ...earlier].map(subjectOf),
    shape: shape.concat(replyShape(replyText, reply), overlap(prompt, reply.tokens), overlap(prompt, said)),
  }
}

export function score(lexicon: Lexicon, { prompt, reply, subjects }: Reading): Scores {
  return {
    prompt: scoresOf(lexicon, prompt.terms),
    reply: scoresOf(lexicon, reply.terms),
    subjects: subjects.map(terms => scoresOf(lexicon, terms).slice(0, TIER_SCORES)),
  }
}

/** The expected tier, with 0 halfway between quick and standard. */
function levelOf(verdict: Verdict): number {
  return chanceAtLeast(verdict, 'quick') + chanceAtLeast(verdict, 'standard') + chanceOfDeep(verdict.tiers) - 1.5
}

/** The regression's inputs. An exchange's `tools` is left out: the training prompts do not record it. */
export function signalsOf(
  { shape }: Reading,
  scores: Scores,
  exchanges: readonly Pick<Exchange, 'requests' | 'verdict'>[],
): number[] {
  const [tier = 0, , isDeep = 0, , stuck = 0, follows = 0] = scores.prompt
  const [offer = [], subject = [], ...earlier] = scores.subjects
  const last = exchanges.at(-1)?.verdict
  const verdicts = exchanges.flatMap(({ verdict }) => verdict ?? [])
  const requests = exchanges.map(exchange => Math.log(Math.min(Math.max(exchange.requests, 1), 100)))
  const [lastLevel, lastStuck] = last ? [levelOf(last), last.stuck] : [0, 0]
  const inherited = [lastLevel, last ? chanceOfDeep(last.tiers) : 0, mean(verdicts.map(levelOf))]
  const leaning = Math.min(2, Math.max(0, follows + 0.6))

  return shape.concat(
    scores.prompt,
    scores.reply,
    subject,
    subject.map((_, at) => mean(earlier.map(each => each[at] ?? 0))),
    [exchanges.length > 0, exchanges.length > 1, (requests.at(-1) ?? 0) > 0].map(Number),
    [
      requests.at(-1) ?? 0,
      mean(requests),
      lastStuck,
      last?.follows ?? 0,
      last?.tiers.trivial ?? 0,
      mean(verdicts.map(each => each.stuck)),
    ],
    Math.max(0, ...verdicts.map(({ tiers }) => chanceOfDeep(tiers))),
    inherited,
    // The more a prompt leans on the conversation, or complains of it, the more the conversation's tier matters.
    [tier, isDeep, ...scores.reply.slice(0, TIER_SCORES), ...offer, ...subject, ...inherited].map(
      signal => signal * leaning,
    ),
    [lastLevel, lastStuck].map(signal => signal * Math.max(0, stuck)),
  )
}
