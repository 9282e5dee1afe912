import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { z } from 'zod'

/** `ollaya` refuses a state that overflows its window, and `ollaya-truncating` silently drops the end of it. */
export const PROFILES = ['jev', 'ollaya', 'ollaya-truncating', 'kev', 'laya-python'] as const
export type Profile = (typeof PROFILES)[number]

const Text = z.union([z.string().min(1), z.record(z.string(), z.unknown()), z.array(z.unknown())])
const Question = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('choice'),
    instructions: Text,
    criteria: z
      .record(z.string().min(1), Text.nullable())
      .refine(labels => Object.keys(labels).length >= 2 && Object.keys(labels).length <= 255),
  }),
  z.strictObject({ type: z.literal('score'), instructions: Text, criteria: z.array(Text).min(2).max(10) }),
  z.strictObject({
    type: z.literal('noul'),
    instructions: Text,
    criteria: z.strictObject({ true: Text.optional(), false: Text.optional() }).nullish(),
  }),
])
const Body = z.strictObject({
  model: z.string().min(1),
  state: Text,
  questions: z.record(z.string().min(1), Question).refine(questions => Object.keys(questions).length > 0),
})
type Question = z.infer<typeof Question>

export type JudgeRequest = {
  path: string
  headers: IncomingHttpHeaders
  raw: string
  // biome-ignore lint/suspicious/noExplicitAny: tests pick fields from what was sent
  body: any
  /** The part of the state that fits the model's window. */
  seen?: string
  status?: number
  /** `performance.now()` on arrival. */
  at: number
  /** The client hung up before the response ended. */
  isAbandoned: boolean
}

/** An answer by question id: the probabilities of a choice's labels or a score's levels, or a noul's probability. */
export type Chances = Record<string, number | Record<string, number>>
export type Turn = Chances | Fault

type Canned = [status: number, body: unknown, headers?: Record<string, string>]

/** Stands in a canned body for the request's own, which real servers may echo. */
const ECHO = '<the request>'
const jevError = (error_type: string) => ({ detail: { error_type, message: ECHO } })
const ollayaError = (code: string) => ({ error: ECHO, code })

const CANNED = {
  'too many tokens': [400, { detail: { error_type: 'max_tokens_exceeded' } }],
  'bad usage': [400, jevError('api_usage_error')],
  'too many options': [400, { detail: ECHO }],
  'wrong key': [401, jevError('authentication_error')],
  'no key': [403, jevError('authentication_error')],
  firewall: [403, '<!DOCTYPE html><title>Blocked</title>', { 'content-type': 'text/html' }],
  'no credits': [402, jevError('billing_error')],
  'bad schema': [422, { detail: [{ loc: ['body', 'questions'], msg: ECHO, type: 'too_short' }] }],
  'rate limit in seconds': [429, { detail: ECHO }, { 'retry-after': '1' }],
  'rate limit in milliseconds': [429, { detail: ECHO }, { 'retry-after-ms': '20', 'retry-after': '1' }],
  overloaded: [529, jevError('system_overloaded')],
  'bad gateway': [502, 'Bad Gateway', { 'content-type': 'text/plain' }],
  'ollaya: invalid JSON': [400, ollayaError('INVALID_JSON')],
  'ollaya: unauthorized': [401, ollayaError('UNAUTHORIZED')],
  'ollaya: forbidden host': [403, ollayaError('FORBIDDEN')],
  'ollaya: no such model': [404, ollayaError('MODEL_NOT_FOUND')],
  'ollaya: request too large': [413, ollayaError('REQUEST_TOO_LARGE')],
  'ollaya: invalid request': [422, { ...ollayaError('INVALID_REQUEST'), detail: [] }],
  'ollaya: too many options': [422, { ...ollayaError('TOO_MANY_OPTIONS'), detail: [] }],
  'ollaya: input too long': [422, { ...ollayaError('INPUT_TOO_LONG'), detail: [] }],
  'ollaya: state truncated': [422, { ...ollayaError('STATE_TRUNCATED'), detail: [] }],
  'ollaya: load failed': [500, ollayaError('MODEL_LOAD_FAILED')],
  'ollaya: inference failed': [500, ollayaError('INFERENCE_FAILED')],
  'ollaya: queue full': [503, ollayaError('QUEUE_FULL'), { 'retry-after': '1' }],
  'kev: unauthorized': [401, { detail: ECHO }],
  'kev: state too long': [422, { detail: ECHO }],
  redirect: [307, '', { location: '/moved/v1/systemone' }],
  'not JSON': [200, `<html>${ECHO}</html>`, { 'content-type': 'text/html' }],
} satisfies Record<string, Canned>

// biome-ignore lint/suspicious/noExplicitAny: each spoils a valid reply in its own way
const SPOILERS: Record<'missing answer' | 'unknown label' | 'no probabilities', (answers: any) => void> = {
  'missing answer': answers => delete answers.tier,
  'unknown label': answers => Object.assign(answers.tier, { choice: 'epic', probabilities: { epic: 1 } }),
  'no probabilities': answers => delete answers.tier.probabilities,
}

