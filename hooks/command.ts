import type { CommandRunResult, EngineInterface, On, PluginOptions } from 'claude-code'
import type { Tier } from '../src/core/tiers'
import { type Choice, pricedOffer } from '../src/display/choices'
import { ARGUMENT_HINT, type Command, parseCommand, USAGE } from '../src/display/command'
import { pairOf } from '../src/display/line'
import { decisionSpans, recentDecisions, timeOf } from '../src/display/recent'
import { textOf } from '../src/display/spans'
import { floorOf } from '../src/routing/bounds'
import { answerOffer, choose, setFloor, setIsOn } from './controls'
import { sessionDoctor } from './doctor'
import { activeSession, sessionOf } from './open-session'
import { openPane } from './pane'
import { nextSent, policyOf, type Session } from './session'

type Answer = { text?: string; exitCode?: number }

const DECISIONS_PRINTED = 20
const IS_OFF = 'Off for this project. /tiergear on turns it back on.'

function nextRequest(session: Session): string {
  const { model, effort } = nextSent(session)
  const own = "the session's own model and effort"
  const pair = model || effort ? pairOf({ model: model ?? session.facts.ownModel, effort }) : own

  return session.isShadow ? `Shadow mode: the next request would run on ${pair}.` : `The next request runs on ${pair}.`
}

function listing(session: Session): string {
  const rows = recentDecisions(session.log, DECISIONS_PRINTED).map(
    line => `${timeOf(line.at)}  ${textOf(decisionSpans(line))}`,
  )

  const isUndecided = !session.routing.hasSent && !session.shown.decision
  const next = isUndecided ? 'Nothing is decided yet: the first prompt will be judged.' : nextRequest(session)

  return [session.isOn ? next : IS_OFF, ...rows].join('\n')
}

function chosen($: EngineInterface, session: Session, choice: Choice): string {
  const tier = choose($, session, choice)?.tier
  if (!tier) return `Manual, until you pick a tier. ${nextRequest(session)}`

  return `Tier ${tier}${tier === choice ? '' : `, the nearest to ${choice} that is open now`}. ${nextRequest(session)}`
}

function floored($: EngineInterface, session: Session, wanted: Tier): string {
  setFloor($, session, wanted)
  const floor = floorOf(session.routing, policyOf(session))

  return `Floor ${floor}${floor === wanted ? '' : `, the nearest to ${wanted} that the session's bounds allow`}.`
}

function answered($: EngineInterface, session: Session, isAccepted: boolean): Answer {
  const offer = pricedOffer(session.routing, policyOf(session))
  if (!offer) return { text: 'No model is on offer.', exitCode: 1 }
  answerOffer($, session, isAccepted)

  return { text: isAccepted ? nextRequest(session) : `${offer.model} will not be offered again in this session.` }
}

async function switched($: EngineInterface, session: Session, isOn: boolean): Promise<Answer> {
  const stillManual = session.routing.isManual ? ' This session stays manual until you pick a tier.' : ''
  if (await setIsOn($, session, isOn)) return { text: isOn ? `On for this project.${stillManual}` : IS_OFF }

  return { text: `${isOn ? 'On' : 'Off'} for this session only: the plugin's store cannot be written.`, exitCode: 1 }
}

async function run($: EngineInterface, options: PluginOptions, command: Command): Promise<Answer> {
  if (command.kind === 'help') return { text: USAGE }
  if (command.kind === 'mistake') return { text: `${command.problem}\n${USAGE}`, exitCode: 2 }
  if (command.kind === 'doctor') return { text: await sessionDoctor($, options) }
  const session = await sessionOf($, options)
  if (!session) return { text: 'Nothing is being routed. /tiergear doctor says why.', exitCode: 1 }
  if (command.kind === 'open') return (await openPane($)) ? {} : { text: listing(session) }
  if (command.kind === 'on' || command.kind === 'off') return switched($, session, command.kind === 'on')
  if (!session.isOn) return { text: IS_OFF, exitCode: 1 }
  if (command.kind === 'choose') return { text: chosen($, session, command.choice) }
  if (command.kind === 'floor') return { text: floored($, session, command.tier) }

  return answered($, session, command.kind === 'accept')
}

async function isTerminalMidTurn($: EngineInterface): Promise<boolean> {
  if (!(await $.session.surfaces()).includes('terminal')) return false
  const session = activeSession()

  // The host's own word is the second best, since a command that takes a moment counts as busy too.
  return session ? session.turn !== undefined : (await $.session.info()).state?.status === 'busy'
}

export function registerCommand($: EngineInterface): Promise<unknown> {
  return $.command.register({
    name: 'tiergear',
    description: 'Show recent routing decisions, or pick a tier',
    argumentHint: ARGUMENT_HINT,
    immediate: true,
  })
}

export function watchCommand(on: On, options: PluginOptions): void {
  on('command.run', { command: 'tiergear' }, async ($, e): Promise<CommandRunResult> => {
    const isMidTurn = await isTerminalMidTurn($)
    const answer = await run($, options, parseCommand(e.args))
    if (!isMidTurn) return { ...answer, isTextDisplayOnly: true }
    // The host sends the model whatever a command answers during a turn, and shows it only when the turn ends.
    for (const line of answer.text?.match(/.+/g) ?? []) $.ui.log(line)

    return {}
  })
}
