import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import type { Tier } from '../../src/core/tiers'
import { parseFloor } from '../../src/records/floor-file'
import { pathsIn } from '../../src/records/paths'
import { textIn } from '../files'
import { floorFileName } from '../launch/floors'

/** The `--max-tier` that a launch has left for sessions in `folder`. */
export function launchCeilingIn(folder: string): Tier | undefined {
  const file = `${pathsIn(homedir()).floors}/${floorFileName(realpathSync.native(folder))}`

  return parseFloor(textIn(file), Date.now())?.ceiling
}