const WIRE_FAULTS = ['hang', 'stalled body', 'reset', 'huge body'] as const

export type Fault = keyof typeof CANNED | keyof typeof SPOILERS | (typeof WIRE_FAULTS)[number]
export const FAULTS = [...Object.keys(CANNED), ...Object.keys(SPOILERS), ...WIRE_FAULTS] as Fault[]

type Traits = {
  models?: RegExp
  decimals: number
  stateTokens: number
  refusals: Record<'noKey' | 'wrongKey' | 'model' | 'schema' | 'overflow', keyof typeof CANNED>
}

/** Laya's 512 tokens hold the question and the state together. */
const LAYA_WINDOW = 512
const LAYA_LIMITS = { question: 192, options: 176, option: 48 }

const OLLAYA: Traits = {
  models: /^laya(:(en|multilingual|typed-decisions))?$/,
  decimals: 4,
  stateTokens: LAYA_WINDOW - LAYA_LIMITS.question - 4,
  refusals: {
    noKey: 'ollaya: unauthorized',
    wrongKey: 'ollaya: unauthorized',
    model: 'ollaya: no such model',
    schema: 'ollaya: invalid request',
    overflow: 'ollaya: state truncated',
  },
}

const TRAITS: Record<Profile, Traits> = {
  jev: {
    models: /^jev-(latest|preview|1\.13\.0)$/,
    decimals: 2,
    stateTokens: 32_000,
    refusals: {
      noKey: 'no key',
      wrongKey: 'wrong key',
      model: 'bad usage',
      schema: 'bad schema',
      overflow: 'too many tokens',
    },
  },
  ollaya: OLLAYA,
  'ollaya-truncating': OLLAYA,
  'laya-python': OLLAYA,
  kev: {
    decimals: 4,
    stateTokens: 65_536,
    refusals: {
      noKey: 'kev: unauthorized',
      wrongKey: 'kev: unauthorized',
      model: 'bad usage',
      schema: 'bad schema',
      overflow: 'kev: state too long',
    },
  },
}

