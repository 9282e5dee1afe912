import { exec, execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import * as z from 'zod'
import { objectIn } from '../../src/core/json'
import { hostCheck, routerCheck } from '../../src/doctor/checks'
import { type Check, failure, ok, warning } from '../../src/doctor/report'
import { textIn } from '../files'

const TIMEOUT_MS = 20_000

const Plugin = z.object({
  id: z.string(),
  version: z.string().optional(),
  enabled: z.boolean(),
  installPath: z.string().optional(),
  errors: z.array(z.unknown()).optional(),
})
type Plugin = z.infer<typeof Plugin>

const nameOf = ({ id }: Plugin): string => id.replace(/@[^@]*$/, '')

/** What `claude` prints, whatever its exit code. On Windows npm installs it as a script, which only a shell starts. */
async function claude(args: string[], cwd?: string): Promise<string> {
  const options = { timeout: TIMEOUT_MS, cwd }
  const running =
    process.platform === 'win32'
      ? promisify(exec)(`claude ${args.join(' ')}`, options)
      : promisify(execFile)('claude', args, options)
  running.child.stdin?.end()

  return (await running.catch((error: { stdout?: string }) => error)).stdout ?? ''
}

async function installedPlugins(): Promise<Plugin[] | undefined> {
  try {
    return z.array(Plugin).parse(JSON.parse(await claude(['plugin', 'list', '--json'])))
  } catch {
    return undefined
  }
}

/** Only a function hook on `turn.step` can change a request, and the validator lists a plugin's hooks without running it. */
async function hooksRequests({ installPath }: Plugin): Promise<boolean> {
  if (!installPath || !objectIn(textIn(join(installPath, 'hooks/hooks.json')))?.modules) return false

  return /hooks: .*\bturn\.step\b/.test(await claude(['plugin', 'validate', '.claude-plugin/plugin.json'], installPath))
}

function pluginCheck(copies: Plugin[], version: string): Check {
  const plugin = copies.find(({ enabled }) => enabled) ?? copies[0]
  if (!plugin) {
    const fix = 'run `claude plugin marketplace add <owner>/<repo>`, then `claude plugin install tiergear@tiergear`'

    return failure('Plugin', 'not installed', fix)
  }
  const { id, enabled, errors = [] } = plugin
  const update = `run \`claude plugin update ${id}\``
  if (!enabled) return failure('Plugin', `${id} is disabled`, `run \`claude plugin enable ${id}\``)
  if (errors.length > 0)
    return failure('Plugin', `${id} does not load`, `see why with \`claude plugin list\`, or ${update}`)

  return plugin.version === version
    ? ok('Plugin', `${id} ${version} is enabled`)
    : warning('Plugin', `${id} is ${plugin.version}, and the CLI is ${version}`, `${update}, and install the CLI again`)
}

async function checksOn(
  version: string | undefined,
  plugins: Plugin[] | undefined,
  cliVersion: string,
): Promise<Check[]> {
  if (!version) return [failure('Claude Code', '`claude --version` does not run', 'install it, or put it on the PATH')]
  if (!plugins) {
    return [
      hostCheck(version),
      failure('Plugin', 'the plugins cannot be listed', 'run `claude plugin list` to see why'),
    ]
  }
  const isOwn = (plugin: Plugin): boolean => nameOf(plugin) === 'tiergear'
  const others = plugins
    .filter(plugin => plugin.enabled && !isOwn(plugin) && !plugin.id.endsWith('@builtin'))
    .map(async plugin => ({ name: nameOf(plugin), hooksRequests: await hooksRequests(plugin) }))

  return [hostCheck(version), pluginCheck(plugins.filter(isOwn), cliVersion), routerCheck(await Promise.all(others))]
}

/** What Claude Code itself says of its version and plugins. */
export async function claudeChecks(cliVersion: string): Promise<{ version?: string; checks: Check[] }> {
  const [printed, plugins] = await Promise.all([claude(['--version']), installedPlugins()])
  const version = /\d+\.\d+\.\d+/.exec(printed)?.[0]

  return { version, checks: await checksOn(version, plugins, cliVersion) }
}
