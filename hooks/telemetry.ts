import type { EngineInterface } from 'claude-code'
import { telemetryOf } from '../src/records/telemetry'
import type { Session } from './session'

const reported = new WeakMap<Session, number>()

/** Hands the decisions logged since the last call to Claude Code, which drops them unless a collector is set up. */
export function reportDecisions($: EngineInterface, session: Session): void {
  const fresh = session.logged - (reported.get(session) ?? 0)
  reported.set(session, session.logged)
  for (const line of fresh > 0 ? session.log.slice(-fresh) : []) {
    const record = telemetryOf(line)
    if (record) $.telemetry.log({ to: 'collector', ...record }).catch(() => undefined)
  }
}
