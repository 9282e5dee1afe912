import { logistic, OUTPUTS, type Regression } from '../../src/judges/embedded/regression'
import type { Example } from './examples'
import { repeatableRandom, shuffled } from './random'
import { forRawSignals, spreadsOf, standardised } from './standardise'

const TIER_OUTPUTS = 4
const EPOCHS = 30
const LEARNING_RATE = 0.01
/** A flag turns on a few telling words, whose weights must be free to grow. */
const FLAG_DECAY = 0.003
const WRITTEN_WEIGHT = 0.2

type Labels = Pick<Example, 'rank' | 'weight'> & Partial<Example>
type Sample = { signals: readonly number[]; labels: Labels }
type Row = { inputs: Float64Array; targets: (number | undefined)[]; weight: number }

/** In the order of `OUTPUTS`. A tier's output learns only from the work that reached that tier. */
function targetsOf({ rank, stuck, follows, newTask }: Labels): (number | undefined)[] {
  const past = [0, 1, 2, 3].map(tier => (rank < tier ? undefined : Number(rank > tier)))

  return [...past, ...[stuck, follows, newTask].map(flag => (flag === undefined ? undefined : Number(flag)))]
}

function dot(weights: Float64Array, inputs: Float64Array): number {
  let sum = 0
  for (let at = 0; at < weights.length; at++) sum += (weights[at] ?? 0) * (inputs[at] ?? 0)

  return sum
}

/** The bias, which comes first, does not decay. */
function descend(weights: Float64Array, inputs: Float64Array, step: number, decay: number): void {
  const kept = 1 - decay
  weights[0] = (weights[0] ?? 0) - step
  for (let at = 1; at < weights.length; at++) weights[at] = (weights[at] ?? 0) * kept - step * (inputs[at] ?? 0)
}

function learn(outputs: readonly Float64Array[], { inputs, targets, weight }: Row, rate: number, decay: number): void {
  outputs.forEach((weights, at) => {
    const target = targets[at]
    const error = target === undefined ? 0 : weight * (logistic(dot(weights, inputs)) - target)
    descend(weights, inputs, rate * error, rate * (at < TIER_OUTPUTS ? decay : FLAG_DECAY))
  })
}

/** Stochastic gradient descent on standardised signals. The regression returned takes them raw. */
export function fitRegression(samples: readonly Sample[], decay: number): Regression {
  const spreads = spreadsOf(samples.map(({ signals }) => signals))
  const rows = samples.map(({ signals, labels }): Row => {
    const inputs = Float64Array.of(1, ...standardised(signals, spreads))

    return { inputs, targets: targetsOf(labels), weight: labels.weight * (labels.isWritten ? WRITTEN_WEIGHT : 1) }
  })
  const random = repeatableRandom()
  const outputs = OUTPUTS.map(() => new Float64Array(1 + spreads.length))
  for (let epoch = 0; epoch < EPOCHS; epoch++)
    for (const row of shuffled(rows, random)) learn(outputs, row, LEARNING_RATE * (1 - epoch / EPOCHS) ** 2, decay)

  return outputs.map(weights => forRawSignals([...weights], spreads))
}
