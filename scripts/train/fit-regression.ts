import { logistic, OUTPUTS, type Regression } from '../../src/judges/embedded/regression'
import type { Example } from './examples'
import { repeatableRandom, shuffled } from './random'
import { spreadOf } from './statistics'

const EPOCHS = 30
const LEARNING_RATE = 0.01
const DECAY = 0.01
/** A flag turns on a few telling words, whose weights must be free to grow. */
const FLAG_DECAY = 0.003
const WRITTEN_WEIGHT = 0.2
/** Added to each signal's deviation, so that standardising does not blow up a rare one. */
const LEAST_DEVIATION = 0.2

const OUTPUT_DECAYS = OUTPUTS.map(name => (name.startsWith('past') ? DECAY : FLAG_DECAY))

type Sample = { signals: readonly number[]; example: Example }
type Row = { inputs: Float64Array; targets: (number | undefined)[]; weight: number }

/** In the order of `OUTPUTS`. A tier's output learns only from the work that reached that tier. */
function targetsOf({ rank, stuck, follows, newTask }: Example): (number | undefined)[] {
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

function learn(outputs: readonly Float64Array[], { inputs, targets, weight }: Row, rate: number): void {
  outputs.forEach((weights, at) => {
    const target = targets[at]
    const error = target === undefined ? 0 : weight * (logistic(dot(weights, inputs)) - target)
    descend(weights, inputs, rate * error, rate * (OUTPUT_DECAYS[at] ?? DECAY))
  })
}

/** Stochastic gradient descent on standardised signals. The regression returned takes them raw. */
export function fitRegression(samples: readonly Sample[]): Regression {
  const spreads = (samples[0]?.signals ?? []).map((_, at) => {
    const { mean, deviation } = spreadOf(samples.map(({ signals }) => signals[at] ?? 0))

    return { mean, deviation: deviation + LEAST_DEVIATION }
  })
  const rows = samples.map(({ signals, example }): Row => {
    const inputs = Float64Array.of(
      1,
      ...spreads.map(({ mean, deviation }, at) => ((signals[at] ?? 0) - mean) / deviation),
    )

    return { inputs, targets: targetsOf(example), weight: example.weight * (example.isWritten ? WRITTEN_WEIGHT : 1) }
  })
  const random = repeatableRandom()
  const outputs = OUTPUTS.map(() => new Float64Array(1 + spreads.length))
  for (let epoch = 0; epoch < EPOCHS; epoch++)
    for (const row of shuffled(rows, random)) learn(outputs, row, LEARNING_RATE * (1 - epoch / EPOCHS) ** 2)

  const forRawSignals = ([bias = 0, ...weights]: Float64Array): number[] => {
    const raw = weights.map((weight, at) => weight / (spreads[at]?.deviation ?? 1))
    const shift = spreads.reduce((sum, { mean }, at) => sum + mean * (raw[at] ?? 0), 0)

    return [bias - shift, ...raw].map(weight => Number(weight.toFixed(3)))
  }

  return outputs.map(forRawSignals)
}
