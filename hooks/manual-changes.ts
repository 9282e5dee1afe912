import type { EngineInterface, On } from 'claude-code'
import { EFFORTS, oneOf } from '../src/core/tiers'
import { commandOutputIn, isManualChange, isModelChange } from '../src/host/commands'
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
    // During a turn the terminal confirms a choice only in its footer, which no hook can read.
    const isNamed = session?.turn && e.command === 'effort' && oneOf([...EFFORTS, 'auto'], e.args)
    if (session && (isNamed || isManualChange(result.text ?? ''))) await noteChange($, session, e.command === 'model')

    return result
  })

  // In the terminal the command has returned, with no text, before its dialog is answered.
  on('session.append', { door: 'command' }, async ($, e, next) => {
    const session = activeSession()
    const output = commandOutputIn(e.message.content[0]?.text) ?? ''
    if (session && isManualChange(output)) await noteChange($, session, isModelChange(output))

    return next(e)
  })

  // The picker's shortcut and the settings menu run no command, and raise no switch when the model is the same.
  on('config.set', { key: 'model' }, async ($, e, next) => {
    const result = await next(e)
    const session = activeSession()
    if (session && result.deny === undefined) await noteChange($, session, true)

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
