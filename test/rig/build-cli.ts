import { execFileSync } from 'node:child_process'
import { chmodSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { REPO } from './world'

/** `folder` holds an executable named `tiergear`, so it can go on a PATH. */
export type BuiltCli = { entry: string; folder: string; remove: () => void }

/** Builds the CLI into a scratch folder, so that runs at the same time leave each other and dist/ alone. */
export function buildCli(): BuiltCli {
  const folder = mkdtempSync(join(tmpdir(), 'tiergear-cli-'))
  const entry = join(folder, 'tiergear.js')
  const tsup = join(REPO, 'node_modules/tsup/dist/cli-default.js')
  execFileSync(process.execPath, [tsup, '--silent', '--out-dir', folder], { cwd: REPO })
  chmodSync(entry, 0o755)
  symlinkSync(entry, join(folder, 'tiergear'))

  return { entry, folder, remove: () => rmSync(folder, { recursive: true, force: true }) }
}
