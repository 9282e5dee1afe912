import { isSameFamily, type ModelName } from '../core/models'
import { type Effort, lowestEffort, parseEffort } from '../core/tiers'

type Settings = Readonly<Record<string, unknown>>

/** What Claude Code's settings let a request ask for. Plain JSON. */
export type HostLimits = {
  /** The `availableModels` setting. */
  allowedModels?: readonly string[]
  maxEffort?: Effort
}

/** `thinkingTokens` is the value of MAX_THINKING_TOKENS. */
export function isThinkingOffIn(settings: Settings, thinkingTokens: unknown): boolean {
  return settings.alwaysThinkingEnabled === false || String(thinkingTokens) === '0'
}

export function limitsIn({ availableModels, maxEffortLevel }: Settings, isThinkingOff: boolean): HostLimits {
  return {
    allowedModels: Array.isArray(availableModels) ? availableModels.map(String) : undefined,
    // The API refuses the top two efforts when thinking is off.
    maxEffort: lowestEffort([parseEffort(maxEffortLevel), isThinkingOff ? 'high' : undefined]),
  }
}

export const isAllowed = (limits: HostLimits | undefined, model: ModelName): boolean =>
  limits?.allowedModels?.some(allowed => isSameFamily(allowed, model)) ?? true

/** The most effort that Claude Code sends to a model. */
export const effortCapOn = (limits: HostLimits | undefined, _model: ModelName): Effort | undefined => limits?.maxEffort
