// Builds the CLI for `npm install`. Plain JavaScript, because it may run before any package is installed.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'

const npm = (...args) => execFileSync(process.execPath, [process.env.npm_execpath, ...args], { encoding: 'utf8' })

// For `npm install --global <git URL>`, npm prepares its temporary clone with an install that is global too. That
// fetches no development dependency, and it leaves a link to the doomed clone where the package is about to go.
if (!existsSync('node_modules/tsup')) {
  npm('install', '--global=false', '--location=project', '--prefix=.', '--include=dev', '--ignore-scripts')
}
if (process.env._PACOTE_NO_PREPARE_) {
  const destination = join(npm('root', '--global').trim(), 'tiergear')
  if (existsSync(destination) && realpathSync(destination) === realpathSync('.')) {
    unlinkSync(destination)
    mkdirSync(destination)
  }
}

const { build } = await import('tsup')
await build({ silent: true })
