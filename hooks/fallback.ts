import type { HookStream, TurnStepChunk, TurnStepInput, TurnStepResult } from 'claude-code'

export type Step = AsyncGenerator<TurnStepChunk, TurnStepResult>
export type NextStep = ((e: TurnStepInput) => HookStream<TurnStepChunk, TurnStepResult>) & { signal: AbortSignal }

/** How a routed request ended. A failure has yielded nothing, so the step can still be sent another way. */
export type Attempt = { result: TurnStepResult } | { result?: undefined; isBusy: boolean }

const MAIN = 'main'
const waiting = new Map<string, (notice: 'retrying') => void>()

/** The host is about to retry a loop's request, which for a busy model goes on for minutes. */
export function noteRetry(agentId: string | undefined): void {
  waiting.get(agentId ?? MAIN)?.('retrying')
}

/**
 * Sends a request, which can come to a failed `Attempt` only if it is routed. A rewrite also overrides the host's own fallback, so a failure must be caught here, and the
 * hook is told of none. Until content arrives, only the latest `engine` chunk is held back: it is either the
 * response's envelope or the error that would end the turn.
 */
export async function* attempt(
  e: TurnStepInput,
  next: NextStep,
  { isRouted, onFirstContent }: { isRouted: boolean; onFirstContent?: () => void },
): AsyncGenerator<TurnStepChunk, Attempt> {
  if (!isRouted && !onFirstContent) return { result: yield* next(e) }
  const loop = e.agentId ?? MAIN
  const retrying = new Promise<'retrying'>(resolve => isRouted && waiting.set(loop, resolve))
  const stream = next(e)
  let held: TurnStepChunk | undefined
  try {
    for (;;) {
      const item = await Promise.race([stream.next(), retrying])
      if (item === 'retrying') {
        stream.result.catch(() => undefined)
        stream.return(undefined as never).catch(() => undefined)

        return { isBusy: true }
      }
      if (isRouted && item.done && item.value.stopReason === null && !next.signal.aborted) return { isBusy: false }
      if (held) yield held
      if (item.done) return { result: item.value }
      held = item.value
      if (held.kind !== 'engine') break
    }
  } finally {
    waiting.delete(loop)
  }
  yield held
  onFirstContent?.()

  return { result: yield* stream }
}
