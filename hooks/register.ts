import type { Register } from 'claude-code'
import { rate } from '../src/judges/embedded/judge'
import { watchBand } from './band'
import { careForCache } from './cache-care'
import { registerCommand, watchCommand } from './command'
import { passWhileOff } from './controls'
import { watchEffortChoices } from './effort-per-model'
import { watchForFailures } from './fallback'
import { requireHost } from './host-facts'
import { climb } from './ladder'
import { watchManualChanges } from './manual-changes'
import { activeSession, forgetSession, openSession, sessionOf } from './open-session'
import { watchPane } from './pane'
import { forUsersHooks, resumeMessage } from './pause'
import { submitPrompt } from './prompt'
import { finishSaving, save } from './save'
import { bookCompaction, settle, untilBooked } from './savings'
import { advance } from './session'
import { mainStep } from './step'
import { subagentStep } from './subagents/step'
import { endSubagentRun, noteSubagentTool, watchSubagents } from './subagents/watch'
import { endTurn } from './turn-end'
import { noteLimits } from './usage-limit'

/** Wiring only. A hook that throws is skipped by the host, and its event goes on as if tiergear were not there. */
export const register: Register = (on, options) => {
  // Never matches. A host too old to load this module refuses it by quoting the first line that it cannot take, so
  // that line says what is wrong.
  on('agent.report', { agentId: 'needs Claude Code 2.1.341 or later' }, (_$, e, next) => next(e))

  on('session.start', async ($, e, next) => {
    await requireHost($)
    // The first verdict decodes the weights, which is better done before anybody is waiting.
    if (await sessionOf($, options)) rate({ prompt: 'warm up the judge' })
    $.ui.invalidate('ui.render')
    await registerCommand($)

    return next(e)
  })

  on('session.end', async ($, e, next) => {
    const session = openSession()
    forgetSession()
    if (session) await finishSaving($, session)

    return next(e)
  })

  on('prompt.submit', async ($, e, next) => {
    const session = await sessionOf($, options)

    return session?.isOn && e.turnId === undefined ? submitPrompt($, session, e, next) : next(e)
  })

  on('skill.prompt', (_$, e, next) => {
    const { model, effort, context } = e.frontmatter ?? {}
    // A forked skill's model and effort are its own loop's.
    const turn = context === 'fork' ? undefined : activeSession()?.turn
    if (turn && model && model !== 'inherit') turn.skill.hasModel = true
    if (turn && effort) turn.skill.hasEffort = true

    return next(e)
  })

  on('turn.step', async function* ($, e, next) {
    const session = await sessionOf($, options)
    if (session && e.agentId !== undefined) return yield* untilBooked(subagentStep($, session, e, next))
    if (!session?.isOn) return yield* next(session ? passWhileOff(session, e) : e)

    return yield* mainStep($, session, e, next)
  })

  on('tool.call', async ($, e, next) => {
    const result = await next(e)
    // After /clear, a background subagent's call can be the first to need the session.
    if (e.agentId !== undefined && (await sessionOf($, options))?.isOn) await noteSubagentTool($, e, result)
    const session = activeSession()

    return session && e.agentId === undefined ? climb($, session, e, result) : result
  })

  on('classic.Stop', (_$, e, next) => {
    const block = resumeMessage()
    const stop = forUsersHooks(activeSession()?.turn ?? {}, e, block)

    return block ? { block } : next(stop)
  })

  on('turn.complete', async ($, e, next) => {
    if (e.agentId !== undefined) endSubagentRun($, e.agentId)
    const session = activeSession()
    if (session && e.agentId === undefined) {
      endTurn($, session, e.answer)
      if (await settle($, session)) save($, session)
      if (e.reason === 'answer') careForCache($, session)
    }

    return next(e)
  })

  on('session.compact', async ($, e, next) => {
    const result = await next(e)
    const session = activeSession()
    if (session && e.agentId === undefined && e.trigger !== 'precompute' && !result.skip) {
      advance(session, { kind: 'compacted' })
      await bookCompaction($, session)
      save($, session)
    }

    return result
  })

  on('state.set', { plugin: 'engine', key: 'mode' }, (_$, e, next) => {
    const session = openSession()
    if (session) session.facts.mode = e.value

    return next(e)
  })

  on('session.measure', { changed: 'rateLimits' }, ($, e, next) => {
    const session = activeSession()
    if (session) noteLimits($, session, e.rateLimits)

    return next(e)
  })

  watchForFailures(on)
  watchEffortChoices(on, options)
  watchManualChanges(on)
  watchSubagents(on, options)
  watchBand(on, options)
  watchPane(on)
  watchCommand(on, options)
}
