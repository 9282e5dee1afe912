// Runs the pinned Claude Code on the plugin, offline: `types` has it write its declarations, `validate` checks the plugin.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { play, run } from '../test/rig/headless'
import { createWorld, REPO } from '../test/rig/world'

const TYPES = '.claude-plugin/types'

const world = await createWorld({ env: { CLAUDE_CODE_PLUGIN_DIR_WATCH: '1' } })
try {
  if (process.argv[2] === 'types') {
    await play(world, ['hi'])
    cpSync(join(world.plugin, TYPES), join(REPO, TYPES), { recursive: true })
  } else {
    const targets = [REPO, join(REPO, '.claude-plugin/plugin.json')]
    for (const target of targets) {
      const { code, stdout, stderr } = await run(world, world.claude, ['plugin', 'validate', '--strict', target])
      console.log(stdout + stderr)
      if (code !== 0) process.exitCode = 1
    }
  }
} finally {
  await world.close()
}
