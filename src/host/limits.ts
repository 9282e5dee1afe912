import { isObject, type JsonObject, valueAt } from '../core/json'
import { type Alias, FAMILIES, familyOf, MODELS, type ModelName, modelNamed, modelOf } from '../core/models'
import { EFFORTS, type Effort, effortRank, lowestEffort, oneOf } from '../core/tiers'

/** One scope's caps on effort. A model's own cap replaces the general one in that scope, and in no other. */
type ScopeCaps = { general?: Effort; byModel: [key: string, cap: Effort][] }

/** What Claude Code's settings let a request ask for. Plain JSON. */
export type HostLimits = {
  /** The `availableModels` setting. */
  allowedModels?: readonly string[]
  /** An entry of `allowedModels` permits the version that it names, and no later one. */
  isExact?: boolean
  deniedModels?: readonly string[]
  /** The cap on every model's effort. */
  maxEffort?: Effort
  /** The scopes whose cap differs by model. */
  scopeCaps?: readonly ScopeCaps[]
  /** What Claude Code takes an alias for, where that is not the newest model. */
  aliasIds?: Partial<Record<Alias, ModelName>>
  /** The models in tiergear's table that are newer than this Claude Code. */
  unknownIds?: readonly string[]
  /** The `modelOverrides` setting. */
  overrides?: readonly [anthropicId: string, ownId: string][]
  /** A cloud provider serves the models, under ids of its own. */
  isOnProvider?: boolean
}

const VERSION = /(haiku|sonnet|opus|fable)-(\d{1,2})(?!\d)(?:[-.](\d{1,2})(?!\d))?/
const ANTHROPIC_ID = /^claude-[a-z]+-\d+(-[1-9])?(-\d{8})?$/

/** Newest first within a family. Claude Code has retired the others. */
const CURRENT_IDS = MODELS.filter(({ efforts, name }) => efforts.length > 0 || name === 'Haiku 4.5').map(
  ({ name }) => `claude-${name.toLowerCase().replace(/[ .]/g, '-')}`,
)

/** Claude Code drops a level that is not spelt exactly so. */
export const effortIn = (value: unknown): Effort | undefined => EFFORTS.find(effort => effort === value)

/** The levels that a scope's `modelSettings` give for `field`, each with its key. */
export function effortsByModelIn({ modelSettings }: JsonObject, field: string): [key: string, effort: Effort][] {
  return Object.entries(isObject(modelSettings) ? modelSettings : {}).flatMap(([key, entry]) => {
    const effort = effortIn(valueAt(entry, field))

    return effort ? [[key, effort]] : []
  })
}

/** `thinkingTokens` is the value of MAX_THINKING_TOKENS, which outranks the setting. */
export function isThinkingOffIn(settings: JsonObject, thinkingTokens: unknown): boolean {
  return String(thinkingTokens) === '0' || (settings.alwaysThinkingEnabled === false && !(Number(thinkingTokens) > 0))
}

/** `settings` is the merge of `scopes`, which loses whose cap is whose. */
export function limitsIn(settings: JsonObject, scopes: readonly JsonObject[], isThinkingOff: boolean): HostLimits {
  const listOf = (value: unknown): string[] | undefined => (Array.isArray(value) ? value.map(String) : undefined)
  const caps = scopes.map(scope => ({
    general: effortIn(scope.maxEffortLevel),
    byModel: effortsByModelIn(scope, 'maxEffortLevel'),
  }))
  const onEveryModel = caps.filter(({ byModel }) => byModel.length === 0).map(({ general }) => general)
  const overrides = Object.entries(isObject(settings.modelOverrides) ? settings.modelOverrides : {})

  return {
    allowedModels: listOf(settings.availableModels),
    isExact: settings.availableModelsMatch === 'exact',
    deniedModels: listOf(settings.deniedModels),
    // The API refuses the top two efforts when thinking is off.
    maxEffort: lowestEffort([...onEveryModel, isThinkingOff ? 'high' : undefined]),
    scopeCaps: caps.filter(({ byModel }) => byModel.length > 0),
    overrides: overrides.map(([anthropicId, ownId]) => [anthropicId, String(ownId)]),
  }
}

/** Without what Claude Code ignores in a name: case, spaces and the `[1m]` of a longer window. */
export const bareName = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/\[1m]$/, '')

/** A name as Claude Code compares it: bare, and by Anthropic's id where `modelOverrides` gives it another. */
export function spellingOf({ overrides }: HostLimits, name: string): string {
  return bareName(overrides?.find(([, ownId]) => bareName(ownId) === bareName(name))?.[0] ?? name)
}

function resolved(limits: HostLimits, name: string): string {
  const alias = oneOf(FAMILIES, bareName(name))
  const id = alias && (limits.aliasIds?.[alias] ?? CURRENT_IDS.find(each => familyOf(each) === alias))

  return spellingOf(limits, id ?? name)
}

/** `opus-5-6` for every spelling of that version, and `opus-5-0` for Opus 5. */
function versionOf(id: string): string | undefined {
  const [, family, major, minor = '0'] = VERSION.exec(id) ?? []

  return family && `${family}-${major}-${minor}`
}

