import { objectIn } from '../core/json'
import { familyOf } from '../core/models'

type TelemetryRecord = { event: string; attributes: Record<string, string | number | boolean> }

const DECISIONS: readonly unknown[] = ['decision', 'delegation', 'escalation', 'fallback', 'verdict']

/** Only fields that hold one of tiergear's own words. A verifier's reason and an agent's name are somebody's text. */
const WORDS = ['by', 'change', 'tier', 'from', 'effort', 'obstacle', 'judge', 'cause', 'verdict', 'fault'] as const

/** Claude Code redacts a value with anything in it but letters, digits, `_` and `-`. */
const slugOf = (words: string): string => words.replace(/[^\w-]+/g, '_')

/** What the collector is told of a log line. Undefined for a line that is no decision. */
export function telemetryOf(text: string): TelemetryRecord | undefined {
  const line = objectIn(text)
  if (!line || !DECISIONS.includes(line.type)) return undefined
  const fields = {
    ...Object.fromEntries(WORDS.map(name => [name, line[name]])),
    reason: line.type === 'verdict' ? undefined : line.reason,
    // An id can be an ARN, which holds an account number.
    model: typeof line.model === 'string' ? (familyOf(line.model) ?? 'other') : undefined,
    judged_tier: line.judgedTier,
    confidence: line.confidence,
    agent_id: line.id,
    shadow: line.isShadow,
  }
  const attributes: TelemetryRecord['attributes'] = {}
  for (const [name, value] of Object.entries(fields)) {
    if (typeof value === 'string') attributes[name] = slugOf(value)
    if (typeof value === 'number' || typeof value === 'boolean') attributes[name] = value
  }

  return { event: String(line.type), attributes }
}
