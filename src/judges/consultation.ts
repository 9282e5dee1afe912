import type { Verdict } from '../core/verdict'
import type { JudgeChoice } from './choice'
import { combine } from './combine'
import { healthAfter, isPaused, type JudgeHealth } from './health'
import type { Answer, Judge, JudgeCall, JudgeName, Question } from './judge'

export type Ask = {
  question: Question
  /** Whether to ask Haiku too, given the embedded verdict or its absence. A judge chosen by name is asked all the same. */
  isWorthAsking: (own: Verdict | undefined) => boolean
  health: JudgeHealth
  now: number
  /** Once aborted, a failure is the person's doing and does not count against the judge. */
  signal?: { readonly aborted: boolean }
}

/**
 * `calls` has one entry for each judge that was asked, in order. With none, the judge chosen by name is paused.
 * `opinion` is what Haiku or Jev itself said, which the embedded judge can learn from.
 */
export type Hearing = { answer: Answer; calls: JudgeCall[]; opinion?: Verdict }

export type Consultation = Hearing & { health: JudgeHealth }

type Panel = { choice: JudgeChoice; judgeNamed: (name: JudgeName) => Judge; clock: () => number }

export function callOf(answer: Answer, ms: number): JudgeCall {
  const { judge, kind, model, usage } = answer

  return {
    judge,
    ms: Math.round(ms * 10) / 10,
    outcome: kind,
    ...(answer.kind === 'failed' && { reason: answer.reason }),
    ...(model && { model }),
    ...(usage && { usage }),
  }
}

/** Asks the chosen judge and, under `auto`, whichever other one is due. */
export async function consultPanel({ choice, judgeNamed, clock }: Panel, ask: Ask): Promise<Consultation> {
  const calls: JudgeCall[] = []
  let { health } = ask
  let opinion: Verdict | undefined

  const hear = async (judge: JudgeName): Promise<Answer> => {
    if (isPaused(health, judge, ask.now)) return { kind: 'failed', judge, reason: 'paused after repeated failures' }
    const startedAt = clock()
    let answer = await judgeNamed(judge)(ask.question)
    if (answer.kind === 'failed' && ask.signal?.aborted) answer = { ...answer, reason: 'cancelled' }
    else if (judge !== 'embedded') health = healthAfter(health, answer, ask.now)
    calls.push(callOf(answer, clock() - startedAt))
    if (answer.kind === 'verdict' && (judge === 'haiku' || judge === 'jev')) opinion = answer.verdict

    return answer
  }

  const settle = async (): Promise<Answer> => {
    const first = await hear(choice.name)
    if (!choice.isAuto) return first
    if (choice.name !== 'embedded') return first.kind === 'verdict' ? first : hear('embedded')
    const own = first.kind === 'verdict' ? first.verdict : undefined
    const second = ask.isWorthAsking(own) ? await hear('haiku') : undefined
    if (second?.kind !== 'verdict') return first

    return own ? { ...second, verdict: combine(own, second.verdict) } : second
  }

  const answer = await settle()

  return { answer, calls, opinion, health }
}
