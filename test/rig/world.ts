import { randomInt } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { type Api, type ApiRequest, type Script, startApi } from './api'
import { PROGRAMS_FOLDER } from './programs-folder'

export const REPO = fileURLToPath(new URL('../..', import.meta.url))
export const PROGRAMS = join(PROGRAMS_FOLDER, 'node_modules')
export const API_KEY = 'sk-ant-made-up-for-the-loopback-api'

const HOSTS = { pinned: '@anthropic-ai/claude-code', oldest: 'claude-code-oldest', tooOld: 'claude-code-too-old' }
export type HostName = keyof typeof HOSTS
const PLUGIN_PARTS = ['.claude-plugin/plugin.json', 'hooks', 'src', 'types', 'agents']

export type WorldOptions = {
  script?: Script
  /** tiergear's plugin options. */
  options?: Record<string, unknown>
  /** Further Claude Code settings, given with --settings. */
  settings?: Record<string, unknown>
  env?: Record<string, string>
  /** By default TIERGEAR_TEST_HOST, else the pinned one. */
  host?: HostName
  /** Start Claude Code without --plugin-dir. */
  isBare?: boolean
}

/** A scratch HOME, project and copy of the plugin, with a loopback API for Claude Code to call. */
export type World = {
  root: string
  home: string
  project: string
  plugin: string
  api: Api
  /** The whole environment of any program started here: nothing is inherited but PATH. */
  env: Record<string, string>
  claude: string
  /** The arguments that load the plugin and its options. */
  args: string[]
  /** The main loop's requests so far. */
  main: () => ApiRequest[]
  routes: () => string[]
  /** Writes a file, by a path that is absolute or below `root` (`home/…`, `project/…`). */
  write: (path: string, content: string | object) => string
  /** A session's decision log. */
  log: (sessionId: string) => Record<string, unknown>[]
  onClose: (close: () => unknown) => void
  close: () => Promise<void>
}

export async function createWorld(given: WorldOptions = {}): Promise<World> {
  // Digits alone: a path with random letters in it is sometimes masked as a key, and tests read paths in masked requests.
  const root = join(realpathSync(tmpdir()), `tiergear-${randomInt(1e9)}`)
  mkdirSync(root, { mode: 0o700 })
  const [home, project, plugin] = [join(root, 'home'), join(root, 'project'), join(root, 'plugin')]
  for (const folder of [home, project]) mkdirSync(folder)
  // A copy, because Claude Code writes into a plugin folder that it watches and reloads on every save there.
  for (const part of PLUGIN_PARTS.filter(part => existsSync(join(REPO, part)))) {
    cpSync(join(REPO, part), join(plugin, part), { recursive: true })
  }
  const api = await startApi(given.script)
  const host = given.host ?? (process.env.TIERGEAR_TEST_HOST as HostName | undefined) ?? 'pinned'
  const settings = { pluginConfigs: { tiergear: { options: given.options ?? {} } }, ...given.settings }
  const closers: (() => unknown)[] = []
  const main = (): ApiRequest[] => api.requests.filter(request => request.kind === 'main')

  return {
    root,
    home,
    project,
    plugin,
    api,
    env: {
      PATH: process.env.PATH ?? '',
      HOME: home,
      ANTHROPIC_BASE_URL: api.url,
      ANTHROPIC_API_KEY: API_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      ...given.env,
    },
    claude: join(PROGRAMS, HOSTS[host], 'bin/claude.exe'),
    args: [...(given.isBare ? [] : ['--plugin-dir', plugin]), '--settings', JSON.stringify(settings)],
    main,
    routes: () => main().map(request => request.route),
    write(path, content) {
      const file = path.startsWith(root) ? path : join(root, path)
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content))

      return file
    },
    log(sessionId) {
      const file = join(home, '.local/state/tiergear/decisions', `${sessionId}.jsonl`)
      const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []

      return lines.filter(Boolean).map(line => JSON.parse(line))
    },
    onClose: close => void closers.push(close),
    async close() {
      await Promise.all(closers.map(close => close()))
      api.close()
      rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

/** Polls until `check` gives something truthy, and returns it. `explain` words the failure. */
export async function until<T>(check: () => T, explain = (): string => String(check)): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 40_000; Date.now() < deadline; await sleep(10)) {
    const value = check()
    if (value) return value
  }
  throw new Error(`Gave up waiting for ${explain()}`)
}
