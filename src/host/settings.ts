import { type JsonObject, valueAt } from '../core/json'
import {
  type Alias,
  FAMILIES,
  familyOf,
  type KnownModel,
  type ModelName,
  modelNamed,
  modelOf,
  traitsOf,
} from '../core/models'
import type { Sent } from '../core/routes'
import { type Effort, effortRank } from '../core/tiers'
import {
  bareName,
  cappedEffort,
  effortIn,
  effortsByModelIn,
  type HostLimits,
  keyFits,
  limitsIn,
  pinnedFor,
  spellingOf,
} from './limits'

const PROVIDER_VARIABLES = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY']

/** Before this version, Claude Code knows neither Sonnet 5.6 nor Opus 5.6. */
const OLDER_HOSTS = {
  before: '2.1.354',
  aliases: { sonnet: modelNamed('claude-sonnet-5-5'), opus: modelNamed('claude-opus-5-5') },
  unknownIds: ['claude-sonnet-5-6', 'claude-opus-5-6'],
}

/** What Claude Code runs under. */
export type HostSettings = {
  merged: JsonObject
  /** The settings of each scope: the user's first, and the managed ones last. */
  scopes: readonly JsonObject[]
  env: Readonly<JsonObject>
  /** Claude Code's. Without it, a current one is assumed. */
  version?: string
}

/** The ids behind the aliases, where they are not the newest models. */
export type Aliases = Partial<Record<Alias, ModelName>>

const isOnProvider = (env: HostSettings['env']): boolean =>
  PROVIDER_VARIABLES.some(name => env[name] && String(env[name]) !== '0')

const isOlderHost = ({ version }: HostSettings): boolean =>
  version !== undefined && version.localeCompare(OLDER_HOSTS.before, 'en', { numeric: true }) < 0

/** The ids that an environment puts behind Claude Code's aliases. */
export function aliasesIn(env: HostSettings['env']): Aliases {
  // A cloud provider's `haiku` can be a version behind. Until a response names it, assume the less able one.
  const aliases: Aliases = { haiku: isOnProvider(env) ? modelNamed('claude-haiku-4-5') : undefined }
  for (const family of FAMILIES) {
    const id = env[`ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`]
    if (typeof id === 'string' && id) aliases[family] = modelNamed(id)
  }

  return aliases
}

export function hostLimitsOf(host: HostSettings, isThinkingOff: boolean): HostLimits {
  return {
    ...limitsIn(host.merged, host.scopes, isThinkingOff),
    aliasIds: { ...(isOlderHost(host) && OLDER_HOSTS.aliases), ...aliasesIn(host.env) },
    unknownIds: isOlderHost(host) ? OLDER_HOSTS.unknownIds : undefined,
    isOnProvider: isOnProvider(host.env),
  }
}

export const isOpusPlan = (model: unknown): boolean => /^opus ?plan/i.test(String(model))

/** Whether Claude Code shows `shown` as the model because the settings say `wanted`, which it may have had to replace. */
export function isShownFor(wanted: string, shown: string, limits: HostLimits): boolean {
  const pinned = pinnedFor(limits, modelNamed(bareName(wanted)))
  const isRetiredOpus = familyOf(wanted) === 'opus' && modelOf(wanted)?.efforts.length === 0

  return (
    shown === wanted.toLowerCase() || (pinned ? modelOf(shown) === modelOf(pinned) : isRetiredOpus && shown === 'opus')
  )
}

/** An effort that the settings choose, for the model that `key` names or else for all. */
type StandingEffort = { effort: Effort; key?: string; isForOlderModels?: boolean }

/** Strongest first: the first that applies to a model decides. */
export type StandingEfforts = readonly StandingEffort[]

function effortsOfScope(scope: JsonObject, isUsers: boolean): StandingEffort[] {
  const general = effortIn(scope.effortLevel)
  const byModel = effortsByModelIn(scope, 'effortLevel').map(([key, effort]) => ({ key, effort }))
  // Of several keys for one model, the id that Claude Code itself would write wins, and else the first.
  const plainIds = byModel.filter(({ key }) => /^claude-[a-z]+(-\d{1,2}){1,2}$/.test(key))

  return [...new Set([...plainIds, ...byModel]), ...(general ? [{ effort: general, isForOlderModels: isUsers }] : [])]
}

