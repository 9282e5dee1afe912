import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { run } from '../rig/headless'
import { testWorld } from '../rig/test-world'
import { REPO } from '../rig/world'

test("the band and the pane pass Claude Code's own test kit on every surface", async () => {
  const world = await testWorld()
  cpSync(join(REPO, 'test/kit'), join(world.plugin, 'test/kit'), { recursive: true })
  const { code, stdout, stderr } = await run(world, world.claude, ['plugin', 'test', world.plugin])

  expect(code, stdout + stderr).toBe(0)
  expect(stdout + stderr).toMatch(/^ [1-9]\d* pass$/m)
})
