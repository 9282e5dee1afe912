import type { EngineInterface, PluginOptions } from 'claude-code'
import { filled, valueAt } from '../../src/core/json'
import type { Complete } from '../../src/judges/ask-json'
import { chosenByAuto, chosenByName, type JudgeChoice, parseJudgeSetting } from '../../src/judges/choice'
import { type Ask, type Consultation, consultPanel } from '../../src/judges/consultation'
import { haikuJudge } from '../../src/judges/haiku'
import type { Judge, JudgeName } from '../../src/judges/judge'
import { ADDRESS_VARIABLE, HAIKU_TIMEOUTS, MODEL_VARIABLE, PRESETS, type ServerName } from '../../src/judges/presets'
import { isSuppliedBy } from '../../src/judges/repository-env'
import { destinationOf, resolveServer, type ServerSettings } from '../../src/judges/server'
import { systemOneJudge } from '../../src/judges/systemone'
import type { JudgeVariables, Plugin } from './state'

type HookAsk = Omit<Ask, 'signal'> & {
  embedded: Judge
  isEmbeddedOnly?: boolean
  isFirstTurn: boolean
  signal?: AbortSignal
  /** Called before each judge that has to be waited for. */
  onWait?: () => void
}
type Panel = { choice: JudgeChoice; settings: ServerSettings }

/** A hook has ten seconds in all. */
const MAX_TIMEOUT_MS = 8000

const clock = (): number => performance.now()

function noteOnce($: EngineInterface, plugin: Plugin, notice: string): void {
  if (plugin.judges.told.has(notice)) return
  plugin.judges.told.add(notice)
  $.ui.log(notice)
}

function readKeyVariable($: EngineInterface, name: ServerName): Promise<string | undefined> {
  if (name === 'laya') return $.env.get('OLLAYA_API_KEY')
  if (name === 'kev') return $.env.get('KEV_API_KEY')

  return $.env.get('TYPESAFE_API_KEY')
}

/** A cloned repository must not route prompts to its own account or server, nor hide a value in the user's settings. */
async function ownValue(
  $: EngineInterface,
  plugin: Plugin,
  variable: string,
  value: string | undefined,
): Promise<string | undefined> {
  if (!value || !isSuppliedBy(await $.settings.read({ source: 'project' }), variable, value)) return value

  const [local, user] = await Promise.all([$.settings.read({ source: 'local' }), $.settings.read({ source: 'user' })])
  const own = filled(valueAt(local, 'env', variable)) ?? filled(valueAt(user, 'env', variable))
  if (own !== value) noteOnce($, plugin, `The ${variable} in this repository's .claude/settings.json is not used.`)

  return own
}

/**
 * Once a repository's settings have set or emptied the address, what the shell had is lost, and TypeSafe is no safe
 * guess. The local settings count as the repository's here, since a clone can bring them along.
 */
async function readAddress($: EngineInterface, plugin: Plugin): Promise<JudgeVariables> {
  const [value, project, local, user] = await Promise.all([
    $.env.get('TYPESAFE_BASE_URL').then(filled),
    $.settings.read({ source: 'project' }),
    $.settings.read({ source: 'local' }),
    $.settings.read({ source: 'user' }),
  ])
  const isLocal = isSuppliedBy(local, ADDRESS_VARIABLE, value)
  const own = filled(valueAt(user, 'env', ADDRESS_VARIABLE))
  if ((own && own === value) || !(isLocal || isSuppliedBy(project, ADDRESS_VARIABLE, value)))
    return { presetUrl: value }
  noteOnce(
    $,
    plugin,
    `The ${ADDRESS_VARIABLE} in this repository's settings is not used. Name your judge's address in /config.`,
  )

  return own && !isLocal ? { presetUrl: own } : { hiddenVariable: ADDRESS_VARIABLE }
}

async function readVariables(
  $: EngineInterface,
  plugin: Plugin,
  setting: ServerName | 'auto',
  hasOwnKey: boolean,
): Promise<JudgeVariables> {
  const name = setting === 'auto' ? 'jev' : setting
  const key = hasOwnKey ? undefined : filled(await readKeyVariable($, name))
  const presetKey = await ownValue($, plugin, PRESETS[name].keyVariable, key)
  if (name !== 'jev' || (setting === 'auto' && !hasOwnKey && !presetKey)) return { presetKey }
  const presetModel = await ownValue($, plugin, MODEL_VARIABLE, filled(await $.env.get('TYPESAFE_DEFAULT_MODEL')))

  return { presetKey, presetModel, ...(await readAddress($, plugin)) }
}

async function variablesOf(
  $: EngineInterface,
  plugin: Plugin,
  setting: ServerName | 'auto',
  hasOwnKey: boolean,
): Promise<JudgeVariables> {
  try {
    const variables = plugin.judges.variables.get(setting) ?? (await readVariables($, plugin, setting, hasOwnKey))
    plugin.judges.variables.set(setting, variables)

    return variables
  } catch {
    // Values of unknown origin are not used. The next prompt reads them again.
    return setting === 'auto' || setting === 'jev' ? { hiddenVariable: ADDRESS_VARIABLE } : {}
  }
}

