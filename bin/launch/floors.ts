import { readFileSync, realpathSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import fnv from 'fnv-plus'
import { type LaunchFloor, parseFloor } from '../../src/records/floor-file'
import { pathsIn } from '../../src/records/paths'
import { codeOf, filesIn, writeWhole } from '../files'
import { warn } from '../output'
import type { Plan } from './plan'

export function clearExpiredFloors(): void {
  try {
    for (const file of filesIn(pathsIn(homedir()).floors, '.json')) {
      if (!parseFloor(readFileSync(file, 'utf8'), Date.now())) rmSync(file, { force: true })
    }
  } catch {
    // No session reads an expired floor, and the next launch tries again.
  }
}

/** Named after its folder, so that a later launch there replaces it. */
export const floorFileName = (worktree: string): string => `${fnv.fast1a64utf(worktree)}.json`

/** `worktree` has its links followed. */
export const floorFileOf = (worktree: string): string => `${pathsIn(homedir()).floors}/${floorFileName(worktree)}`

function storeFloor(folder: string, floor: Plan['floor']): void {
  const worktree = realpathSync.native(folder)
  const file = floorFileOf(worktree)
  if (floor) writeWhole(file, JSON.stringify({ worktree, ...floor, createdAt: Date.now() } satisfies LaunchFloor))
  else rmSync(file, { force: true })
}

/**
 * Leaves the plan's floor for sessions in `folder`, and says whether there now is one. A plan with no floor withdraws
 * an earlier launch's, which would bind the new session. A range that cannot be stored is an error.
 */
export function settleFloor(folder: string, plan: Plan): boolean {
  if (plan.agent !== 'claude') {
    const range = plan.hasRange ? ', and the range sets the starting tier only' : ''
    warn(`floors are for Claude only, so none is written${range}`)

    return false
  }
  try {
    storeFloor(folder, plan.floor)

    return plan.floor !== undefined
  } catch (error) {
    const problem = `the floor for ${folder} cannot be written to ${pathsIn(homedir()).floors} (${codeOf(error)})`
    if (plan.hasRange) throw new Error(`${problem}, so the range would not hold`)
    if (plan.floor) warn(problem)

    return false
  }
}
