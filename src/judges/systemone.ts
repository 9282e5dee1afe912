import { objectIn, valueAt } from '../core/json'
import type { Verdict } from '../core/verdict'
import { type Disclosure, disclose, type Redact } from './disclosure'
import { type Failure, failureOfError, failureOfReply, NOT_A_VERDICT, NOT_MASKED, TOO_LONG, timedOut } from './failures'
import type { Judge, Question } from './judge'
import { PRESETS } from './presets'
import { FLAGS, type Rubric, verdictFrom } from './rubric'
import type { Server, Target } from './server'

export type HttpRequest = { url: string; headers: Record<string, string>; body: string; timeoutMs: number }
type HttpReply = { status: number; text: string }

/** Posts once and follows no redirect. Rejects unless the whole body has come within `timeoutMs`. */
export type Post = (request: HttpRequest) => Promise<HttpReply>

export type Wire = { post: Post; timeoutMs: number; clock: () => number; redact?: Redact }

type Reading = { verdict: Verdict; model?: string }

/** A timer may fire slightly before the clock shows its time. */
const TIMER_SLACK_MS = 5

function questionsOf(rubric: Rubric): object {
  return {
    tier: { type: 'choice', instructions: rubric.question, criteria: rubric.tiers },
    ...Object.fromEntries(FLAGS.map(flag => [flag, { type: 'noul', instructions: rubric.flags[flag] }])),
  }
}

function requestOf(server: Target, state: Disclosure, timeoutMs: number): HttpRequest {
  return {
    url: server.url,
    headers: { 'content-type': 'application/json', ...(server.key && { authorization: `Bearer ${server.key}` }) },
    body: JSON.stringify({ model: server.model, state, questions: questionsOf(PRESETS[server.name].rubric) }),
    timeoutMs,
  }
}

/** The servers' own `confidence` is not read: it ignores the tiers' order, and they do not agree on its formula. */
function read({ status, text }: HttpReply, server: Target): Reading | Failure {
  if (status !== 200) return failureOfReply(status, text, server.key !== undefined)
  const body = objectIn(text)
  const verdict = verdictFrom(
    tier => valueAt(body, 'answers', 'tier', 'probabilities', tier),
    flag => valueAt(body, 'answers', flag, 'noul'),
  )
  if (!verdict) return NOT_A_VERDICT
  const model = valueAt(body, 'model')
  const isSafeToLog = typeof model === 'string' && /^[\w.:/-]{1,40}$/.test(model) && model !== server.key

  return isSafeToLog ? { verdict, model } : { verdict }
}

async function ask(server: Target, wire: Wire, question: Question): Promise<Reading | Failure> {
  const deadline = wire.clock() + wire.timeoutMs
  for (const room of PRESETS[server.name].rooms) {
    const state = await disclose(question, room, wire.redact)
    if (!state) return NOT_MASKED
    const remainingMs = Math.ceil(deadline - wire.clock())
    if (remainingMs <= 0) return timedOut(wire.timeoutMs)
    try {
      const outcome = read(await wire.post(requestOf(server, state, remainingMs)), server)
      if (outcome !== TOO_LONG) return outcome
    } catch (error) {
      const isLate = wire.clock() >= deadline - TIMER_SLACK_MS

      return isLate ? timedOut(wire.timeoutMs) : failureOfError(error, server.name, server.isPresetAddress)
    }
  }

  return TOO_LONG
}

/** Jev, Laya or Kev. Nothing is retried but a text too long for Laya, since the person is waiting. */
export function systemOneJudge(server: Server, wire: Wire): Judge {
  const judge = server.name

  return async question => {
    if ('problem' in server) return { kind: 'failed', judge, reason: server.problem }
    if (!/\S/.test(question.prompt)) return { kind: 'abstained', judge }
    const outcome = await ask(server, wire, question)

    return 'verdict' in outcome ? { kind: 'verdict', judge, ...outcome } : { kind: 'failed', judge, ...outcome }
  }
}
