import { pairOf } from '../core/routes'
import { type DelegationLine, isDelegationLine } from '../records/delegation-lines'
import { parseLogLine } from '../records/log'
import { printable } from '../text/printable'
import { joined, type Span, span } from './spans'

type StartLine = Extract<DelegationLine, { type: 'delegation' }>

/** One subagent's lines: the first, and the rest in order. */
export type SubagentHistory = { start: StartLine; later: DelegationLine[] }

/** The newest subagents of a log, newest first. */
export function recentDelegations(log: readonly string[], limit: number): SubagentHistory[] {
  const histories: SubagentHistory[] = []
  const later = new Map<string, DelegationLine[]>()
  for (let index = log.length - 1; index >= 0 && histories.length < limit; index -= 1) {
    const text = log[index] ?? ''
    const line = text.includes('"id":') ? parseLogLine(text) : undefined
    if (!isDelegationLine(line)) continue
    const lines = later.get(line.id) ?? []
    later.set(line.id, line.type === 'delegation' ? [] : [line, ...lines])
    if (line.type === 'delegation') histories.push({ start: line, later: lines })
  }

  return histories
}

function eventSpans(line: DelegationLine): Span[] {
  switch (line.type) {
    case 'escalation':
      return span('accent', printable(`up to ${pairOf(line)} (${line.cause})`))
    case 'fallback':
      return span('warning', printable(`back to ${pairOf(line)} (${line.obstacle})`))
    case 'verdict':
      return span(line.verdict === 'approved' ? 'plain' : 'warning', printable(line.verdict))
    default:
      return []
  }
}

/** `Explore quick (search) → haiku/medium · up to sonnet/medium (failures) · approved` */
export function delegationSpans({ start, later }: SubagentHistory): Span[] {
  const { agent, tier, reason, obstacle, isShadow } = start
  const kind = joined(
    ' ',
    span('plain', printable(agent)),
    span('accent', tier && printable(String(tier))),
    span('quiet', printable(`(${reason})`)),
  )

  return joined(
    ' · ',
    joined(' → ', kind, span('plain', printable(`${isShadow ? 'would send ' : ''}${pairOf(start)}`))),
    span('warning', obstacle && printable(String(obstacle))),
    ...later.map(eventSpans),
  )
}
