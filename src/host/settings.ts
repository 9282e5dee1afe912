import { FAMILIES } from '../core/models'
import { type Effort, parseEffort } from '../core/tiers'
import type { Situation } from '../routing/policy'

const PROVIDER_VARIABLES = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY']

/** The ids that an environment puts behind Claude Code's aliases. */
export function aliasesIn(env: Readonly<Record<string, unknown>>): Situation['aliases'] {
  const isOnProvider = PROVIDER_VARIABLES.some(name => env[name] && String(env[name]) !== '0')
  // A cloud provider's `haiku` can be a version behind. Until a response names it, assume the less able one.
  const aliases: Situation['aliases'] = { haiku: isOnProvider ? 'claude-haiku-4-5' : undefined }
  for (const family of FAMILIES) {
    const id = env[`ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`]
    if (typeof id === 'string' && id) aliases[family] = id
  }

  return aliases
}

type Settings = Readonly<Record<string, unknown>>

export function allowedModelsIn({ availableModels }: Settings): string[] | undefined {
  return Array.isArray(availableModels) ? availableModels.map(String) : undefined
}

/** `thinkingTokens` is the value of MAX_THINKING_TOKENS. */
export function isThinkingOffIn(settings: Settings, thinkingTokens: unknown): boolean {
  return settings.alwaysThinkingEnabled === false || String(thinkingTokens) === '0'
}

/** The API refuses the top two efforts when thinking is off. */
export function maxEffortIn(settings: Settings, isThinkingOff: boolean): Effort | undefined {
  const cap = parseEffort(settings.maxEffortLevel)

  return isThinkingOff && cap !== 'low' && cap !== 'medium' ? 'high' : cap
}

export const isOpusPlan = (model: unknown): boolean => /^opus ?plan/i.test(String(model))
