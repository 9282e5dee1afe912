import type { Effort } from './tiers'

/** Weakest first. */
export const FAMILIES = ['haiku', 'sonnet', 'opus', 'fable'] as const

/** A family's name, which Claude Code resolves to that family's current model on the user's provider: `opus`. */
export type Alias = (typeof FAMILIES)[number]
/** One exact model, as a provider names it: `claude-opus-5-6`, or an ARN. */
export type ModelId = string & { readonly kind: 'model id' }
/** What a request can ask for. */
export type ModelName = Alias | ModelId
/** What tiergear shows and keys caches by: the family, or the id where it names none. Never sent. */
export type ShortName = string & { readonly kind: 'short name' }

/** Takes a text from Claude Code, a transcript or a file for the name of a model. */
export const modelNamed = (text: string): ModelName => text as ModelName

/** List prices in US dollars per million tokens. Cache writes are multiples of `input`. */
type Prices = { input: number; output: number; cacheRead: number }

export type KnownModel = {
  family: Alias
  /** As Claude Code names it: `Opus 5.6`. */
  name: string
  prices: Prices
  /** What a request costs instead once its prompt is longer than `overTokens`. */
  long?: { overTokens: number; prices: Prices }
  window: number
  efforts: readonly Effort[]
  /** What Claude Code sends when nobody has chosen. */
  defaultEffort: Effort
  /** Effort travels with a message, so changing it keeps the cache, and a step with no message cannot change it. */
  hasEffortPerMessage: boolean
  hasAutoMode: boolean
  /** What fast mode multiplies the price by. Absent where there is none. */
  fastFactor?: number
}

type Traits = Omit<KnownModel, 'family' | 'name' | 'prices'>

const CURRENT: Traits = {
  window: 1_000_000,
  efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  defaultEffort: 'medium',
  hasEffortPerMessage: true,
  hasAutoMode: true,
}
const PREVIOUS: Traits = { ...CURRENT, defaultEffort: 'high', hasEffortPerMessage: false }
const WITHOUT_XHIGH: Traits = { ...PREVIOUS, window: 200_000, efforts: ['low', 'medium', 'high', 'max'] }
const WITHOUT_EFFORT: Traits = { ...PREVIOUS, window: 200_000, efforts: [], hasAutoMode: false }

const capitalised = (family: Alias): string => `${family.charAt(0).toUpperCase()}${family.slice(1)}`

function row(
  family: Alias,
  version: string,
  [input, output, cacheRead]: [number, number, number],
  traits: Traits,
): KnownModel {
  const name = `${capitalised(family)} ${version}`

  return { family, name, prices: { input, output, cacheRead }, ...traits }
}

/** Newest first within a family: the first is what its alias means by default. */
export const MODELS: readonly KnownModel[] = [
  row('haiku', '5.5', [0.1, 0.5, 0.01], {
    ...CURRENT,
    long: { overTokens: 100_000, prices: { input: 0.5, output: 2.5, cacheRead: 0.05 } },
  }),
  row('haiku', '4.5', [1, 5, 0.1], WITHOUT_EFFORT),
  row('haiku', '3.5', [0.8, 4, 0.08], WITHOUT_EFFORT),
  row('sonnet', '5.6', [2, 10, 0.1], CURRENT),
  row('sonnet', '5.5', [2, 10, 0.1], CURRENT),
  row('sonnet', '5', [2, 10, 0.2], PREVIOUS),
  row('sonnet', '4.6', [3, 15, 0.3], WITHOUT_XHIGH),
  row('sonnet', '4.5', [3, 15, 0.3], WITHOUT_EFFORT),
  row('sonnet', '4', [3, 15, 0.3], WITHOUT_EFFORT),
  row('sonnet', '3.7', [3, 15, 0.3], WITHOUT_EFFORT),
  row('sonnet', '3.5', [3, 15, 0.3], WITHOUT_EFFORT),
  row('opus', '5.6', [4, 20, 0.2], { ...CURRENT, fastFactor: 2 }),
  row('opus', '5.5', [4, 20, 0.2], { ...CURRENT, fastFactor: 2 }),
  row('opus', '5', [5, 25, 0.5], { ...PREVIOUS, fastFactor: 2 }),
  row('opus', '4.8', [5, 25, 0.5], { ...PREVIOUS, fastFactor: 2 }),
  row('opus', '4.7', [5, 25, 0.5], { ...PREVIOUS, defaultEffort: 'xhigh', fastFactor: 6 }),
  row('opus', '4.6', [5, 25, 0.5], { ...WITHOUT_XHIGH, fastFactor: 6 }),
  row('opus', '4.5', [5, 25, 0.5], { ...WITHOUT_EFFORT, efforts: ['low', 'medium', 'high'] }),
  row('opus', '4.1', [15, 75, 1.5], WITHOUT_EFFORT),
  row('opus', '4', [15, 75, 1.5], WITHOUT_EFFORT),
  row('fable', '5.2', [8, 40, 0.2], { ...CURRENT, fastFactor: 2 }),
  row('fable', '5.1', [10, 50, 0.25], { ...CURRENT, defaultEffort: 'high' }),
  row('fable', '5', [10, 50, 1], PREVIOUS),
]

