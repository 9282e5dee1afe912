import type { Effort } from '../../src/core/tiers'
import type { Plan } from '../launch/plan'

export type Job = { name: string; brief: string; plan: Plan; worktreeId: string }

/** What exists in Orca so far. Each step adds to it, so that a failure can say what it left behind. */
export type Progress = {
  effort: Effort | null
  terminal: string | null
  dispatch: { runId: string; taskId: string; dispatchId: string | null; handle: string | null } | null
  /** `unknown` from the moment that Orca is handed the brief until it says what became of it. */
  brief: 'not sent' | 'unknown' | 'sent'
  /** Orca's own words on a worker: what is amiss, and what its coordinator should do. */
  warning: string | null
  next: string | null
  leftBehind: string[]
}
