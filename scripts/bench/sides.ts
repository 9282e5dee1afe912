import { rmSync } from 'node:fs'
import { createWorld, type World } from '../../test/rig/world'
import { median } from './median'

/** Milliseconds, by the name of what was timed. */
export type Samples = Record<string, number[]>

async function passThrough(): Promise<World> {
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

/** Samples tiergear and a plugin that only passes `turn.step` through, taking turns, and prints their medians. */
export async function compareSides(
  tiergear: World,
  rounds: number,
  sample: (world: World) => Promise<Samples>,
): Promise<void> {
  const sides = [await passThrough(), tiergear].map(world => ({ world, samples: [] as Samples[] }))
  try {
    for (let round = 0; round < rounds; round++) {
      for (const { world, samples } of sides) samples.push(await sample(world))
    }
  } finally {
    await Promise.all(sides.map(({ world }) => world.close()))
  }
  for (const name of Object.keys(sides[0]?.samples[0] ?? {})) {
    const [bare = 0, routed = 0] = sides.map(({ samples }) => median(samples.flatMap(round => round[name] ?? [])))
    const figures = `${bare.toFixed(1)} → ${routed.toFixed(1)} ms, ${(routed - bare).toFixed(1)} ms more`
    console.log(`${name.padEnd(40)} ${figures}, ${(routed / bare).toFixed(2)} times`)
  }
}

/** The time from each moment to the next. */
export const gapsIn = (times: readonly number[]): number[] =>
  times.slice(1).map((at, index) => at - (times[index] ?? at))
