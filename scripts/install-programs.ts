// Installs the real programs that the tests drive, once for each lockfile. Their folder appears by one rename, so it is
// whole whenever it exists, even with two checkouts installing at once.
import { exec } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { PINS, PROGRAMS_FOLDER } from '../test/rig/programs-folder'

async function install(): Promise<void> {
  console.error(`Installing the programs that the tests drive, about 1.3 GB, in ${PROGRAMS_FOLDER}`)
  mkdirSync(dirname(PROGRAMS_FOLDER), { recursive: true })
  const unfinished = mkdtempSync(`${PROGRAMS_FOLDER}-unfinished-`)
  // Ctrl-C stops npm too. Outliving it leaves time to delete what it had fetched.
  process.on('SIGINT', () => undefined)
  try {
    for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(PINS, file), join(unfinished, file))
    await promisify(exec)('npm ci --loglevel=error', { cwd: unfinished })
    renameSync(unfinished, PROGRAMS_FOLDER)
  } catch (error) {
    // The rename fails when another checkout has finished first, and its copy serves as well.
    if (!existsSync(PROGRAMS_FOLDER)) throw error
  } finally {
    rmSync(unfinished, { recursive: true, force: true })
  }
}

if (!existsSync(PROGRAMS_FOLDER)) await install()
