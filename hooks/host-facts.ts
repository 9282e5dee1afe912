import type { ConfigRow, EngineInterface, SessionCost, Settings } from 'claude-code'
import { FAMILIES, traitsOf } from '../src/core/models'
import { isSupported, OLDEST_HOST } from '../src/doctor/checks'
import { aliasesIn, allowedModelsIn, isOpusPlan, isThinkingOffIn, maxEffortIn } from '../src/host/settings'
import type { Situation } from '../src/routing/policy'
import { idOf } from '../src/routing/reach'
import type { Session } from './session'
import { noteLimits } from './usage-limit'

// Fewer than English has, so that a pasted text is not taken for smaller than it is.
export const CHARS_PER_TOKEN = 3

let isTooOld = false

/** Says so on a host that can load the module but lacks what it needs. */
export async function requireHost($: EngineInterface): Promise<void> {
  const { version } = await $.session.version()
  isTooOld = !isSupported(version)
  if (isTooOld) $.ui.log(`Needs Claude Code ${OLDEST_HOST} or later, and changes nothing on ${version}.`)
}

export const isHostTooOld = (): boolean => isTooOld

export async function readHome($: EngineInterface): Promise<string | undefined> {
  // Node's own order on Windows, where a shell may set HOME to somewhere that the CLI would not look.
  const isWindows = (await $.session.info()).platform === 'windows'

  return (await (isWindows ? $.env.get('USERPROFILE') : $.env.get('HOME'))) || undefined
}

async function readAliases($: EngineInterface): Promise<Situation['aliases']> {
  return aliasesIn({
    ANTHROPIC_DEFAULT_HAIKU_MODEL: await $.env.get('ANTHROPIC_DEFAULT_HAIKU_MODEL'),
    ANTHROPIC_DEFAULT_SONNET_MODEL: await $.env.get('ANTHROPIC_DEFAULT_SONNET_MODEL'),
    ANTHROPIC_DEFAULT_OPUS_MODEL: await $.env.get('ANTHROPIC_DEFAULT_OPUS_MODEL'),
    ANTHROPIC_DEFAULT_FABLE_MODEL: await $.env.get('ANTHROPIC_DEFAULT_FABLE_MODEL'),
    CLAUDE_CODE_USE_BEDROCK: await $.env.get('CLAUDE_CODE_USE_BEDROCK'),
    CLAUDE_CODE_USE_VERTEX: await $.env.get('CLAUDE_CODE_USE_VERTEX'),
    CLAUDE_CODE_USE_FOUNDRY: await $.env.get('CLAUDE_CODE_USE_FOUNDRY'),
  })
}

type Choices = Pick<Situation, 'isModelFixed' | 'maxEffort' | 'allowedModels'>

function choicesIn(rows: readonly ConfigRow[], settings: Settings, thinkingTokens: string | undefined): Choices {
  const isOffInMenu = rows.some(row => row.key === 'thinking' && row.value === false)

  return {
    isModelFixed: rows.some(row => row.key === 'model' && isOpusPlan(row.value)),
    maxEffort: maxEffortIn(settings, isOffInMenu || isThinkingOffIn(settings, thinkingTokens)),
    allowedModels: allowedModelsIn(settings),
  }
}

export type Configuration = Choices & {
  ownModel: string
  /** The model that the user's settings or environment choose; absent for Claude Code's default. */
  standingModel?: string
  /** The model as the settings menu shows it, in lower case. */
  modelRow: string
  /** `--model` was given. The only trace of it is a model row that the settings do not explain. */
  isModelNamed: boolean
}

export async function readConfiguration($: EngineInterface): Promise<Configuration> {
  const [rows, settings, ownModel, fromEnvironment, thinkingTokens] = await Promise.all([
    $.config.list(),
    $.settings.read(),
    $.session.model(),
    $.env.get('ANTHROPIC_MODEL'),
    $.env.get('MAX_THINKING_TOKENS'),
  ])
  const standingModel = fromEnvironment || (typeof settings.model === 'string' ? settings.model : undefined)
  const row = String(rows.find(({ key }) => key === 'model')?.value ?? 'default').toLowerCase()
  const choices = choicesIn(rows, settings, thinkingTokens)
  const isExplained = row.startsWith('default') || row === standingModel?.trim().toLowerCase()

  return { ...choices, ownModel, standingModel, modelRow: row, isModelNamed: !isExplained && !choices.isModelFixed }
}

export async function readFacts($: EngineInterface): Promise<Pick<Situation, 'aliases' | 'mode' | 'isAttended'>> {
  const [aliases, mode, surfaces] = await Promise.all([
    readAliases($),
    $.state.get({ plugin: 'engine', key: 'mode' }),
    $.session.surfaces(),
  ])

  return { aliases, mode: mode.value, isAttended: surfaces.length > 0 }
}

function hasSmallerWindow({ facts, rules }: Session): boolean {
  const ownWindow = traitsOf(facts.ownModel).window
  const models = [...FAMILIES, ...Object.values(rules.tables.models)]

  return models.some(model => traitsOf(idOf(model, facts)).window < ownWindow)
}

/** Brings the facts that change between prompts up to date, and gives the session's cost, which comes with them. */
export async function refreshFacts(
  $: EngineInterface,
  session: Session,
  promptLength: number,
): Promise<SessionCost | undefined> {
  const { facts } = session
  const [{ context, rateLimits, cost }, surfaces] = await Promise.all([$.session.usage(), $.session.surfaces()])
  // Estimating the size takes up to a tenth of a second, so it is done only when a model might not hold it.
  const estimate =
    context.tokens === undefined && hasSmallerWindow(session)
      ? (await $.session.usage({ breakdown: 'summary' })).context.breakdown?.totalTokens
      : undefined
  facts.contextTokens = (context.tokens ?? estimate ?? 0) + Math.ceil(promptLength / CHARS_PER_TOKEN)
  facts.isAttended = surfaces.length > 0
  noteLimits($, session, rateLimits)

  return cost
}
