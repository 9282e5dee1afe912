import { objectIn } from '../core/json'
import { parseTier, type Tier } from '../core/tiers'
import { DAY_MS } from '../core/time'

/** What `launch` leaves for the session that it starts. */
export type LaunchFloor = {
  /** The absolute real path of the folder. */
  worktree: string
  tier: Tier
  ceiling?: Tier
  /** Milliseconds since the epoch. */
  createdAt: number
}

export const FLOOR_LIFE_MS = DAY_MS

/** The floor in a file; undefined when the file is damaged or the floor has expired. */
export function parseFloor(text: string, now: number): LaunchFloor | undefined {
  const { worktree, createdAt, tier: typed, ceiling } = objectIn(text) ?? {}
  const tier = parseTier(typed)
  if (!tier || typeof worktree !== 'string' || typeof createdAt !== 'number') return undefined

  return now - createdAt < FLOOR_LIFE_MS ? { worktree, tier, ceiling: parseTier(ceiling), createdAt } : undefined
}
