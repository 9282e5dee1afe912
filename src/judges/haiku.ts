import { valueAt } from '../core/json'
import { TIERS } from '../core/tiers'
import { askJson, type Complete } from './ask-json'
import { disclose, FULL_ROOM, type Redact } from './disclosure'
import { NOT_MASKED } from './failures'
import type { Judge } from './judge'
import { FLAGS, FULL_RUBRIC, verdictFrom } from './rubric'

const INSTRUCTIONS = [
  FULL_RUBRIC.question,
  'Under each of these five names, give the probability from 0 to 1 that it is the right level. They add up to 1.',
  ...TIERS.map(tier => `${tier}: ${FULL_RUBRIC.tiers[tier]}`),
  'Under each of these three names, give the probability from 0 to 1 that the answer is yes.',
  ...FLAGS.map(flag => `${flag}: ${FULL_RUBRIC.flags[flag]}`),
].join('\n')

const FIELDS = Object.fromEntries([...TIERS, ...FLAGS].map(name => [name, { type: 'number' }]))

type HaikuSettings = { complete: Complete; redact: Redact; timeoutMs: number; model?: string }

export function haikuJudge({ complete, redact, timeoutMs, model = 'haiku' }: HaikuSettings): Judge {
  const judge = 'haiku'

  return async question => {
    if (!/\S/.test(question.prompt)) return { kind: 'abstained', judge }
    const data = await disclose(question, FULL_ROOM, redact)
    if (!data) return { kind: 'failed', judge, ...NOT_MASKED }

    const reply = await askJson(complete, {
      model,
      instructions: INSTRUCTIONS,
      data,
      fields: FIELDS,
      maxTokens: 256,
      timeoutMs,
    })
    if ('reason' in reply) return { kind: 'failed', judge, ...reply }
    const { value, ...cost } = reply
    const chanceOf = (name: string): unknown => valueAt(value, name)
    const verdict = verdictFrom(chanceOf, chanceOf)

    return verdict
      ? { kind: 'verdict', judge, verdict, ...cost }
      : { kind: 'failed', judge, reason: 'answered with no usable verdict', ...cost }
  }
}
