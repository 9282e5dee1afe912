import { spawnSync } from 'node:child_process'

/** Some of Claude Code's own features run git. Their tests are skipped on a machine without it. */
export const HAS_GIT = spawnSync('git', ['--version']).status === 0
