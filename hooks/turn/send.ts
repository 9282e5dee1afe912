import type { EngineInterface, HookStream, On, TurnStepChunk, TurnStepInput, TurnStepResult } from 'claude-code'
import {
  type Loop,
  type Patience,
  patienceFor,
  type Reply,
  type RouteFault,
  type StepPlan,
} from '../../src/conversation/loop'
import { modelNamed } from '../../src/core/models'
import type { Sent } from '../../src/core/routes'
import { parseEffort } from '../../src/core/tiers'
import { tokensOf } from '../../src/costs/tokens'
import { redrawSoon } from '../session/save'
import { type Plugin, type Session, showNotices, type Watch } from '../session/state'

export type StepStream = AsyncGenerator<TurnStepChunk, TurnStepResult>
export type NextStep = ((e: TurnStepInput) => HookStream<TurnStepChunk, TurnStepResult>) & { signal: AbortSignal }

type Sending = { loop: Loop; plan: StepPlan; e: TurnStepInput; onFirstContent?: () => Promise<void> }

/** How a request ended. After a fault the step can still be sent another way. */
type Attempt = { result: TurnStepResult; fault?: undefined } | { result?: undefined; fault: RouteFault }

const BUSY = /\b(429|5\d\d)\b|overloaded|rate.?limit/i

export const sentIn = ({ model, effort }: TurnStepInput): Sent => ({
  model: modelNamed(model),
  effort: parseEffort(effort),
})

/**
 * A step that holds only tool results cannot carry a new effort. This answers it in the model's place; the loop's Stop
 * hook then blocks, and the request that follows begins with a message, which can. The host limits Stop blocks in a
 * row, but counts afresh after a tool call, and every pause follows one.
 */
async function* pause({ turnId, index }: TurnStepInput, answer: string): StepStream {
  yield { kind: 'text', index: 0, text: answer }
  yield { kind: 'stop', stopReason: 'end_turn', usage: null }

  return { turnId, index, answer, toolUses: [], stopReason: 'end_turn', usage: null }
}

/** Resolves with the stream's next item, or with nothing once the model has been silent for too long. */
function silenceWatch($: EngineInterface, limits: Patience | undefined): Listener {
  let [deadline, wake] = [Date.now() + (limits?.firstMs ?? 0), (_: undefined): void => undefined]
  const check = (): void => {
    if (Date.now() >= deadline) wake(undefined)
    else timer = $.clock.after(Math.min(deadline - Date.now(), limits?.firstMs ?? 0), check)
  }
  let timer = limits && $.clock.after(limits.firstMs, check)

  return {
    next: async stream => {
      const item = await new Promise<Item | undefined>((resolve, reject) => {
        wake = resolve
        stream.next().then(resolve, reject)
      })
      deadline = Date.now() + (limits?.laterMs ?? 0)

      return item
    },
    cancel: () => timer?.cancel(),
  }
}

type Item = IteratorResult<TurnStepChunk, TurnStepResult>
type Listener = {
  next: (stream: HookStream<TurnStepChunk, TurnStepResult>) => Promise<Item | undefined>
  cancel: () => void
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
  if (plan.isRouted) watches.set(e.agentId, watch)
  const stream = next(plan.isRouted ? requestOf(e, plan) : e)
  const listener = silenceWatch($, patienceFor(plan, session.conversation.facts.contextTokens))
  try {
    for (let hasContent = false; !watch.fault; ) {
      const item = await listener.next(stream)
      if (item?.done) {
        const isFailed = plan.isRouted && item.value.stopReason === null && !next.signal.aborted

        return isFailed ? { fault: 'broken' } : { result: item.value }
      }
      const chunk = item?.value
      const isEmpty = chunk?.kind === 'stop' && chunk.stopReason === 'end_turn' && !hasContent
      if (!chunk || (isEmpty && plan.isRouted)) break
      hasContent ||= chunk.kind === 'tool' || (chunk.kind === 'text' && /\S/.test(chunk.text))
      if (chunk.kind !== 'engine') await onFirstContent?.()
      if (chunk.kind !== 'engine') onFirstContent = undefined
      yield chunk
    }
  } finally {
    listener.cancel()
    watches.delete(e.agentId)
  }
  stream.result.catch(() => undefined)
  stream.return(undefined as never).catch(() => undefined)

  return { fault: watch.fault ?? 'busy' }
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
  if (plan.pause) return yield* pause(e, plan.pause)
  const { fault, ...attempted } = yield* attempt($, session, sending, next)
  let { result } = attempted
  if (!result) {
    plan = loop.fallBack(plan)
    redrawSoon($)
    result = yield* next(e)
    if (fault && result.stopReason !== null) loop.blame(sending.plan, fault)
  }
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
    if (!watch) return next(e)
    watch.fault = BUSY.test(JSON.stringify(e.message.content)) ? 'busy' : 'broken'

    return next({ ...e, message: { ...e.message, content: [] } })
  })
}
