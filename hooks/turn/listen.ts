import type { EngineInterface, HookStream, TurnStepChunk, TurnStepResult } from 'claude-code'
import type { Patience } from '../../src/conversation/loop'

type Item = IteratorResult<TurnStepChunk, TurnStepResult>

/** `next` resolves with nothing once the model has been silent for too long. */
type Listener = { next: () => Promise<Item | undefined>; cancel: () => void }

/** Reads a response's stream. With no `patience`, it waits as long as the host does. */
export function listenTo(
  $: EngineInterface,
  stream: HookStream<TurnStepChunk, TurnStepResult>,
  patience?: Patience,
): Listener {
  if (!patience) return { next: () => stream.next(), cancel: () => undefined }
  let deadline = Date.now() + patience.firstMs
  let wake = (_: undefined): void => undefined
  // One timer for the whole response, since each costs a call to the host and a response has hundreds of chunks.
  const check = (): void => {
    if (Date.now() >= deadline) wake(undefined)
    else timer = $.clock.after(Math.min(deadline - Date.now(), patience.laterMs), check)
  }
  let timer = $.clock.after(patience.firstMs, check)

  return {
    async next() {
      const item = await new Promise<Item | undefined>((resolve, reject) => {
        wake = resolve
        stream.next().then(resolve, reject)
      })
      deadline = Date.now() + patience.laterMs

      return item
    },
    cancel: () => timer.cancel(),
  }
}
