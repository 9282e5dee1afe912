// Whether tiergear's time per prompt stays flat over a 2,000-turn session. The host's own grows with the conversation,
// so it is compacted every 100 turns, as a real one would be many times.
import { setTimeout as sleep } from 'node:timers/promises'
import { startHeadless } from '../../test/rig/headless'
import { createWorld } from '../../test/rig/world'
import { median } from './median'

const [TURNS, BLOCK] = [2000, 100]
const PROMPTS = ['why does the importer drop rows?', 'fix the typo in the README', 'commit and push']

async function timesOf(isBare: boolean): Promise<number[]> {
  const world = await createWorld({ isBare, options: { judge: 'embedded' } })
  try {
    const session = startHeadless(world)
    const times: number[] = []
    for (let turn = 0; turn < TURNS; turn++) {
      if (turn > 0 && turn % BLOCK === 0) await session.say('/compact')
      await sleep(20)
      world.api.requests.length = 0
      session.rows.length = 0
      const start = performance.now()
      await session.say(PROMPTS[turn % PROMPTS.length] ?? '')
      times.push((world.main()[0]?.at ?? Number.NaN) - start)
    }
    if (times.some(Number.isNaN)) throw new Error('A turn sent no request')

    return times
  } finally {
    await world.close()
  }
}

const [bare, routed] = [await timesOf(true), await timesOf(false)]
for (const from of [BLOCK, TURNS / 2, TURNS - BLOCK]) {
  const [without = 0, within = 0] = [bare, routed].map(times => median(times.slice(from, from + BLOCK)))
  const figures = `${without.toFixed(1)} ms with no plugin, ${within.toFixed(1)} ms with tiergear`
  console.log(
    `prompt to request, turns ${from + 1} to ${from + BLOCK}: ${figures}, ${(within / without).toFixed(2)} times`,
  )
}
