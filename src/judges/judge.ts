import type { Effort, Tier } from '../routing/tiers'
import type { Verdict } from '../routing/verdict'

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

export type Conversation = {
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
export type Question = { prompt: string; conversation?: Conversation }

export type JudgeName = 'embedded' | 'haiku' | 'jev' | 'laya' | 'kev'

export type Answer =
  | { kind: 'verdict'; judge: JudgeName; verdict: Verdict }
  /** The judge works, but has too little to go on. */
  | { kind: 'abstained'; judge: JudgeName }
  /** `reason` is short, safe to log and says what to do. `isPromptsFault` failures do not count toward a pause. */
  | { kind: 'failed'; judge: JudgeName; reason: string; isPromptsFault?: boolean }

/** Never throws and never outlasts its deadline: a failure is an `Answer`. */
export type Judge = (question: Question) => Promise<Answer>
