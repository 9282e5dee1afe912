import type { EngineInterface, On } from 'claude-code'
import { ownValuesChosen } from '../../src/conversation/by-hand'
import { EFFORTS, oneOf } from '../../src/core/tiers'
import { commandOutputIn, isManualChange, isModelChange } from '../../src/host/commands'
import { readConfiguration } from '../session/facts'
import { sessionOf } from '../session/open'
import { save } from '../session/save'
import type { Plugin } from '../session/state'

const BY_THE_USER: readonly string[] = ['command', 'picker', 'sdk']

async function noteChange($: EngineInterface, plugin: Plugin, isOfModel: boolean): Promise<void> {
  const session = await sessionOf($, plugin)
  if (!session?.conversation.isOn) return
  const { facts } = await readConfiguration($)
  if (isOfModel) Object.assign(plugin, { standIn: undefined, restoredTo: undefined })
  Object.assign(session.conversation.facts, facts, { ownModel: plugin.standIn?.ownModel ?? facts.ownModel })
  ownValuesChosen(session.conversation, session.turn)
  save($, session)
}

/** Read from the host's events, since choosing the value that the session already has changes nothing to compare. */
export function watchManualChanges(on: On, plugin: Plugin): void {
  on('command.run', { command: ['model', 'effort'] }, async ($, e, next) => {
    const result = await next(e)
    // During a turn the terminal confirms a choice only in its footer, which no hook can read.
    const isNamed = plugin.session?.turn && e.command === 'effort' && oneOf([...EFFORTS, 'auto'], e.args)
    if (isNamed || isManualChange(result.text ?? '')) await noteChange($, plugin, e.command === 'model')

    return result
  })

  // In the terminal the command has returned, with no text, before its dialog is answered.
  on('session.append', { door: 'command' }, async ($, e, next) => {
    const output = commandOutputIn(e.message.content[0]?.text) ?? ''
    if (isManualChange(output)) await noteChange($, plugin, isModelChange(output))

    return next(e)
  })

  // The picker's shortcut and the settings menu run no command, and raise no switch when the model is the same.
  on('config.set', { key: 'model' }, async ($, e, next) => {
    const isOurs = plugin.isOwnSwitchDue
    const result = await next(e)
    if (!isOurs && result.deny === undefined) await noteChange($, plugin, true)

    return result
  })

  on('classic.PostModelSwitch', async ($, e, next) => {
    if (plugin.isOwnSwitchDue && e.source === 'command') plugin.isOwnSwitchDue = false
    else if (BY_THE_USER.includes(e.source)) await noteChange($, plugin, true)

    return next(e)
  })

  on('config.set', { key: 'thinking' }, async ($, e, next) => {
    const result = await next(e)
    if (plugin.session) plugin.session.conversation.facts.limits = (await readConfiguration($)).facts.limits

    return result
  })
}
