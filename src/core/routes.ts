import { type ModelName, shortNameOf, strengthOf } from './models'
import { type Effort, effortRank, type Tier } from './tiers'

/** What a request goes out with. A model that takes no effort has none. */
export type Sent = { model: ModelName; effort?: Effort }

/** What tiergear applies. An absent model or effort is the session's own, and with no tier nothing was decided. */
export type Route = Partial<Sent> & { tier?: Tier }

/**
 * What a repository's rules ask for the work in hand: a floor by word or path, a stage's floor, and a ticket's own
 * `Model:` and `Effort:` lines. `rule` is the word, path or stage that was met, as the project's file spells it.
 */
export type Requirement = Partial<Sent> & { tier?: Tier; stage?: Tier; rule?: string }

/** `opus/high`; `haiku/-` for a model without effort; the effort alone while the model is not known. */
export function pairOf({ model, effort }: { model?: string; effort?: string }): string {
  return model ? `${shortNameOf(model)}/${effort ?? '-'}` : (effort ?? '')
}

/** The model counts first, then the effort. */
export function isHigher(one: Sent, other: Sent): boolean {
  const rank = ({ effort }: Sent): number => effortRank(effort ?? 'medium')

  return (strengthOf(one.model) - strengthOf(other.model) || rank(one) - rank(other)) > 0
}

export function unlessEmpty(requirement: Requirement): Requirement | undefined {
  const { tier, stage, model, effort } = requirement

  return tier || stage || model || effort ? requirement : undefined
}
