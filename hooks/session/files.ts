import type { EngineInterface } from 'claude-code'
import type { Parsed } from '../../src/core/settings-file'
import { FLOOR_LIFE_MS, type LaunchFloor, parseFloor } from '../../src/records/floor-file'
import type { DecisionLog } from '../../src/records/log'
import { fileNameOf, pathsIn } from '../../src/records/paths'

const LOCK_RETRY_MS = 10
const LOCK_LIFE_MS = 1000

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

/** Readers see the old text or the new, even if the process is killed or the disk fills. No two at once may share `writer`. */
export async function replaceFile($: EngineInterface, path: string, text: string, writer: string): Promise<void> {
  const draft = `${path}.${fileNameOf(writer)}.tmp`
  try {
    await $.fs.write(draft, text)
    await $.fs.rename(draft, path)
  } catch (error) {
    await $.fs.remove(draft).catch(() => undefined)
    throw error
  }
}

/** One process at a time. A lock that stands for longer than any write takes was left by one that was killed. */
export async function withLock($: EngineInterface, path: string, act: () => Promise<void>): Promise<void> {
  const lock = `${path}.lock`
  for (let ifVersion = 0; !(await $.fs.write(lock, '', { ifVersion })).isSet; ) {
    await $.clock.sleep(LOCK_RETRY_MS)
    const held = await $.fs.stat(lock).catch(() => undefined)
    ifVersion = held && Math.abs(Date.now() - held.mtimeMs) > LOCK_LIFE_MS ? (held.version ?? 0) : 0
  }
  await act().finally(() => $.fs.remove(lock))
}

/** The host cannot append, so the file is read and replaced, under a lock since two processes can share a session. */
export async function writeLog($: EngineInterface, log: DecisionLog, path: string, writer: string): Promise<void> {
  if (log.saved === log.added) return
  await withLock($, path, async () => {
    log.rebase(await $.fs.read(path).catch(() => log.lines.slice(0, log.saved - log.added).join('\n')))
    const { added } = log
    await replaceFile($, path, `${log.lines.join('\n')}\n`, writer)
    log.saved = added
  })
}
