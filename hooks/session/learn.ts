import type { EngineInterface } from 'claude-code'
import { emptyLayer, formatLayer, type Layer, parseLayer } from '../../src/judges/personal/layer'
import { learn } from '../../src/judges/personal/learn'
import { pathsIn } from '../../src/records/paths'
import { replaceFile, withLock } from './files'
import type { Session } from './state'

async function readLayer($: EngineInterface, home: string): Promise<Layer> {
  return parseLayer(await $.fs.read(pathsIn(home).personal).catch(() => '')) ?? emptyLayer()
}

export async function loadLayer($: EngineInterface, { conversation }: Session, home: string): Promise<void> {
  if (conversation.setup.rules.options.learn) conversation.learning.layer = await readLayer($, home)
}

/** Lessons go onto the layer as it is on disk, which another session may have changed or cleared. */
export async function writeLessons($: EngineInterface, { id, conversation }: Session, home: string): Promise<void> {
  const lessons = conversation.learning.takeLessons()
  if (lessons.length === 0) return
  const path = pathsIn(home).personal
  await withLock($, path, async () => {
    conversation.learning.layer = learn(await readLayer($, home), lessons)
    await replaceFile($, path, formatLayer(conversation.learning.layer), id)
  })
}

/** Returns how many lessons the layer held. */
export async function forget($: EngineInterface, { conversation, home, written }: Session): Promise<number> {
  conversation.learning.forget()
  await written.queue
  if (!home) return 0
  const path = pathsIn(home).personal
  const { lessons } = await readLayer($, home)
  if (await $.fs.stat(path).catch(() => undefined)) await withLock($, path, () => $.fs.remove(path))
  conversation.learning.forget()

  return lessons
}
