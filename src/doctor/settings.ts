import { type JsonObject, objectIn, valueAt } from '../core/json'
import { modelNamed, shortNameOf } from '../core/models'
import type { AgentTables } from '../core/tables'
import { parseEffort } from '../core/tiers'
import { isAllowed, isThinkingOffIn, limitsIn } from '../host/limits'
import { isOpusPlan } from '../host/settings'
import { type Check, failure, ok, warning } from './report'

const NAME = 'Settings'

const isOn = (value: unknown): boolean => /^(?:1|true|yes|on)$/i.test(String(value).trim())

function cancelling(settings: JsonObject): (Check | false)[] {
  const extraBody = objectIn(String(valueAt(settings, 'env', 'CLAUDE_CODE_EXTRA_BODY')))

  return [
    settings.disableAllHooks === true &&
      failure(NAME, 'disableAllHooks is on, so nothing is routed', "remove it from Claude Code's settings"),
    ...['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'].map(
      name => isOn(valueAt(settings, 'env', name)) && failure(NAME, `${name} keeps plugins from loading`, 'unset it'),
    ),
    extraBody?.model !== undefined &&
      failure(NAME, 'CLAUDE_CODE_EXTRA_BODY replaces the model of every request', 'remove `model` from it'),
  ]
}

function capping(settings: JsonObject, tables: AgentTables): (Check | false)[] {
  const variable = (name: string): unknown => valueAt(settings, 'env', name)
  const cap = parseEffort(settings.maxEffortLevel) ?? 'max'
  const wanted = [...new Set(Object.values(tables.models).map(shortNameOf))]
  const missing = wanted.filter(model => !isAllowed(limitsIn(settings, false), modelNamed(model)))
  const isThinkingOff = isThinkingOffIn(settings, variable('MAX_THINKING_TOKENS'))

  return [
    cap !== 'max' && warning(NAME, `maxEffortLevel caps every tier's effort at ${cap}`, 'raise or remove it'),
    missing.length > 0 &&
      warning(
        NAME,
        `availableModels leaves out ${missing.join(', ')}, so another model stands in`,
        'add to the list, or name allowed models in tables.json',
      ),
    isOpusPlan(variable('ANTHROPIC_MODEL') || settings.model) &&
      warning(NAME, 'the model is opusplan, so only effort is routed', 'choose one model with /model'),
    isThinkingOff &&
      warning(NAME, 'thinking is off, so effort stops at high', 'turn it on in /config, and unset MAX_THINKING_TOKENS'),
    isOn(variable('CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS')) &&
      warning(NAME, 'CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS makes each change of effort lose the cache', 'unset it'),
  ]
}

/** Claude Code's merged settings that cancel or cap routing. The environment is under their `env`. */
export function settingsChecks(settings: JsonObject, tables: AgentTables): Check[] {
  const found = [...cancelling(settings), ...capping(settings, tables)].filter(check => check !== false)

  return found.length > 0 ? found : [ok(NAME, 'nothing caps or cancels routing')]
}