/** Never cached, because the rules can change during a session. Unknown counts as in force. */
async function mayDataRuleApply($: EngineInterface): Promise<boolean> {
  const info = await $.session.info().catch(() => undefined)

  return info?.dataRules?.length !== 0
}

/** The host uses whichever of these is set, for loopback too. */
async function readProxy($: EngineInterface): Promise<ServerSettings['proxy']> {
  try {
    const [noProxyLower, noProxyUpper, ...proxies] = await Promise.all([
      $.env.get('no_proxy'),
      $.env.get('NO_PROXY'),
      $.env.get('http_proxy'),
      $.env.get('HTTP_PROXY'),
      $.env.get('https_proxy'),
      $.env.get('HTTPS_PROXY'),
      $.env.get('all_proxy'),
      $.env.get('ALL_PROXY'),
    ])

    return proxies.some(filled) ? { noProxy: noProxyLower || noProxyUpper || '' } : undefined
  } catch {
    return { noProxy: '' }
  }
}

async function setUp($: EngineInterface, plugin: Plugin): Promise<Panel> {
  const { options } = plugin
  // The host itself reports a value that the manifest does not list, and passes the default on.
  const setting = parseJudgeSetting(options.judge) ?? 'auto'
  const settings: ServerSettings = {
    baseUrl: filled(options.judgeBaseUrl),
    model: filled(options.judgeModel),
    apiKey: filled(options.judgeApiKey),
  }
  if (setting === 'embedded' || setting === 'haiku') return { choice: chosenByName(setting), settings }

  const named = setting === 'auto' ? undefined : setting
  Object.assign(settings, await variablesOf($, plugin, setting, settings.apiKey !== undefined))
  if (named || settings.baseUrl || settings.presetUrl) settings.proxy = await readProxy($)
  // Timeouts and pauses go by the judge that answers.
  const { name } = resolveServer(named ?? 'jev', settings)
  if (named) return { choice: chosenByName(name), settings }

  const choice = chosenByAuto(settings, settings.presetKey !== undefined && (await mayDataRuleApply($)))
  if (choice.name === 'jev') return { choice: { ...choice, name }, settings }
  if (settings.presetKey && !settings.hiddenVariable) {
    noteOnce(
      $,
      plugin,
      'TYPESAFE_API_KEY is not used, since a data rule may apply here. To use it, set the judge option to jev.',
    )
  }

  return { choice, settings }
}

function timeoutOf(name: ServerName | 'haiku', options: PluginOptions, isFirstTurn: boolean): number {
  const preset = name === 'haiku' ? HAIKU_TIMEOUTS : PRESETS[name]
  const wanted = Math.ceil(Number(isFirstTurn ? options.firstTurnTimeoutMs : options.turnTimeoutMs))
  if (wanted > 0) return Math.min(wanted, MAX_TIMEOUT_MS)

  return isFirstTurn ? preset.firstTurnMs : preset.laterMs
}

/** Names each field, or else `claude plugin validate` reports that the call may send the whole conversation. */
export function completer($: EngineInterface, signal?: AbortSignal): Complete {
  return ({ model, system, prompt, schema, maxTokens, effort, timeoutMs }) =>
    $.model.complete({ model, system, prompt, schema, maxTokens, effort, timeoutMs }, { signal })
}

/** Never throws. `hooks/` has no other way to a judge. */
export async function consult($: EngineInterface, plugin: Plugin, ask: HookAsk): Promise<Consultation> {
  const { choice, settings } = ask.isEmbeddedOnly
    ? { choice: chosenByName('embedded'), settings: {} }
    : await setUp($, plugin)
  const redact = (text: string): Promise<string> => $.session.redact(text)

  const judgeNamed = (name: JudgeName): Judge => {
    if (name === 'embedded') return ask.embedded
    ask.onWait?.()
    const timeoutMs = timeoutOf(name, plugin.options, ask.isFirstTurn)
    if (name === 'haiku') {
      return haikuJudge({
        complete: completer($, ask.signal),
        // Under `auto`, the option names one of Jev's models.
        model: choice.isAuto ? undefined : settings.model,
        redact,
        timeoutMs,
      })
    }

    return systemOneJudge(resolveServer(name, settings), {
      post: ({ url, ...init }) => $.http.fetch(url, { ...init, method: 'POST', redirect: 'manual' }),
      redact,
      timeoutMs,
      clock,
    })
  }

  return consultPanel({ choice, judgeNamed, clock }, ask)
}

export async function describeJudge($: EngineInterface, plugin: Plugin): Promise<{ name: JudgeName; why: string }> {
  const { choice, settings } = await setUp($, plugin)
  const { name, why } = choice
  if (name === 'embedded' || name === 'haiku') return { name, why }

  return { name, why: `${why}; ${destinationOf(resolveServer(name, settings))}` }
}

/** `auto` has come to the embedded judge, which Haiku then helps and teaches. */
export async function isJoinedByHaiku($: EngineInterface, plugin: Plugin): Promise<boolean> {
  const { choice } = await setUp($, plugin)

  return choice.isAuto && choice.name === 'embedded'
}
