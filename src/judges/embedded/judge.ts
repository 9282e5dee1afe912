import type { Verdict } from '../../core/verdict'
import type { Answer, Judge, Question } from '../judge'
import { type Model, rateWith, unpack } from './model'
import { PACKED_MODEL } from './weights'

let model: Model | undefined

/** The shipped model's verdict, or undefined when it recognises too little of the prompt to give one. */
export function rate(question: Question): Verdict | undefined {
  model ??= unpack(JSON.parse(PACKED_MODEL))

  return rateWith(model, question)
}

export const embeddedAnswer = (verdict: Verdict | undefined): Answer =>
  verdict ? { kind: 'verdict', judge: 'embedded', verdict } : { kind: 'abstained', judge: 'embedded' }

export const embeddedJudge: Judge = async question => embeddedAnswer(rate(question))
