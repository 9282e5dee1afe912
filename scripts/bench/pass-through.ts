import { rmSync } from 'node:fs'
import { createWorld, type World } from '../../test/rig/world'

/** A world whose plugin only passes `turn.step` through, and `tool.call` too if asked. */
export async function passThrough({ hasToolHook = false } = {}): Promise<World> {
  const toolHook = hasToolHook ? "on('tool.call', ($, e, next) => next(e))" : ''
  const world = await createWorld()
  rmSync(world.plugin, { recursive: true })
  world.write('plugin/.claude-plugin/plugin.json', { name: 'pass', version: '1.0.0' })
  world.write('plugin/hooks/hooks.json', { modules: ['./register.ts'] })
  world.write(
    'plugin/hooks/register.ts',
    `export const register = on => { on('turn.step', async function* ($, e, next) { return yield* next(e) }); ${toolHook} }`,
  )

  return world
}
