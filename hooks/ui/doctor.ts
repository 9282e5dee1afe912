import type { EngineInterface } from 'claude-code'
import { objectIn } from '../../src/core/json'
import { shortNameOf } from '../../src/core/models'
import {
  answerCheck,
  hostCheck,
  PROBE,
  projectCheck,
  routerCheck,
  stateCheck,
  tablesCheck,
} from '../../src/doctor/checks'
import { type Check, failure, ok, reportLines, warning } from '../../src/doctor/report'
import { settingsChecks } from '../../src/doctor/settings'
import { embeddedJudge } from '../../src/judges/embedded/judge'
import { HEALTHY } from '../../src/judges/health'
import { fileNameOf, pathsIn } from '../../src/records/paths'
import { parseTables } from '../../src/records/tables-file'
import { isBlocked } from '../../src/routing/account'
import { parseOptions } from '../../src/routing/options'
import { readHostSettings } from '../session/facts'
import { readSettingsFile } from '../session/files'
import { consult, describeJudge } from '../session/judge'
import { sessionOf } from '../session/open'
import { refreshProject } from '../session/project'
import type { Plugin, Session } from '../session/state'

async function pluginCheck($: EngineInterface): Promise<Check> {
  const manifest = objectIn(await $.fs.read(`${$.plugin.root}/.claude-plugin/plugin.json`).catch(() => ''))

  return ok('Plugin', `tiergear ${manifest?.version ?? 'of unknown version'} is loaded`)
}

async function otherRouters($: EngineInterface): Promise<Check> {
  const { value: plugins = [] } = await $.state.get({ plugin: 'engine', key: 'plugins' })

  return routerCheck(plugins.filter(({ scope, state }) => state === 'enabled' && scope !== 'builtin'))
}

async function judgeChecks($: EngineInterface, plugin: Plugin): Promise<Check[]> {
  const { name, why } = await describeJudge($, plugin)
  const ask = { question: PROBE, isFirstTurn: true, embedded: embeddedJudge, isWorthAsking: () => false }
  const { calls } = await consult($, plugin, { ...ask, health: HEALTHY, now: Date.now() })
  const answers = calls.slice(0, 1).map(call => answerCheck(call, 'set the judge option to embedded in /config'))

  return [ok('Judge', `${name} (${why})`), ...answers]
}

async function isUnwritable($: EngineInterface, probe: string): Promise<boolean> {
  try {
    await $.fs.write(probe, 'probe')
    await $.fs.remove(probe)

    return false
  } catch {
    return true
  }
}

async function fileChecks($: EngineInterface, { home, id }: Session): Promise<Check[]> {
  if (!home) return [failure('State folder', 'no home folder is set, so no file is read or written', 'set HOME')]
  const { tables, state, decisions, status } = pathsIn(home)
  const folders = [state, decisions, status]
  const failed = await Promise.all(folders.map(folder => isUnwritable($, `${folder}/doctor-${fileNameOf(id)}.tmp`)))

  return [
    tablesCheck(await readSettingsFile($, tables, parseTables), tables),
    stateCheck(state, folders[failed.indexOf(true)]),
  ]
}

async function hostSettingsChecks($: EngineInterface, { conversation, project }: Session): Promise<Check[]> {
  const host = await readHostSettings($)
  const env = {
    ...host.env,
    CLAUDE_CODE_EFFORT_LEVEL: await $.env.get('CLAUDE_CODE_EFFORT_LEVEL'),
    ANTHROPIC_MODEL: await $.env.get('ANTHROPIC_MODEL'),
    MAX_THINKING_TOKENS: await $.env.get('MAX_THINKING_TOKENS'),
    CLAUDE_CODE_EXTRA_BODY: await $.env.get('CLAUDE_CODE_EXTRA_BODY'),
    CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: await $.env.get('CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS'),
  }
  const { tables, options } = conversation.setup.rules
  const launch = conversation.routing.session.launch?.ceiling

  return settingsChecks({ ...host, env }, tables, { ...options, project: project?.parsed?.value?.ceiling, launch })
}

function routingChecks({ conversation, health, plugin }: Session): Check[] {
  const { isOn, isShadow, routing, facts } = conversation
  const now = Date.now()
  const note = (detail: string, fix: string): Check => warning('Routing', detail, fix)
  const blocked = Object.keys(facts.blocked ?? {}).filter(route => isBlocked(facts, route, now))
  const found = [
    ...parseOptions(plugin.options).problems.map(problem => failure('Options', problem, 'correct it in /config')),
    !isOn && note('off for this project', 'run /tiergear on'),
    isShadow && note('shadow mode shows decisions and sends none', 'turn the shadow option off in /config'),
    routing.session.isManual === true &&
      note('manual, so no prompt is judged', 'pick a tier, as with /tiergear standard'),
    blocked.length > 0 && note(`${blocked.join(', ')} failed and is not being used`, 'a new session tries it again'),
    now < health.pausedUntil && note(`${health.judge} is paused after failing`, 'wait five minutes'),
    facts.isNearLimit === true &&
      note('a usage window is nearly spent, so nothing is raised', 'wait for its reset; /tiergear frugal uses less'),
  ].filter(check => check !== false)

  return found.length > 0 ? found : [ok('Routing', `on; the session's own model is ${shortNameOf(facts.ownModel)}`)]
}

/** The report for `/tiergear doctor`. It asks the judge one fixed question, and changes nothing in the session. */
export async function sessionDoctor($: EngineInterface, plugin: Plugin): Promise<string> {
  const host = hostCheck((await $.session.version()).version)
  const session = await sessionOf($, plugin)
  if (!session) {
    const closed = failure('Routing', 'tiergear has not started in this session', 'run /reload-plugins')

    return reportLines(host.level === 'ok' ? [host, closed] : [host], undefined).join('\n')
  }
  await refreshProject($, session)
  const checks = await Promise.all([
    pluginCheck($),
    otherRouters($),
    judgeChecks($, plugin),
    fileChecks($, session),
    projectCheck(session.project?.parsed),
    hostSettingsChecks($, session),
  ])

  return reportLines([host, ...checks.flat(), ...routingChecks(session)], session.home).join('\n')
}
