import { homedir } from 'node:os'
import { isObject, valueAt } from '../src/core/json'
import type { HostSettings } from '../src/host/settings'
import { type Layer, parseLayer } from '../src/judges/personal/layer'
import { pathsIn } from '../src/records/paths'
import { parseOptions, type RoutingOptions } from '../src/routing/options'
import { claudeSettings } from './claude-settings'
import { textIn } from './files'

/** Claude Code takes a plugin's options from the user's and the managed settings, and never from a repository's. */
export function pluginOptionsIn({ scopes }: HostSettings): RoutingOptions {
  const configs = [scopes.at(0), scopes.at(-1)].flatMap(scope =>
    Object.entries(isObject(scope?.pluginConfigs) ? scope.pluginConfigs : {}),
  )
  const given = configs.filter(([id]) => /^tiergear(@|$)/.test(id)).map(([, config]) => valueAt(config, 'options'))

  return parseOptions(Object.assign({}, ...given)).options
}

export const userOptions = (): RoutingOptions => pluginOptionsIn(claudeSettings(process.cwd()))

/** What the embedded judge has learnt of this user. Undefined when that is nothing, or the `learn` option is off. */
export function personalLayer({ learn }: RoutingOptions): Layer | undefined {
  return learn ? parseLayer(textIn(pathsIn(homedir()).personal)) : undefined
}
