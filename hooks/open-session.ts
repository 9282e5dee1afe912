import type { EngineInterface, PluginOptions } from 'claude-code'
import { PROFILES } from '../src/core/tables'
import { isCommandRow } from '../src/host/commands'
import { NO_FAILURES } from '../src/host/failures'
import { NO_MEMORY } from '../src/judges/conversation'
import { HEALTHY } from '../src/judges/health'
import { MAX_LOG_LINES } from '../src/records/log'
import { logFile, pathsIn } from '../src/records/paths'
import { parseTables } from '../src/records/tables-file'
import { parseOptions } from '../src/routing/options'
import { FRESH } from '../src/routing/state'
import { readLaunchFloor, readSettingsFile } from './files'
import { type Configuration, isHostTooOld, readConfiguration, readFacts, readHome } from './host-facts'
import { refreshProject } from './project'
import { readIsOn } from './project-switch'
import { type Restored, resume } from './resume'
import type { Kept } from './save'
import { savingsIn } from './savings'
import { advance, type Session, sayOnce } from './session'
import { readRecord } from './store'

let opening: Promise<Session | undefined> | undefined
let opened: Session | undefined
let restored: Restored | undefined

async function loadTables($: EngineInterface, session: Session, home: string): Promise<void> {
  const parsed = await readSettingsFile($, pathsIn(home).tables, parseTables)
  if (parsed?.value) session.rules.tables = parsed.value.claude
  if (parsed?.problem) sayOnce($, session, `~/.config/tiergear/tables.json is ignored: ${parsed.problem}.`)
}

async function loadLog($: EngineInterface, session: Session, home: string): Promise<void> {
  const path = logFile(home, session.id)
  const text = await $.fs.read(path).catch(() => '')
  session.log = text.split('\n').filter(Boolean).slice(-MAX_LOG_LINES)
  session.savings = savingsIn(session.log)
}

/** The host counts a command such as `/clear` among a conversation's turns, though it sends nothing. */
async function hasAnswered($: EngineInterface): Promise<boolean> {
  const messages = await $.session.messages({ last: 20 })

  return !Array.isArray(messages) || messages.some(({ text }) => !isCommandRow(text))
}

async function begin($: EngineInterface, session: Session, { isModelNamed, ownModel }: Configuration): Promise<void> {
  const floor = session.home ? await readLaunchFloor($, session.home).catch(() => undefined) : undefined
  if (restored?.model === ownModel) {
    session.restoredModel = restored.model
    session.facts.ownModel = restored.ownModel
  } else if (isModelNamed) advance(session, { kind: 'manualChange' })
  if (floor) advance(session, { kind: 'launch', tier: floor.tier, ceiling: floor.ceiling })
  else session.shown = {}
}

async function open($: EngineInterface, options: PluginOptions): Promise<Session | undefined> {
  if (isHostTooOld()) return undefined
  const [id, turns, home, configuration, facts, isOn, kept] = await Promise.all([
    $.session.id(),
    $.session.turns(),
    readHome($),
    readConfiguration($),
    readFacts($),
    readIsOn($),
    $.state.get({ plugin: 'tiergear', key: 'kept' }),
  ])
  const { ownModel, isModelFixed, maxEffort, allowedModels } = configuration
  const routingOptions = parseOptions(options)
  const session: Session = {
    id,
    options,
    home,
    isOn,
    isShadow: options.shadow === true,
    rules: { options: routingOptions.options, tables: PROFILES.default.claude },
    facts: { ...facts, ownModel, isModelFixed, maxEffort, allowedModels },
    routing: FRESH,
    memory: NO_MEMORY,
    health: HEALTHY,
    failures: NO_FAILURES,
    shown: {},
    savings: savingsIn([]),
    isJudging: false,
    log: [],
    logged: 0,
    notices: new Set(),
  }
  for (const problem of routingOptions.problems) sayOnce($, session, `The option ${problem}, so its default is used.`)
  await Promise.all([
    home && loadTables($, session, home),
    home && loadLog($, session, home),
    refreshProject($, session),
  ])

  if (kept.value?.sessionId === id) {
    const { notices, ...reloaded }: Kept = JSON.parse(kept.value.json)
    Object.assign(session, reloaded, { facts: { ...reloaded.facts, ...facts }, notices: new Set(notices) })
  } else if (turns > 0 && (await hasAnswered($))) await resume($, session, configuration, restored)
  else {
    // A conversation of commands alone may hold a pick or a floor.
    session.routing = (turns > 0 && (await readRecord($, id))?.routing) || FRESH
    await begin($, session, configuration)
  }

  return session
}

/** The conversation's session, opened on first use. Undefined on a host that is too old, or if opening it failed. */
export function sessionOf($: EngineInterface, options: PluginOptions): Promise<Session | undefined> {
  opening ??= open($, options).then(
    session => {
      opened = session

      return session
    },
    () => {
      opening = undefined

      return undefined
    },
  )

  return opening
}

/** The session if it is open already, for hooks that must not wait or read a file. */
export const openSession = (): Session | undefined => opened

/** The session if it is open and routing. */
export const activeSession = (): Session | undefined => (opened?.isOn ? opened : undefined)

/** After `/clear` or a resume in the same process, the next hook opens another. */
export function forgetSession(): void {
  if (opened)
    restored = opened.restoredModel ? { model: opened.restoredModel, ownModel: opened.facts.ownModel } : undefined
  opening = undefined
  opened = undefined
}
