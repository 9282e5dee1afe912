import { readFileSync } from 'node:fs'
import { filesIn } from '../../bin/files'
import { type DoubleOptions, type JudgeDouble, startJudge } from '../doubles/systemone'
import type { World } from '../rig/world'

export const EASY = 'commit and push'
export const HARD = 'Design a distributed rate limiter that stays correct across regions under network partitions'
/** No words, so the embedded judge abstains. */
export const UNREADABLE = '???'
/** Too likely deep to route down, and not likely enough to route up. */
export const IN_DOUBT = { tier: { standard: 0.6, deep: 0.4 } }

export const TABLES = 'home/.config/tiergear/tables.json'
export const STATE = 'home/.local/state/tiergear'

/** Makes a System One double the CLI's judge. */
export async function useJudge(world: World, ...turns: NonNullable<DoubleOptions['turns']>): Promise<JudgeDouble> {
  const judge = await startJudge({ profile: 'kev', turns })
  Object.assign(world.env, { TIERGEAR_JUDGE: 'kev', TIERGEAR_JUDGE_URL: judge.url })

  return judge
}

export const floorFiles = (world: World): string[] => filesIn(`${world.root}/${STATE}/floors`, '')

export const floors = (world: World): Record<string, unknown>[] =>
  floorFiles(world).map(file => JSON.parse(readFileSync(file, 'utf8')))
