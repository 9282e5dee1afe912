import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { filled, objectIn } from '../src/core/json'
import { chosenByAuto, chosenByName, type JudgeChoice, parseJudgeSetting } from '../src/judges/choice'
import type { Judge } from '../src/judges/judge'
import { personalJudge } from '../src/judges/personal/adjust'
import type { Layer } from '../src/judges/personal/layer'
import { ADDRESS_VARIABLE, MODEL_VARIABLE, PRESETS, type ServerName } from '../src/judges/presets'
import { isSuppliedBy } from '../src/judges/repository-env'
import { destinationOf, resolveServer, type ServerSettings } from '../src/judges/server'
import { textIn } from './files'
import { warn } from './output'
import { UsageError } from './usage-error'

const TIMEOUT_MS = 5000

export type JudgeFlags = { judge?: string; judgeUrl?: string; judgeModel?: string }

/** The user's own value, or the variable's name as `hidden` when a repository has overwritten it. */
type Variable = { value?: string; hidden?: string }

/** The settings in `file` of `folder` and of those above it. The home folder's are the user's own. */
function repositorySettings(folder: string, file: string): unknown[] {
  const parent = dirname(folder)

  return [
    ...(folder === homedir() ? [] : [objectIn(textIn(join(folder, '.claude', file)))]),
    ...(parent === folder ? [] : repositorySettings(parent, file)),
  ]
}

/**
 * A command that Claude Code runs inherits the repository's `env`, which must not choose where a brief is sent. A clone
 * can bring local settings along too, so TypeSafe's address is not taken from those either.
 */
function variableIn(env: NodeJS.ProcessEnv, name: string): Variable {
  const value = filled(env[name])
  const folders = [process.cwd(), resolve(env.CLAUDE_PROJECT_DIR ?? '.')]
  const source = ['settings.json', ...(name === ADDRESS_VARIABLE ? ['settings.local.json'] : [])].find(file =>
    folders.flatMap(folder => repositorySettings(folder, file)).some(settings => isSuppliedBy(settings, name, value)),
  )
  if (!source) return { value }
  warn(`the ${name} in this repository's .claude/${source} is not used`)

  return { hidden: name }
}

/** `judge` is what named the judge. */
function settingsOf(name: ServerName, judge: Variable, flags: JudgeFlags, env: NodeJS.ProcessEnv): ServerSettings {
  const url = flagOrVariable(flags.judgeUrl, env, 'TIERGEAR_JUDGE_URL')
  const settings: ServerSettings = {
    baseUrl: url.value,
    model: flagOrVariable(flags.judgeModel, env, 'TIERGEAR_JUDGE_MODEL').value,
    apiKey: variableIn(env, 'TIERGEAR_JUDGE_API_KEY').value,
    presetKey: variableIn(env, PRESETS[name].keyVariable).value,
  }
  if (name !== 'jev') return settings
  const address = variableIn(env, ADDRESS_VARIABLE)

  return {
    ...settings,
    presetUrl: address.value,
    presetModel: variableIn(env, MODEL_VARIABLE).value,
    hiddenVariable: address.hidden ?? (url.value ? undefined : (url.hidden ?? judge.hidden)),
  }
}

function flagOrVariable(flag: string | undefined, env: NodeJS.ProcessEnv, name: string): Variable {
  return filled(flag) ? { value: filled(flag) } : variableIn(env, name)
}

/** The judge that the flags name, or else the environment. Under `auto`, the embedded judge answers if Jev fails. */
export function cliJudge(flags: JudgeFlags, env: NodeJS.ProcessEnv, layer?: Layer): JudgeChoice & { judge: Judge } {
  const embeddedJudge = personalJudge(layer)
  const named = flagOrVariable(flags.judge, env, 'TIERGEAR_JUDGE')
  const typed = named.value ?? 'auto'
  const setting = parseJudgeSetting(typed)
  if (!setting || setting === 'haiku') {
    const source = filled(flags.judge) ? '--judge' : 'TIERGEAR_JUDGE'
    const problem = setting ? 'answers only inside Claude Code' : 'is no judge'
    throw new UsageError(`${source}: ${JSON.stringify(typed)} ${problem}. Choose auto, embedded, jev, laya or kev.`)
  }
  if (setting === 'embedded') return { ...chosenByName(setting), judge: embeddedJudge }

  const serverName = setting === 'auto' ? 'jev' : setting
  const settings = settingsOf(serverName, named, flags, env)
  const choice = setting === 'auto' ? chosenByAuto(settings, false) : chosenByName(setting)
  if (choice.name === 'embedded') return { ...choice, judge: embeddedJudge }

  const server = resolveServer(serverName, settings)
  const remote: Judge = async question => {
    // Loading undici takes longer than a whole command that needs no remote judge.
    const [{ systemOneJudge }, { httpPost }] = await Promise.all([import('../src/judges/systemone'), import('./http')])
    const transport = { post: httpPost(env), timeoutMs: TIMEOUT_MS, clock: () => performance.now() }

    return systemOneJudge(server, transport)(question)
  }
  const remoteOrEmbedded: Judge = async question => {
    const answer = await remote(question)
    if (answer.kind !== 'failed') return answer
    warn(`${server.name} failed (${answer.reason}), so the embedded judge answers`)

    return embeddedJudge(question)
  }
  const why = settings.baseUrl ? choice.why : `${choice.why}; ${destinationOf(server)}`

  return { ...choice, why, judge: choice.isAuto ? remoteOrEmbedded : remote }
}
