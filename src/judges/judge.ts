import type { Effort, Tier } from '../core/tiers'
import type { Verdict } from '../core/verdict'
import type { Usage } from '../costs/tokens'

/** One earlier prompt and what came of it. */
export type Exchange = {
  prompt: string
  /** The assistant's last words before the next prompt. */
  reply: string
  /** The names of the tools that it used, each once. */
  tools: readonly string[]
  /** How many requests the turn took. */
  requests: number
  /** What the judge made of that prompt, if it was asked and answered. */
  verdict?: Verdict
}

export type Background = {
  /** The prompt that began the current task. */
  firstPrompt: string
  /** The last three at most, oldest first. */
  exchanges: readonly Exchange[]
  filesEdited: number
  repeatedFailures: number
  tier?: Tier
  effort?: Effort
}

/** What a judge is asked. A first prompt has no conversation. */
export type Question = { prompt: string; conversation?: Background }

export type JudgeName = 'embedded' | 'haiku' | 'jev' | 'laya' | 'kev'

/** `model` names what answered, where the judge says. `usage` is that of a call on the user's own account. */
export type Answer = { judge: JudgeName; model?: string; usage?: Usage } & (
  | { kind: 'verdict'; verdict: Verdict }
  /** The judge works, but has too little to go on. */
  | { kind: 'abstained' }
  /** `reason` is short, safe to log and says what to do. `isPromptsFault` failures do not count toward a pause. */
  | { kind: 'failed'; reason: string; isPromptsFault?: boolean }
)

/** One judge that was really asked, for the decision log. */
export type JudgeCall = {
  judge: JudgeName
  ms: number
  outcome: Answer['kind']
  reason?: string
  model?: string
  usage?: Usage
}

/** Never throws and never outlasts its deadline: a failure is an `Answer`. */
export type Judge = (question: Question) => Promise<Answer>
