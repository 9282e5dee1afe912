import type { EngineInterface } from 'claude-code'
import { Conversation, newConversationState } from '../../src/conversation/conversation'
import { savingsIn, savingsSince } from '../../src/conversation/savings'
import { PROFILES } from '../../src/core/tables'
import { isCommandRow } from '../../src/host/commands'
import { HEALTHY } from '../../src/judges/health'
import { DecisionLog } from '../../src/records/log'
import { logFile, pathsIn } from '../../src/records/paths'
import { parseTables } from '../../src/records/tables-file'
import { parseOptions } from '../../src/routing/options'
import { readConfiguration, readFacts, readHome } from './facts'
import { readLaunchFloor, readSettingsFile } from './files'
import { loadLayer } from './learn'
import { refreshProject } from './project'
import { resume } from './resume'
import { finishSaving, readKept } from './save'
import { type Plugin, type Session, sayOnce } from './state'
import { readIsOn, readRecord } from './store'
import { readLimitNotes } from './usage-limit'

async function loadTables($: EngineInterface, session: Session, home: string): Promise<void> {
  const parsed = await readSettingsFile($, pathsIn(home).tables, parseTables)
  if (parsed?.value) session.conversation.setup.rules.tables = parsed.value.claude
  if (parsed?.problem) sayOnce($, session, `~/.config/tiergear/tables.json is ignored: ${parsed.problem}.`)
}

async function loadLog($: EngineInterface, { id, log, conversation }: Session, home: string): Promise<void> {
  log.rebase(await $.fs.read(logFile(home, id)).catch(() => ''))
  conversation.state.savings = savingsIn(log.lines, Date.now())
}

/** The host counts a command such as `/clear` among a conversation's turns, though it sends nothing. */
async function hasAnswered($: EngineInterface): Promise<boolean> {
  const messages = await $.session.messages({ last: 20 })

  return !Array.isArray(messages) || messages.some(({ text }) => !isCommandRow(text))
}

async function begin($: EngineInterface, session: Session, isModelNamed: boolean, hasCommands: boolean): Promise<void> {
  const { conversation, home, id, plugin } = session
  // A conversation of commands alone may hold a pick or a floor.
  const record = hasCommands ? await readRecord($, id) : undefined
  const floor = home ? await readLaunchFloor($, home).catch(() => undefined) : undefined
  if (record) conversation.restore(record)
  if (plugin.standIn?.model === conversation.facts.ownModel) conversation.facts.ownModel = plugin.standIn.ownModel
  else if (isModelNamed) conversation.apply({ kind: 'manualChange' })
  if (floor) conversation.apply({ kind: 'launch', tier: floor.tier, ceiling: floor.ceiling })
  else conversation.state.decision = undefined
}

async function open($: EngineInterface, plugin: Plugin): Promise<Session | undefined> {
  if (plugin.isHostTooOld) return undefined
  const id = await $.session.id()
  const [turns, home, configuration, facts, isOn, kept] = await Promise.all([
    $.session.turns(),
    readHome($),
    readConfiguration($),
    readFacts($, plugin),
    readIsOn($),
    readKept($, id),
  ])
  const { options, problems } = parseOptions(plugin.options)
  const log = new DecisionLog()
  const conversation = new Conversation(
    {
      rules: { options, tables: PROFILES.default.claude },
      clock: Date.now,
      log: line => log.add(line),
      isShadow: plugin.options.shadow === true,
    },
    newConversationState({ ...facts, ...configuration.facts }, savingsSince(Date.now())),
  )
  conversation.isOn = isOn
  const written = { queue: Promise.resolve(), reported: 0 }
  const session: Session = {
    id,
    plugin,
    conversation,
    home,
    health: HEALTHY,
    isJudging: false,
    log,
    written,
    excerpts: new Map(),
  }
  if (kept) conversation.state.told = kept.conversation.told
  for (const problem of problems) sayOnce($, session, `The option ${problem}, so its default is used.`)
  await Promise.all([
    home && loadTables($, session, home),
    home && loadLog($, session, home),
    home && loadLayer($, session, home),
    readLimitNotes($, session).then(limitNotes => Object.assign(conversation.facts, { limitNotes })),
    refreshProject($, session),
  ])

  if (kept) {
    Object.assign(conversation.state, kept.conversation, { facts: { ...kept.conversation.facts, ...facts } })
    session.health = kept.health
    plugin.standIn = kept.standIn
  } else if (turns > 0 && (await hasAnswered($))) await resume($, session, configuration)
  else await begin($, session, configuration.isModelNamed, turns > 0)
  for (const subagent of plugin.subagents.values()) subagent.conversation = conversation

  return session
}

/** The conversation's session, opened on first use. Undefined on a host that is too old, or if opening it failed. */
export function sessionOf($: EngineInterface, plugin: Plugin): Promise<Session | undefined> {
  if (plugin.opening) return plugin.opening
  const opening: Promise<Session | undefined> = open($, plugin)
    .catch(() => undefined)
    .then(session => {
      // The conversation may have been closed meanwhile, by a second `/resume`.
      if (plugin.opening !== opening) return sessionOf($, plugin)
      plugin.session = session
      if (!session) plugin.opening = undefined

      return session
    })
  plugin.opening = opening

  return opening
}

/** After `/clear` or a resume in the same process, the next hook opens another. */
export async function closeSession($: EngineInterface, plugin: Plugin): Promise<void> {
  const { session } = plugin
  plugin.opening = undefined
  plugin.session = undefined
  if (session) await finishSaving($, session)
}

export function openSoon($: EngineInterface, plugin: Plugin): void {
  $.clock.after(0, () => sessionOf($, plugin).then(() => $.ui.invalidate('ui.render')))
}