/** A row of the `modelPicker` setting can give an unknown model a known one's default. */
function borrowedDefaultsIn(settings: JsonObject): StandingEffort[] {
  const rows = valueAt(settings, 'modelPicker', 'options')

  return (Array.isArray(rows) ? rows : []).flatMap(row => {
    const [key, like] = [String(valueAt(row, 'model')), modelOf(String(valueAt(row, 'behavesAs')))]

    return like && !modelOf(key) ? [{ key, effort: like.defaultEffort }] : []
  })
}

export function standingEffortsIn(host: HostSettings): StandingEfforts {
  const chosen = host.scopes.map((scope, index) => effortsOfScope(scope, index === 0)).reverse()

  return [...chosen.flat(), ...borrowedDefaultsIn(host.merged)]
}

type EffortFacts = { standingEfforts?: StandingEfforts; limits?: HostLimits }

function knownToHost(limits: HostLimits, model: ModelName): KnownModel | undefined {
  const id = spellingOf(limits, model)

  return limits.unknownIds?.some(each => id.includes(each)) ? undefined : modelOf(id)
}

/**
 * The levels that a session on `own` may ask of `model` when no flag is given: one, unless something cannot be told.
 * What the settings choose for the own model goes to every model. Only without that does each get its default.
 */
function unflaggedEfforts({ standingEfforts = [], limits = {} }: EffortFacts, own: ModelName, model = own): Effort[] {
  const ownDefault = knownToHost(limits, own)?.defaultEffort
  // The user's own `effortLevel` stopped counting with the models that default to medium.
  const isOlder = ownDefault ? (ownDefault === 'medium' ? 'no' : 'yes') : 'maybe'
  const possible: Effort[] = []
  for (const { effort, key, isForOlderModels } of standingEfforts) {
    const fit = key !== undefined ? keyFits(limits, key, own) : isForOlderModels ? isOlder : 'yes'
    if (fit !== 'no') possible.push(effort)
    if (fit === 'yes') return possible
  }
  const byDefault = knownToHost(limits, model)?.defaultEffort

  return [...possible, ...(byDefault ? [byDefault] : (['medium', 'high'] as const))]
}

function lowered(asked: Effort, levels: readonly Effort[], model: ModelName, { limits }: EffortFacts): Effort {
  return cappedEffort(limits, model, levels, asked) ?? 'low'
}

/** The only trace of `--effort` is a first effort that neither the settings nor the model's default explain. */
export function isEffortUnexplained(facts: EffortFacts, { model, effort }: Sent): boolean {
  if (!effort) return false
  // A model that the table lacks may have no level above high.
  const levels = modelOf(model)?.efforts ?? ['low', 'medium', 'high']
  // Some caps only may apply, so anything from the capped level up to the one asked for is explained.
  const explains = (asked: Effort): boolean =>
    effortRank(lowered(asked, levels, model, facts)) <= effortRank(effort) && effortRank(effort) <= effortRank(asked)

  return !unflaggedEfforts(facts, model).some(explains)
}

/**
 * What to ask of another model in place of the session's own effort. Claude Code takes that level for no rewrite at
 * all, and sends what it would have given that model. Where the two differ, the next level in that direction is the
 * nearest that can be had.
 */
export function inPlaceOfOwnEffort(facts: EffortFacts, own: Required<Sent>, model: ModelName): Effort {
  if (!facts.standingEfforts || isEffortUnexplained(facts, own)) return own.effort
  const { efforts } = traitsOf(model)
  const given = unflaggedEfforts(facts, own.model, model).map(asked => lowered(asked, efforts, model, facts))
  if (given.includes(own.effort)) return own.effort
  const step = Math.sign(effortRank(given[0] ?? own.effort) - effortRank(own.effort))

  return efforts[efforts.indexOf(own.effort) + step] ?? own.effort
}
