import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { useCli } from '../rig/cli'
import { testWorld } from '../rig/test-world'

const tiergear = useCli()
const FILE = 'project/.claude/tiergear.json'

/** With no PATH, doctor finds no Claude Code to ask, and checks the files all the same. */
async function emptyWorld() {
  const world = await testWorld({ env: { PATH: '' } })
  const projectLine = async () =>
    /^. Project .*/m.exec((await tiergear(world, ['doctor'])).stdout)?.[0].replace(/ +/g, ' ')

  return { world, file: join(world.root, FILE), projectLine }
}

test.each([
  [[], '1 floor rule'],
  [['Main-Flow'], '8 stages, 1 ticket pattern'],
])('init %j writes a file that doctor accepts', async (args, summary) => {
  const { world, projectLine } = await emptyWorld()

  expect(await tiergear(world, ['init', ...args])).toMatchObject({ code: 0, stdout: expect.stringContaining('Wrote') })
  expect(await projectLine()).toBe(`✓ Project .claude/tiergear.json: ${summary}`)
})

test('init leaves an existing file as it is', async () => {
  const { world, file } = await emptyWorld()
  world.write(FILE, 'mine')

  expect(await tiergear(world, ['init'])).toMatchObject({ code: 1, stderr: expect.stringContaining('already exists') })
  expect(readFileSync(file, 'utf8')).toBe('mine')
})

test('init writes nothing through a link, with --print, or for an unknown example', async () => {
  const { world, file } = await emptyWorld()

  expect(JSON.parse((await tiergear(world, ['init', 'main-flow', '--print'])).stdout)).toHaveProperty('stages')
  expect(await tiergear(world, ['init', 'other'])).toMatchObject({ code: 2 })
  mkdirSync(join(world.project, '.claude'))
  symlinkSync(join(world.home, 'elsewhere'), file)
  expect(await tiergear(world, ['init'])).toMatchObject({ code: 1 })
  expect(existsSync(join(world.home, 'elsewhere'))).toBe(false)
})

test('doctor says why a file is off, and does not wait on a pipe', async () => {
  const [faulty, piped] = [await emptyWorld(), await emptyWorld()]
  faulty.world.write(FILE, { floor: '\u001b[2J' })
  mkdirSync(join(piped.world.project, '.claude'))
  execFileSync('mkfifo', [piped.file])

  expect(await faulty.projectLine()).toMatch(/^✗ Project [ -~]* is ignored: floor must be one of [ -~]*$/)
  expect(await piped.projectLine()).toContain('it is not a regular file')
})
