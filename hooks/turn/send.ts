import type { EngineInterface, HookStream, On, TurnStepChunk, TurnStepInput, TurnStepResult } from 'claude-code'
import { type Loop, patienceFor, type Reply, type RouteFault, type StepPlan } from '../../src/conversation/loop'
import { isSameFamily, modelNamed } from '../../src/core/models'
import type { Sent } from '../../src/core/routes'
import { parseEffort } from '../../src/core/tiers'
import { tokensOf } from '../../src/costs/tokens'
import { resetIn } from '../../src/host/usage-limit'
import { redrawSoon } from '../session/save'
import { type Plugin, type Session, showNotices, type Watch } from '../session/state'
import { noteSpent } from '../session/usage-limit'
import { listenTo } from './listen'

export type StepStream = AsyncGenerator<TurnStepChunk, TurnStepResult>
export type NextStep = ((e: TurnStepInput) => HookStream<TurnStepChunk, TurnStepResult>) & { signal: AbortSignal }

type Sending = { loop: Loop; plan: StepPlan; e: TurnStepInput; onFirstContent?: () => Promise<void> }

/** How a request ended. After a fault the step can still be sent another way. */
type Attempt = { result: TurnStepResult; fault?: undefined } | (Watch & { fault: RouteFault; hasToolCall?: boolean })

const BUSY = /\b(429|5\d\d)\b|overloaded|rate.?limit/i
const REFUSAL = /legal\/aup|usage policy/i

export const sentIn = ({ model, effort }: TurnStepInput): Sent => ({
  model: modelNamed(model),
  effort: parseEffort(effort),
})

/** Ends a step in the model's place. */
async function* endStep(
  { turnId, index }: TurnStepInput,
  stopReason: 'end_turn' | 'tool_use',
  answer = '',
): StepStream {
  if (answer) yield { kind: 'text', index: 0, text: answer }
  yield { kind: 'stop', stopReason, usage: null }

  return { turnId, index, answer, toolUses: [], stopReason, usage: null }
}

/**
 * Sends a request, which can come to a fault only if it is routed. A rewrite also overrides the host's own fallback,
 * and the stream does not say that it failed: the sign is the row that the host appends for an `engine` chunk. So each
 * chunk is passed up before the next is asked for. Asking first would start the host's wait for a retry, which cannot
 * be cut short and lasts as long as the server's Retry-After.
 */
async function* attempt(
  $: EngineInterface,
  session: Session,
  sending: Sending,
  next: NextStep,
): AsyncGenerator<TurnStepChunk, Attempt> {
  const { plan, e } = sending
  let { onFirstContent } = sending
  if (!plan.isRouted && !onFirstContent) return { result: yield* next(e) }
  const { watches } = session.plugin
  const watch: Watch = {}
  if (plan.isRouted && !sending.loop.wasRefused) watches.set(e.agentId, watch)
  const stream = next(plan.isRouted ? requestOf(e, plan) : e)
  const listener = listenTo($, session.plugin, stream, patienceFor(plan, session.conversation.facts.contextTokens))
  let [hasText, hasToolCall] = [false, false]
  try {
    while (!watch.fault) {
      const item = await listener.next()
      if (item?.done) {
        const isFailed = plan.isRouted && item.value.stopReason === null && !next.signal.aborted

        return isFailed ? { fault: 'broken' } : { result: item.value }
      }
      const chunk = item?.value
      const isEmpty = chunk?.kind === 'stop' && chunk.stopReason === 'end_turn' && !hasText && !hasToolCall
      if (!chunk || (isEmpty && plan.isRouted)) break
      hasText ||= chunk.kind === 'text' && /\S/.test(chunk.text)
      hasToolCall ||= chunk.kind === 'tool'
      if (chunk.kind !== 'engine' && onFirstContent) {
        await onFirstContent()
        onFirstContent = undefined
      }
      yield chunk
    }
  } finally {
    listener.cancel()
    watches.delete(e.agentId)
  }
  stream.result.catch(() => undefined)
  stream.return(undefined as never).catch(() => undefined)

  // Before it tries again the host withdraws what a failed response has said, but it knows nothing of a silent one.
  return watch.fault ? { ...watch, fault: watch.fault } : { fault: 'busy', hasToolCall }
}

const requestOf = (e: TurnStepInput, { sent }: StepPlan): TurnStepInput => ({
  ...e,
  model: sent.model,
  effort: sent.effort ?? e.effort,
})

export function replyIn({ usage, toolUses, stopReason }: TurnStepResult): Reply | undefined {
  return usage ? { model: modelNamed(usage.model), tokens: tokensOf(usage), toolUses, stopReason } : undefined
}

/** Carries out a loop's plan for a step, and sends the step again as it was if a routed request fails. */
export async function* send($: EngineInterface, session: Session, sending: Sending, next: NextStep): StepStream {
  const { loop, e } = sending
  let { plan } = sending
  // The loop's Stop hook then blocks, and the request that follows begins with a message, which can carry an effort. The
  // host limits Stop blocks in a row, but counts afresh after a tool call, and every pause follows one.
  if (plan.pause) return yield* endStep(e, 'end_turn', plan.pause)
  const attempted = yield* attempt($, session, sending, next)
  let result: TurnStepResult
  if (attempted.fault) {
    plan = loop.fallBack(plan)
    redrawSoon($)
    // Sent again, a step that has called a tool would have it run twice.
    result = yield* attempted.hasToolCall ? endStep(e, 'tool_use') : next(e)
    const [{ sent, own }, { spentUntil }] = [sending.plan, attempted]
    // If the own model fails too, the fault was not the route's.
    if (result.stopReason !== null && spentUntil && !isSameFamily(sent.model, own.model))
      noteSpent($, session, sent.model, spentUntil)
    else if (result.stopReason !== null) loop.blame(sending.plan, attempted.fault)
  } else result = attempted.result
  const reply = replyIn(result)
  if (reply) loop.answered(plan, reply)
  showNotices($, session)

  return result
}

export function watchForFaults(on: On, { watches }: Plugin): void {
  // The host is about to retry, which for a busy model goes on for minutes.
  on('session.append', { message: { name: 'api_error' } }, (_$, e, next) => {
    const watch = watches.get(e.agentId)
    if (watch) watch.fault = 'busy'

    return next(e)
  })

  // The host has given up. The row cannot be refused, but one with no content is neither shown nor sent.
  on('session.append', { origin: { kind: 'model', model: '<synthetic>' } }, (_$, e, next) => {
    const watch = watches.get(e.agentId)
    const text = JSON.stringify(e.message.content)
    // A request that one model refused is not for tiergear to put to another.
    if (!watch || REFUSAL.test(text)) return next(e)
    watch.spentUntil = resetIn(text, Date.now())
    watch.fault = watch.spentUntil || BUSY.test(text) ? 'busy' : 'broken'

    return next({ ...e, message: { ...e.message, content: [] } })
  })
}
