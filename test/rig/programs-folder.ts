import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The folder whose package.json and lockfile pin the real programs that the tests drive. */
export const PINS = fileURLToPath(new URL('../programs', import.meta.url))

const lockfile = readFileSync(join(PINS, 'package-lock.json'))
const lockfileHash = createHash('sha256').update(lockfile).digest('hex').slice(0, 12)

/**
 * Where those programs are installed: outside the checkout, because Claude Code copies the whole of a checkout that it
 * installs as a plugin. Checkouts with the same lockfile share the folder.
 */
export const PROGRAMS_FOLDER = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'tiergear',
  `programs-${process.platform}-${process.arch}-${lockfileHash}`,
)
