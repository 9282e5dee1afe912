import type { EngineInterface, SessionUsage } from 'claude-code'
import type { Conversation, Facts } from '../../src/conversation/conversation'
import { filled, type JsonObject } from '../../src/core/json'
import { FAMILIES, modelNamed, traitsOf } from '../../src/core/models'
import { isSupported, OLDEST_HOST } from '../../src/doctor/checks'
import { isThinkingOffIn } from '../../src/host/limits'
import {
  aliasesIn,
  type HostSettings,
  hostLimitsOf,
  isOpusPlan,
  isShownFor,
  standingEffortsIn,
} from '../../src/host/settings'
import { idOf } from '../../src/routing/account'
import type { Plugin, Session } from './state'
import { noteLimits, readLimitNotes } from './usage-limit'

// Fewer than English has, so that a pasted text is not taken for smaller than it is.
export const CHARS_PER_TOKEN = 3

const SCOPES = ['user', 'project', 'local', 'flag', 'policy'] as const

/** Says so on a host that can load the module but lacks what it needs. */
export async function requireHost($: EngineInterface, plugin: Plugin): Promise<void> {
  const { version } = await $.session.version()
  plugin.isHostTooOld = !isSupported(version)
  if (plugin.isHostTooOld) $.ui.log(`Needs Claude Code ${OLDEST_HOST} or later, and changes nothing on ${version}.`)
}

export async function readHome($: EngineInterface): Promise<string | undefined> {
  // Node's own order on Windows, where a shell may set HOME to somewhere that the CLI would not look.
  const isWindows = (await $.session.info()).platform === 'windows'

  return (await (isWindows ? $.env.get('USERPROFILE') : $.env.get('HOME'))) || undefined
}

async function readAliasVariables($: EngineInterface): Promise<JsonObject> {
  return {
    ANTHROPIC_DEFAULT_HAIKU_MODEL: await $.env.get('ANTHROPIC_DEFAULT_HAIKU_MODEL'),
    ANTHROPIC_DEFAULT_SONNET_MODEL: await $.env.get('ANTHROPIC_DEFAULT_SONNET_MODEL'),
    ANTHROPIC_DEFAULT_OPUS_MODEL: await $.env.get('ANTHROPIC_DEFAULT_OPUS_MODEL'),
    ANTHROPIC_DEFAULT_FABLE_MODEL: await $.env.get('ANTHROPIC_DEFAULT_FABLE_MODEL'),
    CLAUDE_CODE_USE_BEDROCK: await $.env.get('CLAUDE_CODE_USE_BEDROCK'),
    CLAUDE_CODE_USE_VERTEX: await $.env.get('CLAUDE_CODE_USE_VERTEX'),
    CLAUDE_CODE_USE_FOUNDRY: await $.env.get('CLAUDE_CODE_USE_FOUNDRY'),
  }
}

/** Each call delays the first prompt, so the scopes and the variables are read only for settings that depend on them. */
export async function readHostSettings($: EngineInterface): Promise<HostSettings> {
  const [merged, { version }] = await Promise.all([$.settings.read(), $.session.version()])
  const { modelSettings, effortLevel, availableModels, deniedModels } = merged
  const [scopes, env] = await Promise.all([
    modelSettings || effortLevel ? Promise.all(SCOPES.map(source => $.settings.read({ source }))) : [merged],
    modelSettings || availableModels || deniedModels ? readAliasVariables($) : {},
  ])

  return { merged, scopes, env, version }
}

export type Configuration = {
  facts: Pick<
    Facts,
    'ownModel' | 'isModelFixed' | 'limits' | 'standingEfforts' | 'mayChooseWriter' | 'doesHostCompactIdle'
  >
  /** `--model` was given. The only trace of it is a model row that the settings do not explain. */
  isModelNamed: boolean
  /** By its full id, which is also how the host names a model that it restored. */
  isNamedById: boolean
}

