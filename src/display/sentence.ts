import { titleOf } from '../core/models'
import type { Tier } from '../core/tiers'
import { cents, dollars } from '../costs/wording'
import { type DecisionLine, opensTurn } from '../records/log'
import type { Obstacle } from '../routing/account'
import type { Reason } from '../routing/events'
import { printable } from '../text/printable'

/** Under a cent, an amount is not worth a clause. */
const LEAST_TOLD = 0.005

const WORK: Record<Tier, string> = {
  trivial: 'Easy',
  quick: 'Easy',
  standard: 'Ordinary work',
  deep: 'Hard',
  max: 'Very hard',
}

const OBSTACLES: Record<Obstacle, string> = {
  'context too large': 'The conversation is too long for the model that was wanted.',
  'model not allowed': 'Your settings do not allow the model that was wanted.',
  'needs auto mode': 'The model that was wanted cannot run in auto mode.',
  'model failed': 'The model that was wanted has failed, and is left alone for now.',
  'model spent': 'The model that was wanted has reached its usage limit.',
  'near usage limit': 'Near a usage limit, nothing goes above your own model and effort.',
}

/** Each completes "…, so Opus took this turn". Reasons that are not here say only how hard the work is. */
const CAUSES: Partial<Record<Reason, string>> = {
  'harder step': 'Harder than the last prompt',
  'easier step': 'Several easier prompts in a row',
  'instant switch': 'Surely easier',
  'cold cache': 'The cache had run out and moving was free',
  'low confidence': 'The judge was not sure',
  'no answer': 'The judge gave no answer',
  'cannot be undone': 'This cannot be undone',
  'same tier': 'As hard as the last prompt',
  'follow-up': 'This carries on the last work',
  'not typed': 'This reports on earlier work',
  command: 'A command, which lowers nothing',
  'keeping the cache': 'Easier, but a change would lose the cache',
  'plan accepted': 'The plan was accepted and judged as work of its own',
  'plan mode': 'Planning counts as hard',
  'plan mode ended': 'Planning is over',
  stuck: 'The work keeps failing',
  'stuck step 1/2': 'The work is failing, and one more sign raises it again',
  'stuck at max': 'The work keeps failing and there is nothing higher',
  'no longer stuck': 'The work is no longer failing',
  'near usage limit': 'You are near a usage limit',
  ultrathink: 'You asked for ultrathink',
  manual: 'Routing is set to manual',
  auto: 'Routing is automatic again',
  'manual change': 'You chose the model or effort yourself',
  'named model': 'You named the model',
  'at ceiling': 'The ceiling allows no more',
  'floor set': 'You set the floor',
  'ceiling set': 'You set the ceiling',
  'dial set': 'You turned the savings dial',
  'offer accepted': 'You took the offer',
  'offer refused': 'You turned the offer down',
  'route failed': 'The cheaper route failed',
  'after a refusal': 'Another model refused the last request',
  resumed: 'The session was resumed',
}

/** The same, for those that name the tier. */
const CAUSES_WITH_TIER: Partial<Record<Reason, (tier: string) => string>> = {
  marker: tier => `You marked the prompt ${tier}`,
  'may be deep': tier => (tier === 'deep' ? 'Probably hard' : 'This may be hard'),
  'manual tier': tier => `You picked ${tier}`,
  'launch floor': tier => `The session was launched for ${tier} work`,
}

function causeOf({ reason, tier, rule, failure, isFloorAutomatic }: DecisionLine): string {
  const [, counted, needed] = /^easier step (\d+)\/(\d+)/.exec(reason) ?? []
  if (failure) return `The judge ${failure}`
  if (counted) return `Easier, but it takes ${needed} such prompts in a row to step down`
  if (reason === 'project rule') return `This project's ${rule ? `rule for "${rule}" applies` : `floor is ${tier}`}`
  if (reason === 'at floor')
    return isFloorAutomatic ? 'Easier, but a task stays within one tier of how it began' : 'The floor allows no less'

  return CAUSES_WITH_TIER[reason]?.(tier ?? 'unset') ?? CAUSES[reason] ?? (tier && WORK[tier]) ?? 'Nothing was decided'
}

function moneyOf(saving: number | undefined, expected = 0): string {
  const amount = saving ?? Math.max(0, expected)
  if (Math.abs(amount) < LEAST_TOLD) return ''
  if (saving === undefined) return ` and should save about ${cents(amount)}`

  return amount > 0 ? ` and saved about ${cents(amount)}` : ` and cost about ${cents(-amount)} extra`
}

function stayingOf(line: DecisionLine, model: string, gain: number): string {
  const moving =
    gain > 0 ? `would save about ${dollars(gain)}, too little for the risk` : `would cost ${dollars(-gain)}`

  return `${causeOf(line)}, but ${model} stays${line.effort ? ` at ${line.effort} effort` : ''}: moving ${moving}.`
}

/** One decision in plain words. `saving` is what its turn came to, once that is known. */
export function sentenceOf(line: DecisionLine, saving?: number): string {
  if (line.isOpen) return printable(`${causeOf(line)}.`)
  const { reason, gain, effort, by, obstacle, isShadow } = line
  const named = line.model ?? line.own
  const model = named ? titleOf(named) : 'your own model'
  const isCheaper = reason === 'cheaper model'
  const verb = isShadow
    ? 'would take this turn'
    : opensTurn(line)
      ? 'took this turn'
      : by === 'manual'
        ? 'is next'
        : 'carried on'
  const how = effort && !isCheaper ? ` at ${effort} effort` : ''
  const money = isShadow ? '' : moneyOf(saving, isCheaper ? gain : 0)
  const sentence =
    reason === 'cheaper to stay' && gain !== undefined
      ? stayingOf(line, model, gain)
      : `${causeOf(line)}, so ${model} ${verb}${how}${money}.`

  return printable([sentence, obstacle && OBSTACLES[obstacle]].filter(Boolean).join(' '))
}
