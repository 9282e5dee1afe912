import { spreadOf } from './statistics'

/** Added to each signal's deviation, so that standardising does not blow up a rare one. */
const LEAST_DEVIATION = 0.2

type Spreads = readonly ReturnType<typeof spreadOf>[]

export function spreadsOf(rows: readonly (readonly number[])[]): Spreads {
  return (rows[0] ?? []).map((_, at) => {
    const { mean, deviation } = spreadOf(rows.map(signals => signals[at] ?? 0))

    return { mean, deviation: deviation + LEAST_DEVIATION }
  })
}

export const standardised = (signals: readonly number[], spreads: Spreads): number[] =>
  spreads.map(({ mean, deviation }, at) => ((signals[at] ?? 0) - mean) / deviation)

/** A bias and weights for standardised signals, made to take them raw. Weights past the last spread stay as they are. */
export function forRawSignals([bias = 0, ...weights]: readonly number[], spreads: Spreads): number[] {
  const raw = weights.map((weight, at) => weight / (spreads[at]?.deviation ?? 1))
  const shift = spreads.reduce((sum, { mean }, at) => sum + mean * (raw[at] ?? 0), 0)

  return [bias - shift, ...raw].map(weight => Number(weight.toFixed(3)))
}
