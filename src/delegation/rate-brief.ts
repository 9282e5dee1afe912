import { chanceAtLeast, type Verdict } from '../core/verdict'
import { embeddedAnswer, rate } from '../judges/embedded/judge'
import type { Judge } from '../judges/judge'
import { cut } from '../text/cut'

/** Several times the longest brief that a model writes. Of a longer one, the two ends are read. */
export const MAX_BRIEF_CHARS = 100_000
const MAX_PARAGRAPHS = 40
const HEADING = /^#{1,6} .*$/gm

/**
 * The embedded judge's verdict on a brief or on one of its paragraphs, whichever is most likely deep. It learnt from
 * what people type, and the context and ground rules that a model writes around a hard task make the whole look routine.
 */
export function rateBrief(prompt: string): Verdict | undefined {
  const whole = rate({ prompt })
  const paragraphs = cut(prompt, MAX_BRIEF_CHARS)
    .replace(HEADING, '')
    .split(/\n\s*\n/)
  if (!whole || paragraphs.length === 1) return whole

  return paragraphs
    .sort((one, other) => other.length - one.length)
    .slice(0, MAX_PARAGRAPHS)
    .flatMap(paragraph => rate({ prompt: paragraph }) ?? [])
    .reduce((worst, each) => (chanceAtLeast(each, 'deep') > chanceAtLeast(worst, 'deep') ? each : worst), whole)
}

export const briefJudge: Judge = async ({ prompt }) => embeddedAnswer(rateBrief(prompt))