const hasWord = (text: string, word: string): boolean => text.split(/[^a-z\d]/).includes(word)
const extendsName = (id: string, name: string): boolean => `${id}-`.startsWith(`${name}-`)

function isListed(id: string, entries: readonly string[], isExact?: boolean): boolean {
  return entries.some(entry => {
    // An entry that names one of a family's models takes the place of the whole family.
    if (oneOf(FAMILIES, entry)) return hasWord(id, entry) && !entries.some(one => one !== entry && hasWord(one, entry))
    if (!extendsName(id, entry) && !extendsName(id, `claude-${entry}`)) return false
    const version = versionOf(entry)

    return !isExact || id === entry || (version ? version === versionOf(id) : familyOf(entry) !== undefined)
  })
}

function isDeniedBy(entry: string, id: string): boolean {
  if (oneOf(FAMILIES, entry)) return hasWord(id, entry)
  const [, family, major, minor] = VERSION.exec(entry) ?? []
  if (!family) return id === entry

  return minor ? versionOf(id) === versionOf(entry) : extendsName(versionOf(id) ?? '', `${family}-${major}`)
}

/** Whether Claude Code sends a request that asks for this name. If not, it silently uses the session's own model. */
export function isAllowed(limits: HostLimits | undefined, model: ModelName): boolean {
  if (!limits?.allowedModels && !limits?.deniedModels) return true
  const id = resolved(limits, model)
  const [allowed, denied] = [limits.allowedModels, limits.deniedModels].map(entries =>
    entries?.map(entry => spellingOf(limits, entry)),
  )

  return !denied?.some(entry => isDeniedBy(entry, id)) && (!allowed || isListed(id, allowed, limits.isExact))
}

/** A version that the table lacks is taken for a newer one, but with no minor number it may be a mere prefix. */
function isServed(id: string): boolean {
  const version = versionOf(id) ?? ''

  return modelOf(id) ? CURRENT_IDS.some(each => versionOf(each) === version) : !version.endsWith('-0')
}

/**
 * The newest permitted model of an alias's family, when the alias's own is not permitted. Claude Code makes that
 * substitution for `--model`, but not for a request that a plugin rewrites, which therefore has to name the id.
 */
export function pinnedFor(limits: HostLimits | undefined, model: ModelName): ModelName | undefined {
  if (!limits || isAllowed(limits, model) || !oneOf(FAMILIES, model)) return undefined
  const listed = limits.allowedModels?.map(entry => entry.trim()) ?? []
  const known = CURRENT_IDS.filter(id => !limits.unknownIds?.includes(id))
  const ids = limits.isOnProvider ? listed : [...known, ...listed.filter(id => ANTHROPIC_ID.test(id))]
  const newest = ids
    .filter(id => versionOf(id)?.startsWith(model) && id.includes('claude-') && isServed(id))
    .sort((one, other) => `${versionOf(other)}`.localeCompare(`${versionOf(one)}`))
    .find(id => isAllowed(limits, modelNamed(id)))

  return newest === undefined ? undefined : modelNamed(newest)
}

/**
 * Whether a key of `modelSettings` names a model. An alias is a key for the one version behind it, and which that is
 * cannot be told on a provider, or on a Claude Code whose models are newer than tiergear's table.
 */
export function keyFits(limits: HostLimits, key: string, model: ModelName): 'yes' | 'maybe' | 'no' {
  const name = bareName(key)
    .replace(/^best$/, 'opus')
    .replace(/^opusplan$/, 'sonnet')
  const [meant, id] = [resolved(limits, name), resolved(limits, model)]
  const isSameVersion =
    meant.includes('claude-') && versionOf(meant) !== undefined && versionOf(meant) === versionOf(id)
  if (meant === id || isSameVersion) return 'yes'
  const isUnknownAlias = familyOf(id) === name && (limits.isOnProvider || !modelOf(id))
  // Claude Code asks Bedrock which model an inference profile stands for.
  const isUnknownProfile = !familyOf(id) && id.startsWith('arn:')

  return isUnknownAlias || isUnknownProfile ? 'maybe' : 'no'
}

/** The most effort that Claude Code sends to a model: the lowest cap of any scope. A cap that may apply is kept to. */
export function effortCapOn(limits: HostLimits | undefined, model: ModelName): Effort | undefined {
  const caps = limits?.scopeCaps?.flatMap(({ general, byModel }) => {
    const fitting = (fit: string): Effort[] =>
      byModel.filter(([key]) => keyFits(limits, key, model) === fit).map(([, cap]) => cap)

    return [lowestEffort(fitting('yes')) ?? general, ...fitting('maybe')]
  })

  return lowestEffort([limits?.maxEffort, ...(caps ?? [])])
}

/** The highest of `levels` that is not above `asked` or the model's cap. */
export function cappedEffort(
  limits: HostLimits | undefined,
  model: ModelName,
  levels: readonly Effort[],
  asked: Effort,
): Effort | undefined {
  const most = Math.min(effortRank(asked), effortRank(effortCapOn(limits, model) ?? 'max'))

  return levels.findLast(level => effortRank(level) <= most)
}
