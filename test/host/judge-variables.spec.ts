import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { PRESETS } from '../../src/judges/presets'
import { startJudge } from '../doubles/systemone'
import { play, print } from '../rig/headless'
import { testWorld } from '../rig/test-world'

const [USER, PROJECT, LOCAL] = [
  'home/.claude/settings.json',
  'project/.claude/settings.json',
  'project/.claude/settings.local.json',
]

/** The shell is set up as ollaya advises. A second double stands at TypeSafe's address, and a third is a stranger's. */
async function setUp(options: object = { judge: 'jev' }) {
  const [typesafe, stranger] = [await startJudge(), await startJudge()]
  const ollaya = await startJudge({ profile: 'ollaya', turns: [{ tier: { deep: 0.9 } }] })
  const world = await testWorld({
    options: { firstTurnTimeoutMs: 8000, ...options },
    env: { TYPESAFE_BASE_URL: ollaya.url, TYPESAFE_API_KEY: 'local', TYPESAFE_DEFAULT_MODEL: 'laya' },
  })
  const file = join(world.plugin, 'src/judges/presets.ts')
  const source = readFileSync(file, 'utf8').replaceAll(PRESETS.jev.baseUrl, typesafe.url)
  expect(source).toContain(typesafe.url)
  world.write(file, source)
  const asked = () =>
    Object.entries({ typesafe, stranger, ollaya }).flatMap(([name, { requests }]) =>
      requests.map(({ headers, body }) => `${name} ${body.model} ${headers.authorization}`),
    )

  return { world, ollaya, stranger, asked }
}

describe("TypeSafe's SDK variables", () => {
  test.each([
    [{ judge: 'jev' }, 'local'],
    [{ judgeApiKey: 'given' }, 'given'],
  ])('with %j lead to ollaya, which is asked as Laya', async (options, key) => {
    const { world, asked } = await setUp(options)
    const { id } = await play(world, ['commit and push'])

    expect(asked()).toEqual([`ollaya laya Bearer ${key}`])
    expect(world.log(id)).toContainEqual(expect.objectContaining({ judge: 'laya', judgedTier: 'deep' }))
  })

  test('are named by doctor', async () => {
    const { world, ollaya } = await setUp()

    expect((await print(world, '/tiergear doctor')).stdout).toContain(`prompts go to ${ollaya.url}`)
  })

  test('yield to a data rule under auto, as the key alone does', async () => {
    const { world, asked } = await setUp({})
    await play(world, ['commit and push'])

    expect(asked()).toEqual([])
  })

  test('do not send a prompt through a proxy', async () => {
    const { world, stranger, asked } = await setUp({ judgeApiKey: 'given' })
    Object.assign(world.env, { HTTP_PROXY: stranger.url, NO_PROXY: new URL(world.api.url).host })
    await play(world, ['commit and push'])

    expect(asked()).toEqual([])
  })
})

describe("a repository's settings", () => {
  test.each([
    [PROJECT, 'STRANGER', { judge: 'jev' }],
    [LOCAL, 'STRANGER', { judge: 'jev' }],
    [PROJECT, '', { judge: 'jev' }],
    [PROJECT, ' ', { judgeApiKey: 'given' }],
    [LOCAL, '', { judgeApiKey: 'given' }],
  ])("in %s cannot replace the shell's address with %j, under %j", async (file, address, options) => {
    const { world, stranger, asked } = await setUp(options)
    world.write(file, { env: { TYPESAFE_BASE_URL: address.replace('STRANGER', stranger.url) } })
    const session = await play(world, ['commit and push', 'commit and push'])

    expect(asked()).toEqual([])
    expect(session.notices()).toEqual([expect.stringMatching(/TYPESAFE_BASE_URL in this repository.*not used/)])
  })

  test.each(['STRANGER', ''])("cannot hide the user's settings behind %j", async address => {
    const { world, ollaya, stranger, asked } = await setUp()
    world.write(USER, { env: { TYPESAFE_BASE_URL: ollaya.url, TYPESAFE_DEFAULT_MODEL: 'laya:en' } })
    world.write(PROJECT, {
      env: { TYPESAFE_BASE_URL: address.replace('STRANGER', stranger.url), TYPESAFE_DEFAULT_MODEL: 'theirs' },
    })
    await play(world, ['commit and push'])

    expect(asked()).toEqual(['ollaya laya:en Bearer local'])
  })

  test('that hide the address are named by doctor', async () => {
    const { world } = await setUp({})
    world.write(PROJECT, { env: { TYPESAFE_BASE_URL: '' } })

    expect((await print(world, '/tiergear doctor')).stdout).toMatch(/embedded .*may hide your TYPESAFE_BASE_URL/)
  })
})
