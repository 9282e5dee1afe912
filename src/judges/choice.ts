import { oneOf } from '../core/tiers'
import type { JudgeName } from './judge'
import type { ServerSettings } from './server'

const JUDGE_SETTINGS = ['auto', 'embedded', 'haiku', 'jev', 'laya', 'kev'] as const

export const parseJudgeSetting = (typed: unknown): JudgeName | 'auto' | undefined => oneOf(JUDGE_SETTINGS, typed)

/** The judge that is asked first, and why it is that one. */
export type JudgeChoice = { name: JudgeName; why: string; isAuto: boolean }

export const chosenByName = (name: JudgeName): JudgeChoice => ({ name, why: 'chosen by name', isAuto: false })

/** A key or an address given to tiergear itself is consent. A key that merely lies in the environment yields to data rules. */
export function chosenByAuto(settings: ServerSettings, mayDataRuleApply: boolean): JudgeChoice {
  const auto = (name: JudgeName, why: string): JudgeChoice => ({ name, why: `auto: ${why}`, isAuto: true })
  if (settings.baseUrl) return auto('jev', 'a judge address is set')
  if (!settings.apiKey && !settings.presetKey) return auto('embedded', 'the built-in judge, which needs no set-up')
  if (settings.hiddenVariable) {
    return auto('embedded', `this repository's settings may hide your ${settings.hiddenVariable}`)
  }
  if (settings.apiKey) return auto('jev', 'a judge API key is set')
  if (mayDataRuleApply) return auto('embedded', 'TYPESAFE_API_KEY is set, but a data rule may apply to this session')

  return auto('jev', settings.presetUrl ? 'TYPESAFE_BASE_URL is set, with its key' : 'TYPESAFE_API_KEY is set')
}
