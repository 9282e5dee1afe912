import type { Verdict } from '../../core/verdict'
import type { Answer, Judge, Question } from '../judge'
import { type Brief, rateBriefWith } from './brief'
import { type Fit, type Model, rateWith, unpack, unpackFit } from './model'
import { PACKED_BRIEFS, PACKED_MODEL } from './weights'

/** A brief less likely than this to be deep may move down. Chosen by cross-validation: see docs/subagents.md. */
export const BRIEF_MOVES_DOWN_UNDER = 0.12

let model: Model | undefined
let briefs: Fit | undefined

function shippedModel(): Model {
  model ??= unpack(JSON.parse(PACKED_MODEL))

  return model
}

/** The shipped model's verdict, or undefined when it recognises too little of the prompt to give one. */
export const rate = (question: Question): Verdict | undefined => rateWith(shippedModel(), question)

/** The same for a subagent's brief. It is never max, and has no flags. */
export function rateBrief(brief: Brief): Verdict | undefined {
  briefs ??= unpackFit(JSON.parse(PACKED_BRIEFS))

  return rateBriefWith(shippedModel(), briefs, brief)
}

export const embeddedAnswer = (verdict: Verdict | undefined): Answer =>
  verdict ? { kind: 'verdict', judge: 'embedded', verdict } : { kind: 'abstained', judge: 'embedded' }

export const embeddedJudge: Judge = async question => embeddedAnswer(rate(question))
