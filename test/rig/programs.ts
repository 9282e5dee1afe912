import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { PROGRAMS, type World } from './world'

/** Puts the world's `claude` and the pinned `codex` and `ccstatusline` first on its PATH. */
export function putProgramsOnPath(world: World): void {
  // Several packages claim the name `claude` in .bin, so the world's own goes before it.
  const folder = join(world.root, 'bin')
  mkdirSync(folder)
  symlinkSync(world.claude, join(folder, 'claude'))
  world.env.PATH = [folder, join(PROGRAMS, '.bin'), world.env.PATH].join(delimiter)
}
