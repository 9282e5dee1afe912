import type { Sent } from '../core/routes'
import type { Tier } from '../core/tiers'
import type { Totals } from '../costs/totals'
import type { StartReason } from '../delegation/assess'
import type { Fault, Review } from '../delegation/verifier'
import type { JudgeCall, JudgeName } from '../judges/judge'
import type { Obstacle } from '../routing/account'
import type { LogLine } from './log'

export type EscalationCause = 'failures' | 'asked' | 'rejected' | 'harder message'

/** What is logged of a subagent. `model` and `effort` are what it runs on from that line on. */
export type DelegationEntry =
  | (Sent & {
      type: 'delegation'
      agent: string
      tier?: Tier
      reason: StartReason
      /** What it would have run on. */
      own: Sent
      confidence?: number
      obstacle?: Obstacle
      judge?: JudgeName
      calls?: JudgeCall[]
    })
  | (Sent & { type: 'escalation'; cause: EscalationCause; from?: Tier; tier?: Tier })
  /** It went back to what it would have run on. */
  | (Sent & { type: 'fallback'; obstacle: Obstacle })
  | { type: 'verdict'; verdict: Review['verdict']; fault?: Fault; reason?: string; changes: number }
  /** A run ended. `totals` is that run's part of the session's savings. */
  | { type: 'delegationEnd'; answeredBy?: string; totals: Totals }

/** `id` is the subagent's id in Claude Code, the same on all its lines. */
export type DelegationLine = LogLine & DelegationEntry & { id: string; isShadow?: boolean }

const TEXT_FIELDS = new Map<string, readonly string[]>([
  ['delegation', ['id', 'agent', 'reason', 'model']],
  ['escalation', ['id', 'cause', 'model']],
  ['fallback', ['id', 'obstacle', 'model']],
  ['verdict', ['id', 'verdict']],
  ['delegationEnd', ['id']],
])

export function isDelegationLine(line: LogLine | undefined): line is DelegationLine {
  const fields: Record<string, unknown> = line ?? {}

  return TEXT_FIELDS.get(line?.type ?? '')?.every(name => typeof fields[name] === 'string') ?? false
}
