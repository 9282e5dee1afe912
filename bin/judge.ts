import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { filled, objectIn } from '../src/core/json'
import { chosenByAuto, chosenByName, type JudgeChoice, parseJudgeSetting } from '../src/judges/choice'
import { embeddedJudge } from '../src/judges/embedded/judge'
import type { Judge } from '../src/judges/judge'
import { PRESETS } from '../src/judges/presets'
import { isSuppliedBy } from '../src/judges/repository-env'
import { resolveServer, type ServerSettings } from '../src/judges/server'
import { textIn } from './files'
import { warn } from './output'
import { UsageError } from './usage-error'

const TIMEOUT_MS = 5000

export type JudgeFlags = { judge?: string; judgeUrl?: string; judgeModel?: string }

/** The settings of `folder` and of those above it. The home folder's are the user's own. */
function repositorySettings(folder: string): unknown[] {
  const parent = dirname(folder)

  return [
    ...(folder === homedir() ? [] : [objectIn(textIn(join(folder, '.claude', 'settings.json')))]),
    ...(parent === folder ? [] : repositorySettings(parent)),
  ]
}

/** A command that Claude Code runs inherits the repository's `env`, which must not choose where a brief is sent. */
function trustedVariable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const value = filled(env[name])
  if (!value) return undefined
  const folders = [process.cwd(), resolve(env.CLAUDE_PROJECT_DIR ?? '.')]
  if (!folders.flatMap(repositorySettings).some(settings => isSuppliedBy(settings, name, value))) return value
  warn(`the ${name} in this repository's .claude/settings.json is not used`)

  return undefined
}

/** The judge that the flags name, or else the environment. Under `auto`, the embedded judge answers if Jev fails. */
export function cliJudge(flags: JudgeFlags, env: NodeJS.ProcessEnv): JudgeChoice & { judge: Judge } {
  const typed = filled(flags.judge) ?? trustedVariable(env, 'TIERGEAR_JUDGE') ?? 'auto'
  const setting = parseJudgeSetting(typed)
  if (!setting || setting === 'haiku') {
    const source = filled(flags.judge) ? '--judge' : 'TIERGEAR_JUDGE'
    const problem = setting ? 'answers only inside Claude Code' : 'is no judge'
    throw new UsageError(`${source}: ${JSON.stringify(typed)} ${problem}. Choose auto, embedded, jev, laya or kev.`)
  }
  if (setting === 'embedded') return { ...chosenByName(setting), judge: embeddedJudge }

  const serverName = setting === 'auto' ? 'jev' : setting
  const settings: ServerSettings = {
    baseUrl: filled(flags.judgeUrl) ?? trustedVariable(env, 'TIERGEAR_JUDGE_URL'),
    model: filled(flags.judgeModel) ?? trustedVariable(env, 'TIERGEAR_JUDGE_MODEL'),
    apiKey: trustedVariable(env, 'TIERGEAR_JUDGE_API_KEY'),
    presetKey: trustedVariable(env, PRESETS[serverName].keyVariable),
  }
  const choice = setting === 'auto' ? chosenByAuto(settings, false) : chosenByName(setting)
  if (choice.name === 'embedded') return { ...choice, judge: embeddedJudge }

  const remote: Judge = async question => {
    // Loading undici takes longer than a whole command that needs no remote judge.
    const [{ systemOneJudge }, { httpPost }] = await Promise.all([import('../src/judges/systemone'), import('./http')])
    const transport = { post: httpPost(env), timeoutMs: TIMEOUT_MS, clock: () => performance.now() }

    return systemOneJudge(resolveServer(serverName, settings), transport)(question)
  }
  const remoteOrEmbedded: Judge = async question => {
    const answer = await remote(question)
    if (answer.kind !== 'failed') return answer
    warn(`${choice.name} failed (${answer.reason}), so the embedded judge answers`)

    return embeddedJudge(question)
  }

  return { ...choice, judge: choice.isAuto ? remoteOrEmbedded : remote }
}
