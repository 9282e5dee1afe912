import type { Conversation } from '../conversation/conversation'
import { shortNameOf } from '../core/models'
import type { Sent } from '../core/routes'
import type { Status } from '../records/status'
import { lineOf, type Shown } from './line'

/** What the next request will go out with, as far as that is known. */
export function nextSentOf({ route, facts }: Conversation): Partial<Sent> {
  const isKnown = route.model !== undefined || facts.ownEffort !== undefined

  return { model: isKnown ? (route.model ?? facts.ownModel) : undefined, effort: route.effort ?? facts.ownEffort }
}

/** The one source of the band's line and of the status file. */
export function shownOf(conversation: Conversation): Shown {
  const { decision, lastSent, routing } = conversation.state
  if (!decision) return { running: lastSent }
  // In manual no tier is in effect, and the line keeps the one at which routing stopped.
  const tier = routing.session.isManual ? routing.session.tier : decision.tier

  return { decision: { ...decision, tier }, running: lastSent ?? nextSentOf(conversation) }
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
    line: isOn ? lineOf(shown, { isShadow }) : 'tiergear · off',
  }
}
