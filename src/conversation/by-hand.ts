import { NO_FAILURES } from '../host/failures'
import { NO_MEMORY, withPick } from '../judges/memory'
import type { Decision, HandEvent } from '../routing/events'
import { offerOf } from '../routing/resolver'
import type { Conversation } from './conversation'
import type { Turn } from './turn'

/** Something that the user does, during `turn` if one is running. */
export function byHand(conversation: Conversation, event: HandEvent, turn?: Turn): Decision | undefined {
  const { state } = conversation
  // A double click answers twice.
  if (event.kind === 'offerAnswered' && !offerOf(state.routing, conversation.policy)) return undefined
  // The first prompt after manual ends is the task that the judge reads.
  if (event.kind === 'manual') state.memory = NO_MEMORY
  if (event.kind === 'pick') state.memory = withPick(state.memory, event.tier)
  if (event.kind === 'pick' && !turn) conversation.learning.picked = event.tier
  if (event.kind === 'manual' || event.kind === 'pick') state.failures = NO_FAILURES
  turn?.changedByHand(event)
  // While a turn runs, what is shown waits for a request to carry the change.
  if (!turn?.sent) state.lastSent = undefined

  return conversation.apply(event, 'manual').decision
}

/** `/model`, `/effort` or an editor's control. Claude Code tells of one choice through several events. */
export function ownValuesChosen(conversation: Conversation, turn?: Turn): void {
  const { decision, routing } = conversation.state
  const isNoted = decision?.reason === 'manual change' && routing.task.choice && !routing.task.choice.upTo
  // The own effort is read again from the next request.
  conversation.facts.ownEffort = undefined
  if (!isNoted) byHand(conversation, { kind: 'manualChange' }, turn)
  conversation.state.lastSent = undefined
}
