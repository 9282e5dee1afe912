import { realpathSync } from 'node:fs'
import type { Tier } from '../../src/core/tiers'
import { parseFloor } from '../../src/records/floor-file'
import { textIn } from '../files'
import { floorFileOf } from '../launch/floors'

/** The `--max-tier` that a launch has left for sessions in `folder`. */
export function launchCeilingIn(folder: string): Tier | undefined {
  const file = floorFileOf(realpathSync.native(folder))

  return parseFloor(textIn(file), Date.now())?.ceiling
}
