import type { EngineInterface } from 'claude-code'
import type { Parsed } from '../src/core/settings-file'
import { FLOOR_LIFE_MS, type LaunchFloor, parseFloor } from '../src/records/floor-file'
import { pathsIn } from '../src/records/paths'

/** A file that people write: undefined when there is none, a problem when it cannot be read. */
export async function readSettingsFile<Value>(
  $: EngineInterface,
  path: string,
  parse: (text: string) => Parsed<Value>,
): Promise<Parsed<Value> | undefined> {
  const stat = await $.fs.stat(path).catch(() => undefined)
  if (!stat) return undefined
  // Reading a pipe or a device would never end.
  if (stat.kind !== 'file') return { problem: 'it is not a regular file' }

  return $.fs.read(path).then(parse, () => ({ problem: 'it cannot be read, or is over 4 MiB' }))
}

/** The floor that a launch left for the folder this session runs in. */
export async function readLaunchFloor($: EngineInterface, home: string): Promise<LaunchFloor | undefined> {
  const now = Date.now()
  const folder = pathsIn(home).floors
  const entries = await $.fs.list(folder).catch(() => [])
  const recent = entries.filter(({ name, mtimeMs }) => name.endsWith('.json') && now - mtimeMs < FLOOR_LIFE_MS)
  if (recent.length === 0) return undefined
  const here = (await $.fs.stat(await $.session.root(), { resolve: true })).realPath
  const texts = await Promise.all(recent.map(({ name }) => $.fs.read(`${folder}/${name}`).catch(() => '')))

  return texts.map(text => parseFloor(text, now)).find(floor => floor && floor.worktree === here)
}

/** Readers see the old text or the new, even if the process is killed or the disk fills. `writer` names the draft. */
export async function replaceFile($: EngineInterface, path: string, text: string, writer: string): Promise<void> {
  const draft = `${path}.${writer}.tmp`
  try {
    await $.fs.write(draft, text)
    await $.fs.rename(draft, path)
  } catch (error) {
    await $.fs.remove(draft).catch(() => undefined)
    throw error
  }
}
