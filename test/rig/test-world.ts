import { onTestFinished } from 'vitest'
import { createWorld, type World, type WorldOptions } from './world'

/** A world that is cleared away when the running test ends. */
export async function testWorld(options?: WorldOptions): Promise<World> {
  const world = await createWorld(options)
  onTestFinished(world.close)

  return world
}

/** The same under `savings: careful`, where a route shows the tier machine and the bounds with no price in the way. */
export function carefulWorld(given: WorldOptions = {}): Promise<World> {
  return testWorld({ ...given, options: { savings: 'careful', ...given.options } })
}