const FAMILY_AND_VERSION = /(haiku|sonnet|opus|fable)(?:-(\d{1,2})(?!\d)(?:[-.](\d{1,2})(?!\d))?)?/i
/** The version came first before the fourth generation, and still does at some gateways: `claude-4.6-opus`. */
const VERSION_FIRST = /claude-(\d(?:[-.]\d)?)-(haiku|sonnet|opus|fable)/i
const MAX_IDS_REMEMBERED = 1000

type Identity = { family?: Alias; model?: KnownModel }

function parseId(id: string): Identity {
  const [, word, major, minor] = FAMILY_AND_VERSION.exec(id.replace(VERSION_FIRST, 'claude-$2-$1')) ?? []
  const family = word?.toLowerCase() as Alias | undefined
  const ofFamily = MODELS.filter(model => model.family === family)
  if (!major) return { family, model: id.toLowerCase().startsWith(`${family}`) ? ofFamily[0] : undefined }
  const version = minor && minor !== '0' ? ` ${major}.${minor}` : ` ${major}`

  return { family, model: ofFamily.find(model => model.name.endsWith(version)) }
}

// One step asks about the same few ids dozens of times.
const identities = new Map<string, Identity>()

function identityOf(id: string): Identity {
  const known = identities.get(id)
  if (known) return known
  const identity = parseId(id)
  if (identities.size < MAX_IDS_REMEMBERED) identities.set(id, identity)

  return identity
}

/** The family that an alias, an id or a provider's id names, if it names one. */
export const familyOf = (id: string): Alias | undefined => identityOf(id).family

/** The row for an alias or id. Undefined for a version that the table lacks: its price is unknown, not zero. */
export const modelOf = (id: string): KnownModel | undefined => identityOf(id).model

/** What a model can do. One that the table lacks is taken for a newer one. */
export function traitsOf(id: string): Traits {
  const traits = modelOf(id) ?? CURRENT

  return /\[1m]$/i.test(id) ? { ...traits, window: 1_000_000 } : traits
}

export const shortNameOf = (id: string): ShortName => (familyOf(id) ?? id) as ShortName

/** An id that names no family, such as an inference profile, ranks with Opus, Claude Code's default. */
export const strengthOf = (model: string): number => FAMILIES.indexOf(familyOf(model) ?? 'opus')

export const isStronger = (one: string, other: string): boolean => strengthOf(one) > strengthOf(other)

/** Of two equals, the first. */
export const stronger = (one: ModelName, other: ModelName): ModelName => (isStronger(other, one) ? other : one)
export const weaker = (one: ModelName, other: ModelName): ModelName => (isStronger(one, other) ? other : one)

export const isSameFamily = (one: string, other: string): boolean => shortNameOf(one) === shortNameOf(other)

/** `Opus`, for a sentence. An id of no known family is left as it is. */
export function titleOf(model: string): string {
  const family = familyOf(model)

  return family ? capitalised(family) : model
}
