import { compactionOfferOf, wouldCompactionHalve } from '../conversation/between-turns'
import type { Conversation } from '../conversation/conversation'
import { titleOf } from '../core/models'
import { dollars } from '../costs/wording'
import { pressingIn, windowLine } from '../host/usage-limit'
import { dialOf } from '../routing/dial'
import { thousands } from '../text/counts'
import { pricedOffer } from './choices'

export type OfferAnswer =
  'useModel' | 'declineModel' | 'frugal' | 'declineLimit' | 'compact' | 'compactAlways' | 'postpone'

/** A question for the user. `/tiergear accept` gives its first answer, and `/tiergear decline` its last. */
export type Offer = { question: string; answers: { label: string; answer: OfferAnswer }[] }

function modelOffer({ routing, policy }: Conversation): Offer | undefined {
  const offer = pricedOffer(routing, policy)

  return (
    offer && {
      question: `Use ${offer.model}${offer.price ? ` (${offer.price} to re-cache)` : ''}?`,
      answers: [
        { label: 'Yes', answer: 'useModel' },
        { label: 'No', answer: 'declineModel' },
      ],
    }
  )
}

/** No weights are published for a subscription's limits, so nothing here says how much longer one would last. */
function limitOffer(conversation: Conversation, isIdle: boolean): Offer | undefined {
  const { routing, policy, facts, isDeciding } = conversation
  const { now } = policy.situation
  const window = pressingIn(facts.windows ?? [], now)
  if (!window || (facts.limitNotes?.answeredUntil ?? 0) > now) return undefined
  const answers: Offer['answers'] = []
  if (isDeciding && dialOf(routing, policy) !== 'frugal') answers.push({ label: 'Frugal until then', answer: 'frugal' })
  if (isIdle && wouldCompactionHalve(conversation)) answers.push({ label: 'Compact', answer: 'compact' })
  if (answers.length === 0) return undefined

  return {
    question: `${windowLine(window, now)} Use less?`,
    answers: [...answers, { label: 'No', answer: 'declineLimit' }],
  }
}

function compactionOffer(conversation: Conversation): Offer | undefined {
  const offer = compactionOfferOf(conversation)
  if (!offer) return undefined
  const { size, now, after, isCold, writer } = offer
  const what = `${writer ? `Have ${titleOf(writer)} summarise` : 'Compact'} ${thousands(size)} tokens?`
  const always: Offer['answers'] = conversation.setup.rules.options.compactAfterReply
    ? []
    : [{ label: 'Always', answer: 'compactAlways' }]

  return {
    question: `${isCold ? 'The cache is cold. ' : ''}${what} A step costs ${dollars(now)} now and about ${dollars(after)} after. Some detail is lost.`,
    answers: [{ label: 'This time', answer: 'compact' }, ...always, { label: 'Not now', answer: 'postpone' }],
  }
}

/** The one offer that stands. `isIdle`: no turn or compaction is under way. */
export function standingOffer(conversation: Conversation, isIdle: boolean): Offer | undefined {
  if (!conversation.mayAct || !conversation.facts.isAttended) return undefined

  return (
    modelOffer(conversation) ?? limitOffer(conversation, isIdle) ?? (isIdle ? compactionOffer(conversation) : undefined)
  )
}
