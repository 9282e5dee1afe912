import type { CommandRunResult, EngineInterface, On } from 'claude-code'
import { pairOf } from '../../src/core/routes'
import type { Tier } from '../../src/core/tiers'
import { type Choice, pricedOffer } from '../../src/display/choices'
import { ARGUMENT_HINT, type Command, parseCommand, USAGE } from '../../src/display/command'
import { decisionSpans, recentDecisions, timeOf } from '../../src/display/recent'
import { nextSentOf } from '../../src/display/shown'
import { textOf } from '../../src/display/spans'
import { standingFloorOf } from '../../src/routing/bounds'
import { sessionOf } from '../session/open'
import { activeSession, type Plugin, type Session } from '../session/state'
import { act, choose, setIsOn } from './controls'
import { sessionDoctor } from './doctor'
import { openPane } from './pane'

type CommandAnswer = { text?: string; exitCode?: number }

const DECISIONS_PRINTED = 20
const IS_OFF = 'Off for this project. /tiergear on turns it back on.'

function nextRequest({ conversation }: Session): string {
  const { model, effort } = nextSentOf(conversation)
  const own = "the session's own model and effort"
  const pair = model || effort ? pairOf({ model: model ?? conversation.facts.ownModel, effort }) : own

  return conversation.isShadow
    ? `Shadow mode: the next request would run on ${pair}.`
    : `The next request runs on ${pair}.`
}

function listing(session: Session): string {
  const rows = recentDecisions(session.log.lines, DECISIONS_PRINTED).map(
    line => `${timeOf(line.at)}  ${textOf(decisionSpans(line))}`,
  )

  const isUndecided = !session.conversation.routing.session.hasSent && !session.conversation.state.decision
  const next = isUndecided ? 'Nothing is decided yet: the first prompt will be judged.' : nextRequest(session)

  return [session.conversation.isOn ? next : IS_OFF, ...rows].join('\n')
}

function chosen($: EngineInterface, session: Session, choice: Choice): string {
  const tier = choose($, session, choice)?.tier
  if (!tier) return `Manual, until you pick a tier. ${nextRequest(session)}`

  return `Tier ${tier}${tier === choice ? '' : `, the nearest to ${choice} that is open now`}. ${nextRequest(session)}`
}

function released($: EngineInterface, session: Session): string {
  act($, session, { kind: 'auto' })

  return 'Automatic again: the next prompt is judged, and no earlier choice of yours holds.'
}

function floored($: EngineInterface, session: Session, wanted: Tier): string {
  act($, session, { kind: 'floor', tier: wanted })
  const floor = standingFloorOf(session.conversation.routing, session.conversation.policy)

  return `Floor ${floor}${floor === wanted ? '' : `, the nearest to ${wanted} that the session's bounds allow`}.`
}

function answered($: EngineInterface, session: Session, isAccepted: boolean): CommandAnswer {
  const offer = pricedOffer(session.conversation.routing, session.conversation.policy)
  if (!offer) return { text: 'No model is on offer.', exitCode: 1 }
  act($, session, { kind: 'offerAnswered', isAccepted })

  return { text: isAccepted ? nextRequest(session) : `${offer.model} will not be offered again in this session.` }
}

async function switched($: EngineInterface, session: Session, isOn: boolean): Promise<CommandAnswer> {
  const stillManual = session.conversation.routing.session.isManual
    ? ' This session stays manual until you pick a tier.'
    : ''
  if (await setIsOn($, session, isOn)) return { text: isOn ? `On for this project.${stillManual}` : IS_OFF }

  return { text: `${isOn ? 'On' : 'Off'} for this session only: the plugin's store cannot be written.`, exitCode: 1 }
}

async function run($: EngineInterface, plugin: Plugin, command: Command): Promise<CommandAnswer> {
  if (command.kind === 'help') return { text: USAGE }
  if (command.kind === 'mistake') return { text: `${command.problem}\n${USAGE}`, exitCode: 2 }
  if (command.kind === 'doctor') return { text: await sessionDoctor($, plugin) }
  const session = await sessionOf($, plugin)
  if (!session) return { text: 'Nothing is being routed. /tiergear doctor says why.', exitCode: 1 }
  if (command.kind === 'open') return (await openPane($)) ? {} : { text: listing(session) }
  if (command.kind === 'on' || command.kind === 'off') return switched($, session, command.kind === 'on')
  if (!session.conversation.isOn) return { text: IS_OFF, exitCode: 1 }
  if (command.kind === 'choose') return { text: chosen($, session, command.choice) }
  if (command.kind === 'auto') return { text: released($, session) }
  if (command.kind === 'floor') return { text: floored($, session, command.tier) }

  return answered($, session, command.kind === 'accept')
}

async function isTerminalMidTurn($: EngineInterface, plugin: Plugin): Promise<boolean> {
  if (!(await $.session.surfaces()).includes('terminal')) return false
  const session = activeSession(plugin)

  // The host's own word is the second best, since a command that takes a moment counts as busy too.
  return session ? session.submission !== undefined : (await $.session.info()).state?.status === 'busy'
}

export function registerCommand($: EngineInterface): Promise<unknown> {
  return $.command.register({
    name: 'tiergear',
    description: 'Show recent routing decisions, or pick a tier',
    argumentHint: ARGUMENT_HINT,
    immediate: true,
  })
}

export function watchCommand(on: On, plugin: Plugin): void {
  on('command.run', { command: 'tiergear' }, async ($, e): Promise<CommandRunResult> => {
    const isMidTurn = await isTerminalMidTurn($, plugin)
    const answer = await run($, plugin, parseCommand(e.args))
    if (!isMidTurn) return { ...answer, isTextDisplayOnly: true }
    // The host sends the model whatever a command answers during a turn, and shows it only when the turn ends.
    for (const line of answer.text?.match(/.+/g) ?? []) $.ui.log(line)

    return {}
  })
}
