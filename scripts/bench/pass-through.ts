import { rmSync } from 'node:fs'
import { createWorld, type World } from '../../test/rig/world'

/** A world whose plugin only passes `turn.step` through. */
export async function passThrough(): Promise<World> {
  const world = await createWorld()
  rmSync(world.plugin, { recursive: true })
  world.write('plugin/.claude-plugin/plugin.json', { name: 'pass', version: '1.0.0' })
  world.write('plugin/hooks/hooks.json', { modules: ['./register.ts'] })
  world.write(
    'plugin/hooks/register.ts',
    "export const register = on => { on('turn.step', async function* ($, e, next) { return yield* next(e) }) }",
  )

  return world
}
