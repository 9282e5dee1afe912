import type { HookStream, On, TurnStepChunk, TurnStepInput, TurnStepResult } from 'claude-code'
import type { Sent } from '../src/core/routes'
import { pairOf } from '../src/display/line'

export type Step = AsyncGenerator<TurnStepChunk, TurnStepResult>
export type NextStep = ((e: TurnStepInput) => HookStream<TurnStepChunk, TurnStepResult>) & { signal: AbortSignal }

type Failure = { result?: undefined; isBusy: boolean }
/** How a request ended. A failure has shown nothing, so the step can still be sent another way. */
type Attempt = { result: TurnStepResult } | Failure

const BUSY = /\b(429|5\d\d)\b|overloaded|rate.?limit/i

/** The loops whose routed request has produced no content yet, by agent id. The main loop has none. */
const watched = new Map<string | undefined, { failure?: Failure }>()

/**
 * Sends a request, which can come to a failure only if it is routed. A rewrite also overrides the host's own fallback,
 * and the stream does not say that it failed: the sign is the row that the host appends for an `engine` chunk. So each
 * chunk is passed up before the next is asked for. Asking first would start the host's wait for a retry, which cannot
 * be cut short and lasts as long as the server's Retry-After.
 */
export async function* attempt(
  e: TurnStepInput,
  next: NextStep,
  { isRouted, onFirstContent }: { isRouted: boolean; onFirstContent?: () => void },
): AsyncGenerator<TurnStepChunk, Attempt> {
  if (!isRouted && !onFirstContent) return { result: yield* next(e) }
  const watch: { failure?: Failure } = {}
  if (isRouted) watched.set(e.agentId, watch)
  const stream = next(e)
  try {
    for (let isEnvelope = true; isEnvelope; ) {
      const item = await stream.next()
      if (item.done) {
        const isFailed = isRouted && item.value.stopReason === null && !next.signal.aborted

        return isFailed ? { isBusy: false } : { result: item.value }
      }
      isEnvelope = item.value.kind === 'engine'
      yield item.value
      if (watch.failure) {
        stream.result.catch(() => undefined)
        await stream.return(undefined as never)

        return watch.failure
      }
    }
  } finally {
    watched.delete(e.agentId)
  }
  onFirstContent?.()

  return { result: yield* stream }
}

export function watchForFailures(on: On): void {
  // The host is about to retry, which for a busy model goes on for minutes.
  on('session.append', { message: { name: 'api_error' } }, (_$, e, next) => {
    const watch = watched.get(e.agentId)
    if (watch) watch.failure = { isBusy: true }

    return next(e)
  })

  // The host has given up. The row cannot be refused, but one with no content is neither shown nor sent.
  on('session.append', { origin: { kind: 'model', model: '<synthetic>' } }, (_$, e, next) => {
    const watch = watched.get(e.agentId)
    if (!watch) return next(e)
    watch.failure = { isBusy: BUSY.test(JSON.stringify(e.message.content)) }

    return next({ ...e, message: { ...e.message, content: [] } })
  })
}

/** `what` says which route failed. */
export function fallbackNotice(what: string, own: Sent, isBusy: boolean): string {
  return `${what}, so ${pairOf(own)} answered. It is left alone for ${isBusy ? 'five minutes' : 'this session'}.`
}
