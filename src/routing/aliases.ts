import { FAMILIES } from '../costs/models'
import type { Situation } from './policy'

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
