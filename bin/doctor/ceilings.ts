import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { isObject, valueAt } from '../../src/core/json'
import type { Tier } from '../../src/core/tiers'
import type { HostSettings } from '../../src/host/settings'
import { parseFloor } from '../../src/records/floor-file'
import { pathsIn } from '../../src/records/paths'
import { parseOptions, type RoutingOptions } from '../../src/routing/options'
import { textIn } from '../files'
import { floorFileName } from '../launch/floors'

/** Claude Code takes a plugin's options from the user's and the managed settings, and never from a repository's. */
export function pluginOptionsIn({ scopes }: HostSettings): RoutingOptions {
  const configs = [scopes.at(0), scopes.at(-1)].flatMap(scope =>
    Object.entries(isObject(scope?.pluginConfigs) ? scope.pluginConfigs : {}),
  )
  const given = configs.filter(([id]) => /^tiergear(@|$)/.test(id)).map(([, config]) => valueAt(config, 'options'))

  return parseOptions(Object.assign({}, ...given)).options
}

/** The `--max-tier` that a launch has left for sessions in `folder`. */
export function launchCeilingIn(folder: string): Tier | undefined {
  const file = `${pathsIn(homedir()).floors}/${floorFileName(realpathSync.native(folder))}`

  return parseFloor(textIn(file), Date.now())?.ceiling
}
