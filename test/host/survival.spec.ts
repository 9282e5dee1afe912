import { existsSync, readdirSync, readFileSync, symlinkSync, watch } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { play, startHeadless } from '../rig/headless'
import { carefulWorld } from '../rig/test-world'
import { until } from '../rig/world'
import { EASY, HARD } from './prompts'

const folderIn = (world, name) => join(world.home, '.local/state/tiergear', name)

it('leaves whole files when it is killed during a write', async () => {
  const world = await carefulWorld()
  const { id } = await play(world, [HARD])
  const log = join(folderIn(world, 'decisions'), `${id}.jsonl`)
  const padding = `${JSON.stringify({ type: 'padding', at: 1, text: 'x'.repeat(3000) })}\n`
  world.write(log, padding.repeat(900) + readFileSync(log, 'utf8'))
  for (let round = 0; round < 3; round++) {
    const session = startHeadless(world, ['--resume', id])
    // The draft appears as the write begins.
    const watcher = watch(folderIn(world, 'decisions'), () => {
      watcher.close()
      process.kill(session.pid, 'SIGKILL')
    })
    await session.say(EASY).catch(() => undefined)
    await session.end()
    watcher.close()
    expect(world.log(id).length).toBeGreaterThan(900)
    expect(JSON.parse(readFileSync(join(folderIn(world, 'status'), `${id}.json`), 'utf8')).session).toBe(id)
  }
  await play(world, [HARD], ['--resume', id])
  expect(world.routes().at(-1)).toBe('opus/high')
  expect(readdirSync(folderIn(world, 'decisions'))).toSatisfy(names =>
    names.every(name => name.replace('.lock', '') === `${id}.jsonl`),
  )
})

it.skipIf(!existsSync('/dev/full'))('loses no turn and no line to a full disk', async () => {
  const world = await carefulWorld()
  const session = startHeadless(world)
  await session.say('hi')
  const decisions = () => world.log(session.id).filter(line => line.type === 'decision')
  await until(() => world.log(session.id).length > decisions().length)
  symlinkSync('/dev/full', join(folderIn(world, 'decisions'), `${session.id}.jsonl.${session.id}.tmp`))
  expect(await session.say(HARD)).toMatchObject({ result: 'Done.' })
  await until(() => session.notices().some(notice => notice.includes('cannot be written')))
  await session.say(EASY)
  await session.end()
  expect(world.routes()).toEqual(['haiku/low', 'opus/high', 'opus/high'])
  expect(decisions()).toHaveLength(3)
})
