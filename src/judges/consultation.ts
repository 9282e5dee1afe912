import type { JudgeChoice } from './choice'
import { healthAfter, isPaused, type JudgeHealth } from './health'
import type { Answer, Judge, JudgeCall, JudgeName, Question } from './judge'
import { isUnsure } from './unsure'

export type Ask = {
  question: Question
  isModelAtStake: boolean
  /** False withholds the second opinion. A judge chosen by name is asked all the same. */
  mayCallModel: boolean
  health: JudgeHealth
  now: number
  /** Once aborted, a failure is the person's doing and does not count against the judge. */
  signal?: { readonly aborted: boolean }
}

/** `calls` has one entry for each judge that was asked, in order. With none, the judge chosen by name is paused. */
export type Consultation = { answer: Answer; calls: JudgeCall[]; health: JudgeHealth }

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

  const hear = async (judge: JudgeName): Promise<Answer> => {
    if (isPaused(health, judge, ask.now)) return { kind: 'failed', judge, reason: 'paused after repeated failures' }
    const startedAt = clock()
    let answer = await judgeNamed(judge)(ask.question)
    if (answer.kind === 'failed' && ask.signal?.aborted) answer = { ...answer, reason: 'cancelled' }
    else if (judge !== 'embedded') health = healthAfter(health, answer, ask.now)
    calls.push(callOf(answer, clock() - startedAt))

    return answer
  }

  const settle = async (): Promise<Answer> => {
    const first = await hear(choice.name)
    if (!choice.isAuto) return first
    if (choice.name !== 'embedded') return first.kind === 'verdict' ? first : hear('embedded')
    const isSure = first.kind === 'verdict' && !isUnsure(first.verdict)
    if (isSure || !ask.isModelAtStake || !ask.mayCallModel) return first
    const second = await hear('haiku')

    return second.kind === 'verdict' ? second : first
  }

  const answer = await settle()

  return { answer, calls, health }
}
