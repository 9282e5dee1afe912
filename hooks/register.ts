import type { Register } from 'claude-code'
import { warmUp } from '../src/conversation/warm-up'
import { modelNamed } from '../src/core/models'
import { careForCache } from './cache/care'
import { watchCompactions } from './cache/compact'
import { requireHost } from './session/facts'
import { closeSession, openSoon, sessionOf } from './session/open'
import { onOwnModel } from './session/own-model'
import { activeSession, newPlugin } from './session/state'
import { noteLimits } from './session/usage-limit'
import { afterSubagentTool, endSubagentRun, subagentStep, watchSubagents } from './subagents/watch'
import { watchEffortChoices } from './turn/effort-per-model'
import { afterTool, endTurn, stopOf } from './turn/end'
import { labelSoon } from './turn/label'
import { watchManualChanges } from './turn/manual-changes'
import { watchPrompts } from './turn/prompt'
import { watchForFaults } from './turn/send'
import { mainStep } from './turn/step'
import { watchBand } from './ui/band'
import { registerCommand, watchCommand } from './ui/command'
import { watchPane } from './ui/pane'

/** By when a run that was given its prompt at the start has been judged, and needs no warming up. */
const WARM_UP_AFTER_MS = 150

/** Wiring only. A hook that throws is skipped by the host, and its event goes on as if tiergear were not there. */
export const register: Register = (on, options) => {
  const plugin = newPlugin(options)

  // Never matches. A host too old to load this module refuses it by quoting the first line that it cannot take, so
  // that line says what is wrong.
  on('agent.report', { agentId: 'needs Claude Code 2.1.341 or later' }, (_$, e, next) => next(e))

  on('session.start', async ($, e, next) => {
    await requireHost($, plugin)
    const session = await sessionOf($, plugin)
    if (session)
      $.clock.after(
        WARM_UP_AFTER_MS,
        () => session.conversation.routing.session.hasSent || warmUp(session.conversation),
      )
    $.ui.invalidate('ui.render')
    await registerCommand($)

    return next(e)
  })

  // These start another conversation with no `session.start`, and drawing may not open it, since that reads files.
  on('classic.SessionStart', { source: ['clear', 'resume', 'fork'] }, ($, e, next) => {
    if (plugin.isBandDrawn) openSoon($, plugin)

    return next(e)
  })

  on('classic.PostModelSwitch', { source: 'resume' }, async ($, e, next) => {
    plugin.restoredTo = e.to_model
    // The host may restore the model after the conversation was opened on the one before.
    if (await plugin.opening) {
      await closeSession($, plugin)
      openSoon($, plugin)
    }

    return next(e)
  })

  on('session.end', async ($, e, next) => {
    await closeSession($, plugin)

    return next(e)
  })

  on('turn.step', async function* ($, asked, next) {
    const session = await sessionOf($, plugin)
    if (!session) return yield* next(asked)
    if (asked.agentId !== undefined) return yield* subagentStep($, session, asked, next)
    const e = onOwnModel(plugin, asked)
    if (session.conversation.isOn) return yield* mainStep($, session, e, next)
    session.conversation.ranUnrouted(modelNamed(e.model))

    return yield* next(e)
  })

  on('tool.call', async ($, e, next) => {
    const result = await next(e)
    if (e.agentId !== undefined) await afterSubagentTool($, plugin, e, result)
    const session = activeSession(plugin)

    return session && e.agentId === undefined ? afterTool($, session, e, result) : result
  })

  on('classic.Stop', (_$, e, next) => {
    const turn = plugin.session?.turn
    if (!turn) return next(e)
    turn.conversation.facts.hasBackgroundWork = (e.background_tasks?.length ?? 0) > 0
    const block = turn.takeResumption()
    const stop = stopOf(turn, e, block)

    return block ? { block } : next(stop)
  })

  on('turn.complete', async ($, e, next) => {
    const session = activeSession(plugin)
    if (e.agentId !== undefined) await endSubagentRun($, plugin, e.agentId)
    else if (session) {
      await endTurn($, session, e)
      if (e.reason === 'answer') careForCache($, session)
      labelSoon($, session)
    }

    return next(e)
  })

  on('command.run', { command: 'btw' }, (_$, e, next) => {
    if (plugin.session) plugin.session.isSideAsked = true

    return next(e)
  })

  on('state.set', { plugin: 'engine', key: 'mode' }, (_$, e, next) => {
    if (plugin.session) plugin.session.conversation.facts.mode = e.value

    return next(e)
  })

  on('session.measure', { changed: 'rateLimits' }, ($, e, next) => {
    const session = activeSession(plugin)
    if (session) noteLimits($, session, e.rateLimits)

    return next(e)
  })

  watchPrompts(on, plugin)
  watchForFaults(on, plugin)
  watchCompactions(on, plugin)
  watchEffortChoices(on, plugin)
  watchManualChanges(on, plugin)
  watchSubagents(on, plugin)
  watchBand(on, plugin)
  watchPane(on, plugin)
  watchCommand(on, plugin)
}
