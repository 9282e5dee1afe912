import type { EngineInterface, HookStream, TurnStepChunk, TurnStepResult } from 'claude-code'
import type { Patience } from '../../src/conversation/loop'
import type { Plugin, Wait } from '../session/state'

type Item = IteratorResult<TurnStepChunk, TurnStepResult>

/** `next` resolves with nothing once the model has been silent for too long. */
type Listener = { next: () => Promise<Item | undefined>; cancel: () => void }

const CHECK_EVERY_MS = 1000

/** One timer serves every response, since setting or cancelling one is a call to the host on the request's path. */
function keepWatch($: EngineInterface, plugin: Plugin): void {
  plugin.timers.silence ??= $.clock.after(CHECK_EVERY_MS, () => {
    plugin.timers.silence = undefined
    for (const { deadline, wake } of plugin.waits) if (Date.now() >= deadline) wake(undefined)
    if (plugin.waits.size > 0) keepWatch($, plugin)
  })
}

/** Reads a response's stream. With no `patience`, it waits as long as the host does. */
export function listenTo(
  $: EngineInterface,
  plugin: Plugin,
  stream: HookStream<TurnStepChunk, TurnStepResult>,
  patience?: Patience,
): Listener {
  if (!patience) return { next: () => stream.next(), cancel: () => undefined }
  const wait: Wait = { deadline: Date.now() + patience.firstMs, wake: () => undefined }
  plugin.waits.add(wait)
  keepWatch($, plugin)

  return {
    async next() {
      const item = await new Promise<Item | undefined>((resolve, reject) => {
        wait.wake = resolve
        stream.next().then(resolve, reject)
      })
      wait.deadline = Date.now() + patience.laterMs

      return item
    },
    cancel: () => plugin.waits.delete(wait),
  }
}
