import type { CommandRunResult, EngineInterface, On } from 'claude-code'
import { type Alias, titleOf } from '../../src/core/models'
import type { Tier } from '../../src/core/tiers'
import { savingsLines } from '../../src/costs/wording'
import type { Choice } from '../../src/display/choices'
import { ARGUMENT_HINT, type Command, completionsOf, HELP, parseCommand } from '../../src/display/command'
import { type RecentDecision, recentDecisions, timeOf } from '../../src/display/recent'
import { sentenceOf } from '../../src/display/sentence'
import { nextRequestOf } from '../../src/display/shown'
import { opensTurn } from '../../src/records/log'
import { isOwnModel, obstacleTo } from '../../src/routing/account'
import { ceilingOf, isModelFixed, standingFloorOf } from '../../src/routing/bounds'
import type { Dial } from '../../src/routing/options'
import { plural } from '../../src/text/counts'
import { forget } from '../session/learn'
import { sessionOf } from '../session/open'
import { activeSession, type Plugin, type Session } from '../session/state'
import { act, choose, setIsOn } from './controls'
import { sessionDoctor } from './doctor'
import { answerOffer, offerTo } from './offers'
import { openPane } from './pane'
import { quotedPrompt, recallPrompts } from './prompts'

type CommandAnswer = { text?: string; exitCode?: number }

const DECISIONS_PRINTED = 20
const IS_OFF = 'Off for this project. /tiergear on turns it back on.'
const IS_UNDECIDED = 'Nothing is decided yet: the first prompt will be judged.'

const DIAL_MEANINGS: Record<Dial, string> = {
  careful: 'a warm model is held, and only the effort follows the work',
  balanced: 'an easy turn goes to Haiku when that pays',
  frugal: 'ordinary work may go to Haiku too',
}

async function told($: EngineInterface, session: Session, decisions: readonly RecentDecision[]): Promise<string[]> {
  await recallPrompts(
    $,
    session,
    decisions.map(({ line }) => line),
  )

  return decisions.map(({ line, saving }) =>
    [timeOf(line.at), quotedPrompt(session, line), sentenceOf(line, saving)].filter(Boolean).join(' '),
  )
}

async function listing($: EngineInterface, session: Session): Promise<string> {
  const { conversation, log } = session
  const isUndecided = !conversation.routing.session.hasSent && !conversation.state.decision
  const next = isUndecided ? IS_UNDECIDED : nextRequestOf(conversation)
  const savings = savingsLines(conversation.state.savings.ledger.totals, conversation.isShadow)

  return [
    ...savings,
    conversation.isOn ? next : IS_OFF,
    ...(await told($, session, recentDecisions(log.lines, DECISIONS_PRINTED))),
  ].join('\n')
}

/** The last prompt's decision, and any that have followed it. */
async function why($: EngineInterface, session: Session): Promise<string> {
  const recent = recentDecisions(session.log.lines, DECISIONS_PRINTED)
  const since = recent.slice(
    0,
    Math.max(
      0,
      recent.findIndex(({ line }) => opensTurn(line)),
    ) + 1,
  )

  return (await told($, session, since.reverse())).join('\n') || IS_UNDECIDED
}

function chosen($: EngineInterface, session: Session, choice: Choice): string {
  const tier = choose($, session, choice)?.tier
  const next = nextRequestOf(session.conversation)
  if (!tier) return `Manual, until /tiergear auto. ${next}`

  return `Tier ${tier}${tier === choice ? '' : `, the nearest to ${choice} that is open now`}. ${next}`
}

function onModel($: EngineInterface, session: Session, model: Alias): CommandAnswer {
  const { policy } = session.conversation
  const obstacle = isOwnModel(model, policy.situation)
    ? undefined
    : isModelFixed(policy)
      ? 'Claude Code chooses the model here'
      : obstacleTo(model, policy.situation)
  if (obstacle) return { text: `${titleOf(model)} cannot be used now: ${obstacle}.`, exitCode: 1 }
  act($, session, { kind: 'model', model })

  return {
    text: `${titleOf(model)} takes every turn of this session, until /tiergear auto. Your settings are unchanged.`,
  }
}

