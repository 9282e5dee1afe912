import { readFileSync, realpathSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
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

async function storeFloor(folder: string, floor: Plan['floor']): Promise<void> {
  const { fast1a64utf } = (await import('fnv-plus')).default
  const worktree = realpathSync.native(folder)
  const file = `${pathsIn(homedir()).floors}/${fast1a64utf(worktree)}.json`
  if (!floor) return rmSync(file, { force: true })
  writeWhole(file, JSON.stringify({ worktree, ...floor, createdAt: Date.now() } satisfies LaunchFloor))
}

/**
 * Leaves the plan's floor for sessions in `folder`, and says whether there now is one. A plan with no floor withdraws
 * an earlier launch's, which would bind the new session. A range that cannot be stored is an error.
 */
export async function settleFloor(folder: string, plan: Plan): Promise<boolean> {
  if (plan.agent !== 'claude') {
    const range = plan.hasRange ? ', and the range sets the starting tier only' : ''
    warn(`floors are for Claude only, so none is written${range}`)

    return false
  }
  try {
    await storeFloor(folder, plan.floor)

    return plan.floor !== undefined
  } catch (error) {
    const problem = `the floor for ${folder} cannot be written to ${pathsIn(homedir()).floors} (${codeOf(error)})`
    if (plan.hasRange) throw new Error(`${problem}, so the range would not hold`)
    if (plan.floor) warn(problem)

    return false
  }
}