/** No real tokenizer: a token is up to six letters, three digits, two signs or one other character. */
const tokensOf = (value: unknown): string[] =>
  (typeof value === 'string' ? value : JSON.stringify(value)).match(
    /\s?(?:[A-Za-z]{1,6}|\d{1,3}|[!-/:-@[-`{-~]{1,2}|.)/gsu,
  ) ?? []

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0)

/** The real server cuts such a question without a word. The double refuses it, so that a test notices. */
function overflowsLaya(question: Question): boolean {
  const options = Object.entries(question.criteria ?? {}).map(option => tokensOf(option.join(': ')).length)

  return (
    options.some(length => length > LAYA_LIMITS.option) ||
    sum(options) > LAYA_LIMITS.options ||
    sum(options) + tokensOf(question.instructions).length > LAYA_LIMITS.question
  )
}

export function confidenceOf(formula: 'peak' | 'spread' | 'entropy', chances: number[]): number {
  const count = chances.length
  const top = Math.max(...chances)
  if (formula === 'peak') return (count * top - 1) / (count - 1)
  if (formula === 'entropy') return 1 + sum(chances.map(p => (p > 0 ? p * Math.log(p) : 0))) / Math.log(count)
  const meanDistance = sum(chances.map((_, level) => Math.abs(level - (count - 1) / 2))) / count

  return Math.max(0, 1 - sum(chances.map((p, level) => p * Math.abs(level - chances.indexOf(top)))) / meanDistance)
}

function answerTo(question: Question, scripted: Chances[string] | undefined, profile: Profile, serial: number) {
  const round = (value: number): number => Number(value.toFixed(TRAITS[profile].decimals))
  if (question.type === 'noul') return { type: 'noul', noul: round(typeof scripted === 'number' ? scripted : 0.02) }

  const labels = Object.keys(question.criteria)
  const given = typeof scripted === 'object' ? scripted : {}
  const share = (1 - sum(Object.values(given))) / labels.filter(label => !(label in given)).length
  const chances = labels.map(label => given[label] ?? Math.max(0, share))
  const entries = labels.map((label, index) => [label, round(chances[index] ?? 0)])
  const isSpread = question.type === 'score' && (profile === 'jev' || profile === 'kev')
  const confidence = round(confidenceOf(profile === 'laya-python' ? 'entropy' : isSpread ? 'spread' : 'peak', chances))
  if (question.type === 'score') {
    const score = round(sum(chances.map((p, level) => p * level)))

    return {
      type: 'score',
      score,
      confidence,
      legend: { ...question.criteria },
      probabilities: Object.fromEntries(entries),
    }
  }
  // Jev's order differs from call to call.
  if (profile === 'jev') entries.reverse().push(...entries.splice(0, serial % entries.length))
  const choice = labels[chances.indexOf(Math.max(...chances))]

  return { type: 'choice', choice, confidence, probabilities: Object.fromEntries(entries) }
}

export type DoubleOptions = {
  profile?: Profile
  /** The key that it demands, if any. */
  key?: string
  /** What to answer, request by request. The last one repeats. Labels left out share what probability remains. */
  turns?: Turn[]
  /** How long the model takes to load at the first request. Loading goes on when that client gives up. */
  loadMs?: number
  hasNullTokenCounts?: boolean
}

export type JudgeDouble = { url: string; requests: JudgeRequest[]; close: () => void }

/** A System One server on loopback that holds requests to the narrowest reading of the contract. */
export async function startJudge(options: DoubleOptions = {}): Promise<JudgeDouble> {
  const { profile = 'jev', key, turns = [{ tier: { standard: 0.9 } }] } = options
  const traits = TRAITS[profile]
  const requests: JudgeRequest[] = []
  let loading: Promise<unknown> | undefined
  let answered = 0

  function refusalOf(request: JudgeRequest, method?: string): Canned | undefined {
    const { authorization, 'content-type': contentType } = request.headers
    if (method !== 'POST' || request.path !== '/v1/systemone') return [404, { detail: 'Not Found' }]
    if (key && authorization !== `Bearer ${key}`) return CANNED[traits.refusals[authorization ? 'wrongKey' : 'noKey']]
    const body = Body.safeParse(request.body).data
    if (contentType !== 'application/json' || !body) return CANNED[traits.refusals.schema]
    if (traits.models && !traits.models.test(body.model)) return CANNED[traits.refusals.model]
    if (traits === OLLAYA && Object.values(body.questions).some(overflowsLaya)) return CANNED['ollaya: input too long']
    const tokens = tokensOf(body.state)
    const isTruncating = profile === 'ollaya-truncating' || profile === 'laya-python'
    if (tokens.length > traits.stateTokens && !isTruncating) return CANNED[traits.refusals.overflow]
    request.seen = tokens.slice(0, traits.stateTokens).join('')

    return undefined
  }

  function send(out: ServerResponse, request: JudgeRequest, [status, body, headers]: Canned): void {
    const text = typeof body === 'string' ? body : JSON.stringify(body)
    request.status = status
    out.writeHead(status, { 'content-type': 'application/json', ...headers })
    out.end(text.replace(ECHO, () => JSON.stringify(`${request.headers.authorization} ${request.raw}`).slice(1, -1)))
  }

  function play(out: ServerResponse, request: JudgeRequest, turn: Turn): void {
    if (turn === 'hang') return
    if (turn === 'reset') return void out.socket?.resetAndDestroy()
    if (turn === 'stalled body') return void out.writeHead(200).write('{"model":')
    if (turn === 'huge body') return void out.writeHead(200).end(Buffer.alloc(8 * 1024 * 1024, ' '))
    if (typeof turn === 'string' && turn in CANNED) return void send(out, request, CANNED[turn as keyof typeof CANNED])

    const { model, questions } = Body.parse(request.body)
    const answers = Object.fromEntries(
      Object.entries(questions).map(([id, question]) => [
        id,
        answerTo(question, typeof turn === 'string' ? undefined : turn[id], profile, answered),
      ]),
    )
    if (typeof turn === 'string') SPOILERS[turn as keyof typeof SPOILERS](answers)
    const usage = options.hasNullTokenCounts
      ? { input_tokens: null, output_tokens: null }
      : { input_tokens: tokensOf(request.raw).length, output_tokens: traits === OLLAYA ? 0 : 60 }
    const extra = profile === 'kev' ? { latency_ms: 21.5 } : {}
    send(out, request, [200, { model: profile === 'jev' ? 'jev-1.13.0' : model, answers, usage, ...extra }])
  }

  const server = createServer(async (incoming, out) => {
    const raw = await readText(incoming).catch(() => '')
    const { url: path = '', headers } = incoming
    const request: JudgeRequest = { path, headers, raw, body: undefined, at: performance.now(), isAbandoned: false }
    requests.push(request)
    out.on('close', () => {
      request.isAbandoned = !out.writableEnded
    })
    try {
      request.body = JSON.parse(raw, (name, value) => {
        if (!`${name} ${typeof value === 'string' ? value : ''}`.isWellFormed()) throw new Error('Broken Unicode')

        return value
      })
    } catch {
      return send(out, request, CANNED[traits === OLLAYA ? 'ollaya: invalid JSON' : 'bad usage'])
    }
    const refusal = refusalOf(request, incoming.method)
    if (refusal) return send(out, request, refusal)
    loading ??= sleep(options.loadMs ?? 0)
    await loading
    play(out, request, turns[Math.min(answered++, turns.length - 1)] ?? {})
  })
  await new Promise<void>(resolve => server.listen(0, '127.0.0.1', resolve))
  const close = (): void => server.close().closeAllConnections()
  onTestFinished(close)

  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close }
}
