import { logistic, type Network, OUTPUTS } from '../../src/judges/embedded/network'
import type { Example } from './examples'
import { seededRandom, shuffled } from './random'
import { spreadOf } from './statistics'

const HIDDEN_UNITS = 16
const EPOCHS = 30
const LEARNING_RATE = 0.01
const DECAY = 0.015
/** A flag turns on a few telling words, whose weights must be free to grow. */
const FLAG_DECAYS: Record<string, number> = { stuck: 0.003, follows: 0.003, newTask: 0.0002 }
const WRITTEN_WEIGHT = 0.3
/** Added to each signal's deviation, so that standardising does not blow up a rare one. */
const LEAST_DEVIATION = 0.2

/** Two more outputs, the tier as a number and the work done, teach the hidden units and are then dropped. */
const AIDS = 2
const AID_WEIGHT = 3

const OUTPUT_DECAYS = OUTPUTS.map(name => FLAG_DECAYS[name] ?? DECAY)

type Sample = { signals: readonly number[]; example: Example }
type Units = { hidden: Float64Array[]; outputs: Float64Array[] }
type Row = { inputs: Float64Array; targets: (number | undefined)[]; weight: number }

/** In the order of `OUTPUTS`, then the aids. A tier's output learns only from the work that reached that tier. */
function targetsOf({ rank, stuck, follows, newTask, work }: Example): (number | undefined)[] {
  const past = [0, 1, 2, 3].map(tier => (rank < tier ? undefined : Number(rank > tier)))
  const flags = [stuck, follows, newTask].map(flag => (flag === undefined ? undefined : Number(flag)))

  return [...past, ...flags, Math.min(1, rank / 3), work && Math.min(1, Math.log1p(work.toolCalls) / 4)]
}

function dot(unit: Float64Array, inputs: Float64Array): number {
  let sum = 0
  for (let at = 0; at < unit.length; at++) sum += (unit[at] ?? 0) * (inputs[at] ?? 0)

  return sum
}

/** The bias, which comes first, does not decay. */
function descend(unit: Float64Array, inputs: Float64Array, step: number, decay: number): void {
  const kept = 1 - decay
  unit[0] = (unit[0] ?? 0) - step
  for (let at = 1; at < unit.length; at++) unit[at] = (unit[at] ?? 0) * kept - step * (inputs[at] ?? 0)
}

/** A row's inputs are 1, then the signals, then room for the hidden units' values. */
function learn({ hidden, outputs }: Units, { inputs, targets, weight }: Row, rate: number): void {
  const firstHidden = inputs.length - hidden.length
  hidden.forEach((unit, at) => {
    inputs[firstHidden + at] = Math.max(0, dot(unit, inputs))
  })
  const errors = outputs.map((unit, at) => {
    const target = targets[at]
    const share = at < OUTPUTS.length ? weight : weight * AID_WEIGHT

    return target === undefined ? 0 : share * (logistic(dot(unit, inputs)) - target)
  })
  hidden.forEach((unit, at) => {
    const slot = firstHidden + at
    const error = inputs[slot] ? outputs.reduce((sum, output, o) => sum + (output[slot] ?? 0) * (errors[o] ?? 0), 0) : 0
    descend(unit, inputs, rate * error, rate * DECAY)
  })
  outputs.forEach((unit, at) => {
    descend(unit, inputs, rate * (errors[at] ?? 0), rate * (OUTPUT_DECAYS[at] ?? DECAY))
  })
}

/** Stochastic gradient descent on standardised signals. The network returned takes them raw. */
export function fitNetwork(samples: readonly Sample[]): Network {
  const spreads = (samples[0]?.signals ?? []).map((_, at) => {
    const { mean, deviation } = spreadOf(samples.map(({ signals }) => signals[at] ?? 0))

    return { mean, deviation: deviation + LEAST_DEVIATION }
  })
  const width = 1 + spreads.length
  const rows = samples.map(({ signals, example }): Row => {
    const inputs = new Float64Array(width + HIDDEN_UNITS)
    inputs.set([1, ...spreads.map(({ mean, deviation }, at) => ((signals[at] ?? 0) - mean) / deviation)])

    return { inputs, targets: targetsOf(example), weight: example.weight * (example.isWritten ? WRITTEN_WEIGHT : 1) }
  })
  const random = seededRandom(1)
  const units = {
    hidden: Array.from({ length: HIDDEN_UNITS }, () => new Float64Array(width).map(() => (random() - 0.5) * 0.3)),
    outputs: Array.from({ length: OUTPUTS.length + AIDS }, () => new Float64Array(width + HIDDEN_UNITS)),
  }
  for (let epoch = 0; epoch < EPOCHS; epoch++)
    for (const row of shuffled(rows, random)) learn(units, row, LEARNING_RATE * (1 - epoch / EPOCHS) ** 2)

  const forRawSignals = ([bias = 0, ...weights]: Float64Array): number[] => {
    const raw = weights.map((weight, at) => weight / (spreads[at]?.deviation ?? 1))
    const shift = spreads.reduce((sum, { mean }, at) => sum + mean * (raw[at] ?? 0), 0)

    return [bias - shift, ...raw].map(weight => Number(weight.toFixed(3)))
  }

  return { hidden: units.hidden.map(forRawSignals), outputs: units.outputs.slice(0, OUTPUTS.length).map(forRawSignals) }
}
