import { isObject, type JsonObject, valueAt } from '../core/json'
import { type Alias, FAMILIES, type ModelName, modelNamed, modelOf, traitsOf } from '../core/models'
import type { Sent } from '../core/routes'
import { type Effort, effortRank, lowestEffort, parseEffort } from '../core/tiers'
import { effortCapOn, type HostLimits } from './limits'

const PROVIDER_VARIABLES = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY']

/** The ids behind the aliases, where they are not the newest models. */
export type Aliases = Partial<Record<Alias, ModelName>>

/** The ids that an environment puts behind Claude Code's aliases. */
export function aliasesIn(env: Readonly<Record<string, unknown>>): Aliases {
  const isOnProvider = PROVIDER_VARIABLES.some(name => env[name] && String(env[name]) !== '0')
  // A cloud provider's `haiku` can be a version behind. Until a response names it, assume the less able one.
  const aliases: Aliases = { haiku: isOnProvider ? modelNamed('claude-haiku-4-5') : undefined }
  for (const family of FAMILIES) {
    const id = env[`ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`]
    if (typeof id === 'string' && id) aliases[family] = modelNamed(id)
  }

  return aliases
}

export const isOpusPlan = (model: unknown): boolean => /^opus ?plan/i.test(String(model))

/** The efforts that the settings choose, by model id and for all (`*`). */
export type StandingEfforts = Record<string, Effort | undefined>

export function standingEffortsIn(settings: JsonObject): StandingEfforts {
  const byModel = Object.entries(isObject(settings.modelSettings) ? settings.modelSettings : {})
  const efforts = byModel.map(([id, given]) => [id, parseEffort(valueAt(given, 'effortLevel'))])

  return { ...Object.fromEntries(efforts), '*': parseEffort(settings.effortLevel) }
}

/** The only trace of `--effort` is a first effort that neither the settings nor the model's default explain. */
export function isEffortUnexplained(
  { standingEfforts = {}, limits }: { standingEfforts?: StandingEfforts; limits?: HostLimits },
  { model, effort }: Sent,
): boolean {
  const { efforts, defaultEffort } = traitsOf(model)
  const standing = standingEfforts[model.replace(/\[1m]$/i, '')] ?? standingEfforts['*']
  const wanted = standing ? [standing] : modelOf(model) ? [defaultEffort] : (['medium', 'high'] as const)
  const sentFor = (level: Effort): Effort | undefined => efforts.findLast(each => effortRank(each) <= effortRank(level))
  const explained = wanted.flatMap(level => [level, lowestEffort([level, effortCapOn(limits, model)]) ?? level])

  return effort !== undefined && !explained.some(level => sentFor(level) === effort)
}
