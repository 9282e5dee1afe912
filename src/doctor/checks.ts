import { familyOf } from '../core/models'
import type { Parsed } from '../core/settings-file'
import type { Tables } from '../core/tables'
import type { JudgeCall } from '../judges/judge'
import { PROJECT_FILE, type ProjectRules } from '../project/file'
import { summaryOf } from '../project/rules'
import { type Check, failure, ok, warning } from './report'

export const OLDEST_HOST = '2.1.341'

/** What a judge is asked to see whether it answers. It holds nothing of the user's. */
export const PROBE = { prompt: 'Fix the typo in the README.' }

const ROUTER_NAME = /(?:model|effort|claude|jev|scout)-?router|^router$|gearbox|effort/i

export const isSupported = (version: string): boolean =>
  version.localeCompare(OLDEST_HOST, 'en', { numeric: true }) >= 0

export function hostCheck(version: string): Check {
  return isSupported(version)
    ? ok('Claude Code', version)
    : failure('Claude Code', `${version} is older than ${OLDEST_HOST}, so nothing is routed`, 'run `claude update`')
}

/** `howToChoose` says where the judge is set, which differs between the plugin and the CLI. */
export function answerCheck({ judge, outcome, reason, ms }: JudgeCall, howToChoose: string): Check {
  return outcome === 'failed'
    ? failure('Judge answers', `${judge} ${reason}`, `check its server, address and key, or ${howToChoose}`)
    : ok('Judge answers', `${judge}, in ${Math.round(ms)} ms`)
}

export function tablesCheck(parsed: Parsed<Tables> | undefined, path: string): Check {
  if (!parsed) return ok('Tables', 'the defaults')
  const stranger = Object.values(parsed.value?.claude.models ?? {}).find(id => !familyOf(id) && !id.startsWith('arn:'))
  if (stranger) {
    return warning(
      'Tables',
      `${path} names ${stranger}, which is no Claude model`,
      'check its spelling, unless your gateway serves it',
    )
  }

  return parsed.problem === undefined
    ? ok('Tables', `${path} is valid`)
    : failure('Tables', `${path} is ignored: ${parsed.problem}`, 'correct or delete the file, then open a new session')
}

export function projectCheck(parsed: Parsed<ProjectRules> | undefined): Check {
  if (!parsed) return ok('Project', `no ${PROJECT_FILE}`)

  return parsed.problem === undefined
    ? ok('Project', `${PROJECT_FILE}: ${summaryOf(parsed.value)}`)
    : failure('Project', `${PROJECT_FILE} is ignored: ${parsed.problem}`, 'correct or delete the file')
}

/** `unwritable` is the first of tiergear's folders in which a file could not be written. */
export function stateCheck(state: string, unwritable: string | undefined): Check {
  return unwritable === undefined
    ? ok('State folder', `${state} is writable`)
    : failure(
        'State folder',
        `${unwritable} cannot be written, so there are no logs, status or launch floors`,
        'make it a folder that you can write to, and check that the disk has room',
      )
}

/** Among the other enabled plugins. Without `hooksRequests`, a plugin is known by its name alone. */
export function routerCheck(plugins: readonly { name: string; hooksRequests?: boolean }[]): Check {
  const routers = plugins.filter(({ name, hooksRequests }) => hooksRequests || ROUTER_NAME.test(name))
  if (routers.length === 0) return ok('Other routers', 'none found')

  return warning(
    'Other routers',
    `${routers.map(({ name }) => name).join(', ')} may also change the model or effort`,
    'keep one router, and turn the other off with `claude plugin disable <name>`',
  )
}