function bounded($: EngineInterface, session: Session, kind: 'floor' | 'ceiling', wanted: Tier): string {
  act($, session, { kind, tier: wanted })
  const { routing, policy } = session.conversation
  const tier = (kind === 'floor' ? standingFloorOf : ceilingOf)(routing, policy)
  if (tier === wanted && tier === (kind === 'floor' ? 'trivial' : 'max')) return `No ${kind}.`

  return `${kind === 'floor' ? 'Floor' : 'Ceiling'} ${tier}${tier === wanted ? '' : `, the nearest to ${wanted} that the session's bounds allow`}.`
}

function answered($: EngineInterface, session: Session, isAccepted: boolean): CommandAnswer {
  const answer = offerTo(session)?.answers.at(isAccepted ? 0 : -1)?.answer

  return answer ? { text: answerOffer($, session, answer) } : { text: 'Nothing is on offer.', exitCode: 1 }
}

async function switched($: EngineInterface, session: Session, isOn: boolean): Promise<CommandAnswer> {
  const stillManual = session.conversation.routing.session.isManual
    ? ' This session stays manual until /tiergear auto.'
    : ''
  if (await setIsOn($, session, isOn)) return { text: isOn ? `On for this project.${stillManual}` : IS_OFF }

  return { text: `${isOn ? 'On' : 'Off'} for this session only: the plugin's store cannot be written.`, exitCode: 1 }
}

/** The commands that need tiergear to be on. */
async function steer($: EngineInterface, session: Session, command: Command): Promise<CommandAnswer> {
  switch (command.kind) {
    case 'why':
      return { text: await why($, session) }
    case 'choose':
      return { text: chosen($, session, command.choice) }
    case 'model':
      return onModel($, session, command.model)
    case 'dial':
      act($, session, command)

      return { text: `Savings are ${command.dial} in this session: ${DIAL_MEANINGS[command.dial]}.` }
    case 'auto':
      act($, session, { kind: 'auto' })

      return {
        text: 'Automatic again: the next prompt is judged, and no earlier choice of model, effort or tier holds.',
      }
    case 'floor':
    case 'ceiling':
      return { text: bounded($, session, command.kind, command.tier) }
    case 'compact':
      return { text: answerOffer($, session, 'compact') }
    default:
      return answered($, session, command.kind === 'accept')
  }
}

async function run($: EngineInterface, plugin: Plugin, command: Command): Promise<CommandAnswer> {
  if (command.kind === 'help') return { text: HELP }
  if (command.kind === 'mistake') return { text: `${command.problem} /tiergear help lists the commands.`, exitCode: 2 }
  if (command.kind === 'doctor') return { text: await sessionDoctor($, plugin) }
  const session = await sessionOf($, plugin)
  if (!session) return { text: 'Nothing is being routed. /tiergear doctor says why.', exitCode: 1 }
  if (command.kind === 'open') return (await openPane($)) ? {} : { text: await listing($, session) }
  if (command.kind === 'on' || command.kind === 'off') return switched($, session, command.kind === 'on')
  if (command.kind === 'forget')
    return { text: `Forgotten: ${plural(await forget($, session), 'lesson')}. The judge is as it was shipped.` }

  return session.conversation.isOn ? steer($, session, command) : { text: IS_OFF, exitCode: 1 }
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
    description: 'See what routing saved and why, or choose for yourself',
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

  on('prompt.autocomplete', { text: /^\/tiergear\s/i }, async (_$, e, next) => ({
    suggestions: [...(await next(e)).suggestions, ...completionsOf(e.text.slice(0, e.cursor))],
  }))
}
