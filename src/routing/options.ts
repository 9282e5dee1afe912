import { oneOf, parseTier, type Tier } from '../core/tiers'

export const DIALS = ['careful', 'balanced', 'frugal'] as const
export type Dial = (typeof DIALS)[number]

export type RoutingOptions = {
  savings: Dial
  switchModelMidSession: boolean
  /** 0 is off. */
  instantSwitchConfidence: number
  minDowngradeConfidence: number
  minUpgradeConfidence: number
  stuckConfidence: number
  downgradeStreak: number
  stuckFailures: number
  minTier?: Tier
  maxTier?: Tier
  /** A ceiling while a usage window is nearly spent. */
  nearLimitTier?: Tier
  keepCacheWarm: boolean
  compactAfterReply: boolean
  compactAtTokens: number
  learn: boolean
}

export const DEFAULT_OPTIONS: RoutingOptions = {
  savings: 'balanced',
  switchModelMidSession: false,
  instantSwitchConfidence: 0,
  minDowngradeConfidence: 0.85,
  minUpgradeConfidence: 0.5,
  stuckConfidence: 0.6,
  downgradeStreak: 2,
  stuckFailures: 3,
  keepCacheWarm: false,
  compactAfterReply: false,
  compactAtTokens: 250_000,
  learn: true,
}

type OptionRule = { wanted: string; read: (value: unknown) => unknown }

const FLAG: OptionRule = { wanted: 'true or false', read: value => (typeof value === 'boolean' ? value : undefined) }
const CHANCE: OptionRule = {
  wanted: 'a number from 0 to 1',
  read: value => (typeof value === 'number' && value >= 0 && value <= 1 ? value : undefined),
}
const COUNT: OptionRule = {
  wanted: 'a whole number, 1 or more',
  read: value => (typeof value === 'number' && Number.isInteger(value) && value >= 1 ? value : undefined),
}
const TIER: OptionRule = { wanted: 'a tier or none', read: parseTier }

const RULES: Record<keyof RoutingOptions, OptionRule> = {
  savings: { wanted: `one of ${DIALS.join(', ')}`, read: value => oneOf(DIALS, value) },
  switchModelMidSession: FLAG,
  instantSwitchConfidence: CHANCE,
  minDowngradeConfidence: CHANCE,
  minUpgradeConfidence: CHANCE,
  stuckConfidence: CHANCE,
  downgradeStreak: COUNT,
  stuckFailures: COUNT,
  minTier: TIER,
  maxTier: TIER,
  nearLimitTier: TIER,
  keepCacheWarm: FLAG,
  compactAfterReply: FLAG,
  learn: FLAG,
  // Under this, the system prompt and a summary would leave little to gain.
  compactAtTokens: {
    wanted: '50000 or more',
    read: value => (typeof value === 'number' && value >= 50_000 ? value : undefined),
  },
}

export const OPTION_NAMES = Object.keys(RULES)

/** The routing options among `given`. A faulty one keeps its default and is named in `problems`. */
export function parseOptions(given: Readonly<Record<string, unknown>>): {
  options: RoutingOptions
  problems: string[]
} {
  const options: Record<string, unknown> = { ...DEFAULT_OPTIONS }
  const problems: string[] = []
  for (const [name, { wanted, read }] of Object.entries(RULES)) {
    const value = given[name]
    if (value === undefined || value === '' || value === 'none') continue
    if (read(value) === undefined) problems.push(`${name} must be ${wanted}, not ${JSON.stringify(value)}`)
    else options[name] = read(value)
  }

  return { options: options as RoutingOptions, problems }
}