export async function readConfiguration($: EngineInterface): Promise<Configuration> {
  const [rows, host, ownModel, fromEnvironment, thinkingTokens, surfaces] = await Promise.all([
    $.config.list(),
    readHostSettings($),
    $.session.model(),
    $.env.get('ANTHROPIC_MODEL'),
    $.env.get('MAX_THINKING_TOKENS'),
    $.session.surfaces(),
  ])
  const rowOf = (name: string): unknown => rows.find(({ key }) => key === name)?.value
  const row = String(rowOf('model') ?? 'default').toLowerCase()
  const limits = hostLimitsOf(host, rowOf('thinking') === false || isThinkingOffIn(host.merged, thinkingTokens))
  const wanted = fromEnvironment || filled(host.merged.model)
  const isExplained = row.startsWith('default') || (wanted !== undefined && isShownFor(wanted, row, limits))
  const isModelFixed = isOpusPlan(row)

  const isTerminal = surfaces.includes('terminal')
  const isModelNamed = !isExplained && !isModelFixed
  const facts = {
    ownModel: modelNamed(ownModel),
    isModelFixed,
    limits,
    standingEfforts: standingEffortsIn(host),
    // The summary's request follows an alias that is pointed elsewhere, but not a full id.
    mayChooseWriter: isTerminal && /^(?:default|opus|sonnet|fable)\b/.test(row),
    doesHostCompactIdle: isTerminal && rowOf('idleCompaction') === true,
  }

  return { facts, isModelNamed, isNamedById: isModelNamed && row === ownModel.toLowerCase() }
}

function presenceOn(surfaces: readonly string[], { isStopTaken }: Plugin): Pick<Facts, 'isAttended' | 'maySpeak'> {
  return { isAttended: surfaces.length > 0, maySpeak: surfaces.includes('terminal') && !isStopTaken }
}

export async function readFacts(
  $: EngineInterface,
  plugin: Plugin,
): Promise<Pick<Facts, 'aliases' | 'mode' | 'isAttended'>> {
  const [aliases, mode, surfaces, effort] = await Promise.all([
    readAliasVariables($).then(aliasesIn),
    $.state.get({ plugin: 'engine', key: 'mode' }),
    $.session.surfaces(),
    $.env.get('CLAUDE_CODE_EFFORT_LEVEL'),
  ])
  plugin.isEffortInEnvironment = filled(effort) !== undefined

  return { aliases, mode: mode.value, ...presenceOn(surfaces, plugin) }
}

function hasSmallerWindow({ facts, setup: { rules } }: Conversation): boolean {
  const ownWindow = traitsOf(facts.ownModel).window
  const models = [...FAMILIES, ...Object.values(rules.tables.models)]

  return models.some(model => traitsOf(idOf(model, facts)).window < ownWindow)
}

/** Brings the facts that change between prompts up to date, and gives what the ledger needs, which comes with them. */
export async function refreshFacts(
  $: EngineInterface,
  session: Session,
  promptLength: number,
): Promise<Pick<SessionUsage, 'cost' | 'promptCache'>> {
  const { facts } = session.conversation
  const [{ context, rateLimits, cost, promptCache }, surfaces, limitNotes] = await Promise.all([
    $.session.usage(),
    $.session.surfaces(),
    Promise.resolve(session.written.limitNotes).then(() => readLimitNotes($, session)),
  ])
  // Estimating the size takes up to a tenth of a second, so it is done only when a model might not hold it.
  const estimate =
    context.tokens === undefined && hasSmallerWindow(session.conversation)
      ? (await $.session.usage({ breakdown: 'summary' })).context.breakdown?.totalTokens
      : undefined
  facts.contextTokens = (context.tokens ?? estimate ?? 0) + Math.ceil(promptLength / CHARS_PER_TOKEN)
  Object.assign(facts, { limitNotes }, presenceOn(surfaces, session.plugin))
  noteLimits($, session, rateLimits)

  return { cost, promptCache }
}
