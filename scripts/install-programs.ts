// Installs the real programs that the tests drive, unless the copy in place came from the same lockfile.
import { execSync } from 'node:child_process'
import { copyFileSync, existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { PROGRAMS } from '../test/rig/world'

const lockfile = join(dirname(PROGRAMS), 'package-lock.json')
const installed = join(PROGRAMS, '.installed-from.json')

if (!existsSync(installed) || readFileSync(installed, 'utf8') !== readFileSync(lockfile, 'utf8')) {
  execSync('npm ci --loglevel=error', { cwd: dirname(PROGRAMS), stdio: 'inherit' })
  copyFileSync(lockfile, installed)
}
