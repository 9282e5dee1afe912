import type { EngineInterface, On } from 'claude-code'
import { isManualChange } from '../src/routing/manual-change'
import { readConfiguration } from './host-facts'
import { activeSession } from './open-session'
import { save } from './save'
import { apply, type Session } from './session'

const BY_THE_USER: readonly string[] = ['command', 'picker', 'sdk']

async function noteChange($: EngineInterface, session: Session, isOfModel: boolean): Promise<void> {
  const { ownModel, isModelFixed, maxEffort } = await readConfiguration($)
  if (isOfModel) session.restoredModel = undefined
  if (!session.restoredModel) session.facts.ownModel = ownModel
  // The own effort is read again from the next request.
  Object.assign(session.facts, { isModelFixed, maxEffort, ownEffort: undefined })
  const isNoted = session.shown.decision?.reason === 'manual change' && session.routing.ownValues?.upTo === undefined
  if (!isNoted) apply(session, { kind: 'manualChange' }, 'manual')
  session.shown = { ...session.shown, running: undefined }
  save($, session)
}

/** Read from the host's events, since choosing the value that the session already has changes nothing to compare. */
export function watchManualChanges(on: On): void {
  on('command.run', { command: ['model', 'effort'] }, async ($, e, next) => {
    const result = await next(e)
    const session = activeSession()
    if (session && isManualChange(result.text ?? '')) await noteChange($, session, e.command === 'model')

    return result
  })

  on('classic.PostModelSwitch', async ($, e, next) => {
    const session = activeSession()
    if (session && BY_THE_USER.includes(e.source)) await noteChange($, session, true)

    return next(e)
  })

  on('config.set', { key: 'thinking' }, async ($, e, next) => {
    const result = await next(e)
    const session = activeSession()
    if (session) session.facts.maxEffort = (await readConfiguration($)).maxEffort

    return result
  })
}
