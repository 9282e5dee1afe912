import type { EngineInterface } from 'claude-code'
import { postponeCompaction } from '../../src/conversation/between-turns'
import { DAY_MS } from '../../src/core/time'
import { type Offer, type OfferAnswer, standingOffer } from '../../src/display/offers'
import { nextRequestOf } from '../../src/display/shown'
import { pressingIn } from '../../src/host/usage-limit'
import { compactNow } from '../cache/compact'
import { save } from '../session/save'
import type { Session } from '../session/state'
import { shareLimitNotes } from '../session/usage-limit'
import { act } from './controls'

export function offerTo({ conversation, submission, compaction }: Session): Offer | undefined {
  return standingOffer(conversation, !submission && !compaction)
}

/** A command that is still running would hold up the compaction, which waits for it. */
export function compactSoon($: EngineInterface, session: Session): void {
  $.clock.after(0, () => void compactNow($, session).catch(() => undefined))
}

/** Setting an option loads the plugin anew, and so it waits for the compaction. */
async function compactAlways($: EngineInterface, session: Session): Promise<void> {
  session.conversation.setup.rules.options.compactAfterReply = true
  await compactNow($, session)
  await save($, session)
  const result = await $.config.set({ key: 'tiergear.compactAfterReply', value: true }).catch(() => undefined)
  if (!result || result.deny !== undefined)
    $.ui.log('That holds for this session only. Turn on compactAfterReply in /config to keep it.')
}

function answerLimit($: EngineInterface, session: Session, isFrugal: boolean): void {
  const now = Date.now()
  const until = Math.min(pressingIn(session.conversation.facts.windows ?? [], now)?.until ?? now, now + 31 * DAY_MS)
  shareLimitNotes($, session, notes => ({ ...notes, answeredUntil: until, frugalUntil: isFrugal ? until : undefined }))
  if (isFrugal) act($, session, { kind: 'dial' })
}

/** Returns what to tell somebody who answered by a command. */
export function answerOffer($: EngineInterface, session: Session, answer: OfferAnswer): string {
  const { conversation } = session
  $.ui.invalidate('ui.render')
  switch (answer) {
    case 'useModel':
    case 'declineModel':
      act($, session, { kind: 'offerAnswered', isAccepted: answer === 'useModel' })

      return answer === 'useModel'
        ? nextRequestOf(conversation)
        : 'That model will not be offered again in this session.'
    case 'frugal':
    case 'declineLimit':
      answerLimit($, session, answer === 'frugal')

      return answer === 'frugal'
        ? 'Every session is frugal until the reset.'
        : 'That will not be offered again before the reset.'
    case 'compact':
      compactSoon($, session)

      return 'Compacting.'
    case 'compactAlways':
      $.clock.after(0, () => void compactAlways($, session).catch(() => undefined))

      return 'Compacting, now and whenever it pays. compactAfterReply in /config turns that off.'
    case 'postpone':
      postponeCompaction(conversation)
      save($, session)

      return 'No compaction is offered until the conversation has grown by half.'
  }
}
