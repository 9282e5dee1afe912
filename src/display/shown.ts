import type { Conversation } from '../conversation/conversation'
import { isSameFamily, shortNameOf } from '../core/models'
import { pairOf, type Sent } from '../core/routes'
import { savingOf } from '../costs/totals'
import type { Status } from '../records/status'
import { isRouteOpen } from '../routing/decide'
import { dialOf } from '../routing/dial'
import { lineOf, type Shown } from './line'

/** What the next request will go out with, as far as that is known. */
export function nextSentOf({ route, facts, routing }: Conversation): Partial<Sent> {
  const isKnown = route.model ?? facts.ownEffort ?? (routing.session.hasSent && route.effort)

  return { model: isKnown ? (route.model ?? facts.ownModel) : undefined, effort: route.effort ?? facts.ownEffort }
}

export function nextRequestOf(conversation: Conversation): string {
  if (isRouteOpen(conversation.routing, conversation.policy)) return 'The next prompt is judged and priced.'
  const { model, effort } = nextSentOf(conversation)
  const own = "the session's own model and effort"
  const pair = model || effort ? pairOf({ model: model ?? conversation.facts.ownModel, effort }) : own

  return conversation.isShadow
    ? `Shadow mode: the next request would run on ${pair}.`
    : `The next request runs on ${pair}.`
}

/** The session's saving in dollars, to the hundredth of a cent. Undefined before a request with a price. */
export function savingShownOf({ state }: Conversation): number | undefined {
  const { totals } = state.savings.ledger

  return totals.requests > 0 ? Number(savingOf(totals).toFixed(4)) : undefined
}

/** The one source of the band's line and of the status file. */
export function shownOf(conversation: Conversation): Shown {
  const { decision, lastSent, runBefore, routing, facts } = conversation.state
  if (!decision || (decision.isOpen && !lastSent)) return { running: lastSent }
  // In manual no tier is in effect, and the line keeps the one at which routing stopped.
  const tier = routing.session.isManual ? routing.session.tier : decision.tier
  const running = lastSent ?? nextSentOf(conversation)
  const before = runBefore ?? { model: facts.ownModel, effort: facts.ownEffort }
  const isMoved = !isSameFamily(running.model ?? facts.ownModel, before.model) || running.effort !== before.effort

  return { decision: { ...decision, tier }, running, isMoved }
}

export function statusOf(conversation: Conversation): Omit<Status, 'session' | 'updatedAt'> {
  const { isOn, isDeciding, isShadow, mayAct } = conversation
  const shown = shownOf(conversation)
  const { model, effort } = (mayAct && shown.running) || {}

  return {
    state: isDeciding ? 'auto' : 'manual',
    tier: (isDeciding && shown.decision?.tier) || null,
    model: model ? shortNameOf(model) : null,
    modelId: model ?? null,
    effort: effort ?? null,
    saving: mayAct ? (savingShownOf(conversation) ?? null) : null,
    dial: isDeciding ? dialOf(conversation.routing, conversation.policy) : null,
    line: isOn ? lineOf(shown, { isShadow }) : 'tiergear · off',
  }
}
