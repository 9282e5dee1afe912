import { afterAll, beforeAll } from 'vitest'
import { type BuiltCli, buildCli } from './build-cli'
import { type Ran, run } from './headless'
import type { World } from './world'

export type Cli = {
  /** Runs the built CLI in the world's project, with the world's environment. */
  (world: World, args: string[], stdin?: string): Promise<Ran>
  built: () => BuiltCli
}

/** Call at the top of a spec file: `const tiergear = useCli()`. */
export function useCli(): Cli {
  let built: BuiltCli
  beforeAll(() => {
    built = buildCli()
  })
  afterAll(() => built?.remove())
  const cli = (world: World, args: string[], stdin?: string): Promise<Ran> =>
    run(world, process.execPath, [built.entry, ...args], stdin)

  return Object.assign(cli, { built: () => built })
}
