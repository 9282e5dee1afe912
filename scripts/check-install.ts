// Installs the committed tree as users do, outside the checkout: the CLI from a tarball and from a git URL, and the
// plugin through a marketplace. npm keeps the caller's own configuration, registry included.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { print, run } from '../test/rig/headless'
import { createWorld, REPO, type World } from '../test/rig/world'

const MAX_PLUGIN_BYTES = 5_000_000
const EASY = 'commit and push'

// `npm run --silent` passes its silence on, which would hide the cause of a failure.
const env = { ...process.env, npm_config_loglevel: 'error' }

const shell = (cwd: string, program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] }).trim()

const versionIn = (file: string): string => JSON.parse(readFileSync(file, 'utf8')).version

async function succeed(world: World, program: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await run(world, program, args)
  assert.equal(code, 0, `${basename(program)} ${args.join(' ')} failed:\n${stdout}${stderr}`)

  return stdout
}

async function checkCli(world: World, name: string, source: string): Promise<void> {
  const prefix = join(world.root, name)
  shell(world.root, 'npm', 'install', '--global', '--prefix', prefix, '--no-audit', source)
  const command = await succeed(world, join(prefix, 'bin/tiergear'), 'launch', EASY, '--worktree', '.')
  assert.equal(command, 'claude --model haiku --effort low\n')
  console.log(`✓ the CLI from a ${name} runs launch`)
}

async function checkPlugin(world: World, url: string): Promise<void> {
  // `marketplace add` takes no file:// URL, so a scratch marketplace names the repository in its place.
  const marketplace = JSON.parse(readFileSync(join(REPO, '.claude-plugin/marketplace.json'), 'utf8'))
  marketplace.plugins[0].source = { source: 'url', url }
  world.write('marketplace/.claude-plugin/marketplace.json', marketplace)
  await succeed(world, world.claude, 'plugin', 'marketplace', 'add', join(world.root, 'marketplace'))
  await succeed(world, world.claude, 'plugin', 'install', 'tiergear@tiergear')
  await print(world, EASY)
  assert.deepEqual(world.routes(), ['haiku/low'])

  const plugins: { id: string; installPath: string }[] = JSON.parse(
    await succeed(world, world.claude, 'plugin', 'list', '--json'),
  )
  const folder = plugins.find(({ id }) => id === 'tiergear@tiergear')?.installPath ?? assert.fail('It is not listed.')
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  const bytes = paths.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0)
  assert.ok(!paths.some(path => basename(path) === 'node_modules'), 'The installed plugin has a node_modules.')
  assert.ok(bytes < MAX_PLUGIN_BYTES, `The installed plugin takes ${bytes} bytes.`)
  console.log(`✓ the plugin from a git URL routes a turn, in ${(bytes / 1e6).toFixed(1)} MB with no node_modules`)
}

const world = await createWorld({ isBare: true })
try {
  const clone = join(world.root, 'clone')
  const url = pathToFileURL(clone).href
  shell(world.root, 'git', 'clone', REPO, clone)
  // CI may have checked out a commit that is on no branch.
  shell(clone, 'git', 'switch', '--force-create', 'main')
  assert.equal(versionIn(join(clone, 'package.json')), versionIn(join(clone, '.claude-plugin/plugin.json')))
  console.log('✓ package.json and plugin.json have one version')

  await checkPlugin(world, url)
  await checkCli(world, 'git URL', `git+${url}`)
  shell(clone, 'npm', 'install', '--no-audit')
  await checkCli(world, 'tarball', join(clone, shell(clone, 'npm', 'pack', '--silent')))
} finally {
  await world.close()
}
