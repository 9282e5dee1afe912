import { rankOf, TIERS, type Tier } from '../../src/core/tiers'
import { chanceAtLeast, topTier, type Verdict } from '../../src/core/verdict'
import { average } from './statistics'

type Forecast = { chance: number; isTrue: boolean }
export type Judged = { tier: Tier; verdict: Verdict | undefined }

const BAND_EDGES = [0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.01]

export const rounded = (value: number): number => Number(value.toFixed(3))

export function meanOf<Item>(items: readonly Item[], measure: (item: Item) => number | boolean): number {
  return rounded(average(items.map(item => Number(measure(item)))))
}

/** The chance that a true case is ranked above a false one. */
function areaUnderCurve(forecasts: readonly Forecast[]): number {
  let [falseBelow, wins] = [0, 0]
  for (const { isTrue } of forecasts.toSorted((one, other) => one.chance - other.chance))
    if (isTrue) wins += falseBelow
    else falseBelow++

  return rounded(wins / (falseBelow * (forecasts.length - falseBelow)))
}

export function forecastsOf<Item extends Judged>(
  judged: readonly Item[],
  chanceOf: (verdict: Verdict) => number,
  isTrue: (item: Item) => boolean,
): Forecast[] {
  return judged.flatMap(item => (item.verdict ? [{ chance: chanceOf(item.verdict), isTrue: isTrue(item) }] : []))
}

export const isDeep = ({ tier }: Judged): boolean => rankOf(tier) >= rankOf('deep')

export function deepForecasts(judged: readonly Judged[]): Forecast[] {
  return forecastsOf(judged, verdict => chanceAtLeast(verdict, 'deep'), isDeep)
}

/** An abstention counts as a miss in `exact` and `withinOne`. */
export function tierFigures(judged: readonly Judged[]): Record<string, number> {
  const guessed = ({ verdict }: Judged): number => (verdict ? rankOf(topTier(verdict.tiers)) : Number.NaN)
  const answered = judged.flatMap(({ tier, verdict }) => (verdict ? [verdict.tiers[tier]] : []))

  return {
    prompts: judged.length,
    abstained: meanOf(judged, ({ verdict }) => !verdict),
    exact: meanOf(judged, item => TIERS[guessed(item)] === item.tier),
    withinOne: meanOf(judged, item => Math.abs(guessed(item) - rankOf(item.tier)) <= 1),
    deepJudgedEasy: meanOf(judged.filter(isDeep), item => guessed(item) <= rankOf('quick')),
    deepAuc: areaUnderCurve(deepForecasts(judged)),
    logLoss: meanOf(answered, chance => -Math.log(chance)),
  }
}

/** How a rule that acts from `threshold` on would fare. */
export function ruleFigures(forecasts: readonly Forecast[], threshold: number): Record<string, number> {
  const acted = forecasts.filter(({ chance }) => chance >= threshold)
  const trueCases = forecasts.filter(({ isTrue }) => isTrue)

  return {
    threshold,
    acted: acted.length,
    precision: meanOf(acted, ({ isTrue }) => isTrue),
    recall: meanOf(trueCases, ({ chance }) => chance >= threshold),
    auc: areaUnderCurve(forecasts),
  }
}

export function calibration(forecasts: readonly Forecast[]): Record<string, number>[] {
  return BAND_EDGES.slice(0, -1).map((from, at) => {
    const band = forecasts.filter(({ chance }) => chance >= from && chance < (BAND_EDGES[at + 1] ?? 0))

    return {
      from,
      prompts: band.length,
      said: meanOf(band, ({ chance }) => chance),
      was: meanOf(band, ({ isTrue }) => isTrue),
    }
  })
}
