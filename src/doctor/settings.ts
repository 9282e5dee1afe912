import { filled, objectIn } from '../core/json'
import { type ModelName, shortNameOf } from '../core/models'
import type { AgentTables } from '../core/tables'
import type { Tier } from '../core/tiers'
import { effortCapOn, type HostLimits, isAllowed, isThinkingOffIn, pinnedFor } from '../host/limits'
import { type HostSettings, hostLimitsOf, isOpusPlan } from '../host/settings'
import { PROJECT_FILE } from '../project/file'
import { type Check, failure, ok, warning } from './report'

/** tiergear's own ceilings: two options, the project's and a launch's. */
export type Ceilings = { maxTier?: Tier; nearLimitTier?: Tier; project?: Tier; launch?: Tier }

const NAME = 'Settings'

const isOn = (value: unknown): boolean => /^(?:1|true|yes|on)$/i.test(String(value).trim())

function cancelling({ merged, env }: HostSettings): (Check | false)[] {
  const extraBody = objectIn(String(env.CLAUDE_CODE_EXTRA_BODY))

  return [
    merged.disableAllHooks === true &&
      failure(NAME, 'disableAllHooks is on, so nothing is routed', "remove it from Claude Code's settings"),
    ...['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'].map(
      name => isOn(env[name]) && failure(NAME, `${name} keeps plugins from loading`, 'unset it'),
    ),
    extraBody?.model !== undefined &&
      failure(NAME, 'CLAUDE_CODE_EXTRA_BODY replaces the model of every request', 'remove `model` from it'),
  ]
}

const namesOf = (models: readonly ModelName[]): string => [...new Set(models.map(shortNameOf))].join(', ')

function effortCaps(limits: HostLimits, models: readonly ModelName[]): Check[] {
  const capOn = (model: ModelName): string => effortCapOn(limits, pinnedFor(limits, model) ?? model) ?? 'max'
  const caps = [...new Set(models.map(capOn))].filter(cap => cap !== 'max')

  return caps.map(cap => {
    const capped = models.filter(model => capOn(model) === cap)
    const what = capped.length === models.length ? "every tier's effort" : `the effort of ${namesOf(capped)}`

    return warning(NAME, `maxEffortLevel caps ${what} at ${cap}`, 'raise or remove it in every file that sets it')
  })
}

function modelLists(limits: HostLimits, models: readonly ModelName[]): (Check | false)[] {
  const isDenied = (model: ModelName): boolean => !isAllowed({ ...limits, allowedModels: undefined }, model)
  const excluded = models.filter(model => !isAllowed(limits, model))
  const reportOn = (cause: string, fix: string, affected: ModelName[]): (Check | false)[] => {
    const missing = affected.filter(model => !pinnedFor(limits, model))
    const pinned = affected.filter(model => pinnedFor(limits, model))

    return [
      missing.length > 0 && warning(NAME, `${cause} ${namesOf(missing)}, so another model stands in`, fix),
      ...pinned.map(model => warning(NAME, `${cause} the usual ${model}, so ${pinnedFor(limits, model)} is used`, fix)),
    ]
  }
  const orTables = 'or name allowed models in tables.json'

  return [
    ...reportOn(
      'availableModels leaves out',
      `add to the list, ${orTables}`,
      excluded.filter(model => !isDenied(model)),
    ),
    ...reportOn('deniedModels blocks', `ask your administrator, ${orTables}`, excluded.filter(isDenied)),
  ]
}

function capping(host: HostSettings, tables: AgentTables): (Check | false)[] {
  const { merged, env } = host
  const limits = hostLimitsOf(host, false)
  const models = [...new Set(Object.values(tables.models))]

  return [
    ...effortCaps(limits, models),
    ...modelLists(limits, models),
    isOpusPlan(env.ANTHROPIC_MODEL || merged.model) &&
      warning(NAME, 'the model is opusplan, so only effort is routed', 'choose one model with /model'),
    filled(env.CLAUDE_CODE_EFFORT_LEVEL) !== undefined &&
      warning(NAME, 'CLAUDE_CODE_EFFORT_LEVEL fixes the effort, so only the model is routed', 'unset it'),
    isThinkingOffIn(merged, env.MAX_THINKING_TOKENS) &&
      warning(NAME, 'thinking is off, so effort stops at high', 'turn it on in /config, and unset MAX_THINKING_TOKENS'),
    isOn(env.CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS) &&
      warning(NAME, 'CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS makes each change of effort lose the cache', 'unset it'),
  ]
}

function ownCeilings({ maxTier, nearLimitTier, project, launch }: Ceilings): (Check | false)[] {
  const isCap = (tier: Tier | undefined): boolean => tier !== undefined && tier !== 'max'
  const cap = (cause: string, tier: Tier | undefined, fix: string): Check | false =>
    isCap(tier) && warning(NAME, `${cause} caps routing at ${tier}`, fix)

  return [
    cap('the maxTier option', maxTier, 'set it to none in /config'),
    cap(`the ceiling in ${PROJECT_FILE}`, project, 'raise or remove it, or pick a tier by hand'),
    cap("a launch's --max-tier", launch, 'launch again without it, or pick a tier by hand'),
    isCap(nearLimitTier) &&
      ok(NAME, `the nearLimitTier option caps routing at ${nearLimitTier} while a usage window is nearly spent`),
  ]
}

/** What cancels or caps routing: in Claude Code's settings, in its environment, and among tiergear's own ceilings. */
export function settingsChecks(host: HostSettings, tables: AgentTables, ceilings: Ceilings): Check[] {
  const found = [...cancelling(host), ...capping(host, tables), ...ownCeilings(ceilings)].filter(
    check => check !== false,
  )

  return found.length > 0 ? found : [ok(NAME, 'nothing caps or cancels routing')]
}
