import { tiersFrom, type Verdict } from '../../core/verdict'

/** A logistic regression for each of `OUTPUTS`: its bias, then a weight for each signal. */
export type Regression = readonly (readonly number[])[]

/** The first four are each the chance of going past a tier, given that the work has reached it. */
export const OUTPUTS = ['pastTrivial', 'pastQuick', 'pastStandard', 'pastDeep', 'stuck', 'follows', 'newTask'] as const

export const logistic = (logit: number): number => 1 / (1 + Math.exp(-logit))

function weigh(weights: readonly number[], inputs: readonly number[]): number {
  let sum = weights[0] ?? 0
  for (let at = 0; at < inputs.length; at++) sum += (weights[at + 1] ?? 0) * (inputs[at] ?? 0)

  return sum
}

export function verdictOf(regression: Regression, signals: readonly number[]): Verdict {
  const [pastTrivial = 0, pastQuick = 0, pastStandard = 0, pastDeep = 0, stuck = 0, follows = 0, newTask = 0] =
    regression.map(weights => logistic(weigh(weights, signals)))
  const fromStandard = pastTrivial * pastQuick
  const fromDeep = fromStandard * pastStandard
  const tiers = tiersFrom([pastTrivial, fromStandard, fromDeep, fromDeep * pastDeep])

  return { tiers, stuck, follows, newTask, isEmbedded: true }
}
