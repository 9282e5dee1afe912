import { expect, it } from 'vitest'
import { play } from '../rig/headless'
import { testWorld } from '../rig/test-world'
import { HARD } from './prompts'

// `npm run test:oldest` runs every host test on it; this one keeps the module loading there.
it('routes on the oldest supported Claude Code', async () => {
  const world = await testWorld({ host: 'oldest' })
  await play(world, ['hi', HARD])
  expect(world.routes()).toEqual(['haiku/low', 'opus/high'])
})
