import type { EngineInterface } from 'claude-code'

// In the user's own store and not in the project, so that it is nobody else's choice.
async function keyOf($: EngineInterface): Promise<string> {
  return `off:${await $.session.root()}`
}

/** On, unless the user has turned it off for this project. */
export async function readIsOn($: EngineInterface): Promise<boolean> {
  return (await $.store.get(await keyOf($)).catch(() => undefined)) !== true
}

export async function writeIsOn($: EngineInterface, isOn: boolean): Promise<void> {
  const key = await keyOf($)
  await (isOn ? $.store.delete(key) : $.store.set(key, true))
}
