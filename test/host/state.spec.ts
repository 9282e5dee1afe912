import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { startJudge } from '../doubles/systemone'
import { play, print, startHeadless } from '../rig/headless'
import { startTerminal, turnEnds } from '../rig/terminal'
import { carefulWorld } from '../rig/test-world'
import { until } from '../rig/world'
import { EASY, HARD } from './prompts'

const STATE = '.local/state/tiergear'
const DAY = 24 * 3_600_000
const readJson = path => JSON.parse(readFileSync(path, 'utf8'))
const statusOf = (world, id) => readJson(join(world.home, STATE, 'status', `${id}.json`))
const decisionsOf = (world, id) => world.log(id).filter(line => line.type === 'decision')

function storeFile(world) {
  const folder = join(world.home, '.claude/plugins/store')

  return join(
    folder,
    readdirSync(folder).find(name => /^tiergear.*\.json$/.test(name)),
  )
}

it('has its log, status and record on disk when a -p run exits, with no prompt in the files', async () => {
  const world = await carefulWorld()
  const { session_id: id } = JSON.parse((await print(world, HARD, ['--output-format', 'json'])).stdout)
  expect(decisionsOf(world, id)).toMatchObject([{ by: 'judge', change: 'set', tier: 'deep', effort: 'high' }])
  expect(statusOf(world, id)).toMatchObject({ state: 'auto', tier: 'deep', model: 'opus', effort: 'high' })
  expect(statusOf(world, id).line).toMatch(/^tiergear · deep \d\.\d\d → opus\/high$/)
  expect(readJson(storeFile(world))[`session:${id}`]).toMatchObject({ routing: { session: { tier: 'deep' } } })
  expect(JSON.stringify([world.log(id), statusOf(world, id), readJson(storeFile(world))])).not.toContain('limiter')
})

describe('the tier survives', () => {
  it('a compaction', async () => {
    const world = await carefulWorld()
    await play(world, ['hi', HARD, '/compact', 'continue'])
    expect(world.routes().at(-1)).toBe('opus/high')
  })

  it('a resume, with its streak and its log', async () => {
    const world = await carefulWorld()
    const { id } = await play(world, [HARD, EASY])
    await play(world, [EASY], ['--resume', id])
    expect(world.routes()).toEqual(['opus/high', 'opus/high', 'opus/medium'])
    expect(decisionsOf(world, id).map(line => line.reason)).toEqual(['first turn', 'easier step 1/2', 'easier step'])
  })

  it('a reload of the plugin', async () => {
    const world = await carefulWorld({ env: { CLAUDE_CODE_PLUGIN_DIR_WATCH: '1' } })
    const session = startHeadless(world)
    await session.say(HARD)
    await session.say(EASY)
    const register = join(world.plugin, 'hooks/register.ts')
    const greeting = "on('session.start', async ($, e, next) => {\n$.ui.log('loaded again')"
    writeFileSync(
      register,
      readFileSync(register, 'utf8').replace("on('session.start', async ($, e, next) => {", () => greeting),
    )
    await session.say('/reload-plugins')
    await until(() => session.notices().includes('loaded again'))
    await session.say(EASY)
    expect(world.routes()).toEqual(['opus/high', 'opus/high', 'opus/medium'])
  })
})

describe('a resumed conversation', () => {
  it('with no record is not a first turn', async () => {
    const world = await carefulWorld()
    const withPlugin = world.args.splice(0, 2)
    const { id } = await play(world, [HARD])
    world.args.push(...withPlugin)
    await play(world, [EASY], ['--resume', id])
    expect(world.routes()).toEqual(['opus/medium', 'opus/low'])
  })

  it.each([
    ['as it was', [], () => undefined],
    ['as a fork', ['--fork-session'], () => undefined],
    ['with a corrupt store', [], world => writeFileSync(storeFile(world), '{"session:')],
  ])('that ended on Haiku still has Opus for hard work: %s', async (_, args, damage) => {
    const world = await carefulWorld()
    const { id } = await play(world, ['hi'])
    damage(world)
    await play(world, [HARD], ['--resume', id, ...args])
    expect(world.routes()).toEqual(['haiku/low', 'opus/high'])
  })

  it("keeps a launch's ceiling in a fork, and in a fork of that", async () => {
    const world = await carefulWorld()
    const floor = { worktree: world.project, tier: 'quick', ceiling: 'standard', createdAt: Date.now() }
    world.write(`home/${STATE}/floors/a.json`, floor)
    const { id } = await play(world, ['hi'])
    const fork = await play(world, [HARD], ['--resume', id, '--fork-session'])
    await play(world, [HARD], ['--resume', fork.rows.at(-1)?.session_id, '--fork-session'])
    expect(world.routes()).toEqual(['sonnet/low', 'sonnet/medium', 'sonnet/medium'])
  })

  it('that was manual gives the judge the first prompt after a pick as the task, and nothing before it', async () => {
    const judge = await startJudge({ turns: [{ tier: { standard: 0.96 } }] })
    const world = await carefulWorld({ options: { judge: 'kev', judgeBaseUrl: judge.url, turnTimeoutMs: 8000 } })
    const { id } = await play(world, ['old task', '/tiergear manual', 'by hand'])
    await play(world, ['/tiergear deep'], ['--resume', id])
    await play(world, ['new task', 'more'], ['--resume', id])
    const [first, second] = judge.requests.slice(-2).map(request => request.body.state)
    expect([first, second.first_prompt]).toEqual([{ next_prompt: 'new task' }, 'new task'])
  })

  it.each([
    ['Haiku', 'hi'],
    ['Opus', HARD],
  ])('that ended on %s starts over on its own model at each /clear', async (_, first) => {
    const world = await carefulWorld()
    const { id } = await play(world, [first])
    await play(world, ['/clear', HARD, '/clear', '/clear', 'hi'], ['--resume', id])
    expect(world.routes().slice(1)).toEqual(['opus/high', 'haiku/low'])
  })

  it('is not left on the model of the one that was resumed before it', async () => {
    const world = await carefulWorld()
    const [hard, easy] = [await play(world, [HARD]), await play(world, ['hi'])]
    const terminal = await startTerminal(world)
    await terminal.submit(`/resume ${easy.id}`)
    await turnEnds(terminal, 'haiku/low · unchanged (resumed)')
    await terminal.submit(`/resume ${hard.id}`)
    await turnEnds(terminal, 'opus/high · unchanged (resumed)')
    await terminal.submit('carry on')
    expect(await until(() => world.routes()[2])).toBe('opus/high')
  })

  it('stays on a model named for it', async () => {
    const world = await carefulWorld()
    const { id } = await play(world, ['hi'])
    await play(world, [HARD], ['--resume', id, '--model', 'haiku'])
    expect(world.routes()[1]).toMatch(/^haiku/)
  })

  it('keeps the newest 1,000 lines of its log, past a damaged one', async () => {
    const world = await carefulWorld()
    const { id } = await play(world, [HARD])
    const file = join(world.home, STATE, 'decisions', `${id}.jsonl`)
    appendFileSync(file, `${'{"type":"old","at":1}\n'.repeat(1200)}{"type":"dec`)
    await play(world, [EASY], ['--resume', id])
    const lines = readFileSync(file, 'utf8').trimEnd().split('\n')
    expect(lines).toHaveLength(1000)
    expect(JSON.parse(lines.findLast(line => line.includes('"decision"')))).toMatchObject({ reason: 'easier step 1/2' })
  })
})

it('drops session records that are over a week old or beyond the newest 200', async () => {
  const world = await carefulWorld()
  await play(world, ['hi'])
  const aged = (name, age) => [`session:${name}`, { savedAt: Date.now() - age }]
  const recent = Array.from({ length: 205 }, (_, index) => aged(index, DAY + index * 1000))
  writeFileSync(storeFile(world), JSON.stringify(Object.fromEntries([...recent, aged('old', 8 * DAY)])))
  const { id } = await play(world, ['hi'])
  const kept = Object.keys(readJson(storeFile(world))).filter(key => key.startsWith('session:'))
  expect(kept.sort()).toEqual([...recent.slice(0, 199).map(([key]) => key), `session:${id}`].sort())
})

it('follows a launch floor and ceiling, and passes over an expired or damaged one', async () => {
  const world = await carefulWorld()
  const floor = { worktree: world.project, tier: 'quick', ceiling: 'standard', createdAt: Date.now() }
  world.write(`home/${STATE}/floors/a.json`, '{"worktree":')
  world.write(`home/${STATE}/floors/b.json`, { ...floor, tier: 'max', createdAt: Date.now() - DAY })
  world.write(`home/${STATE}/floors/c.json`, floor)
  await play(world, ['hi', HARD])
  expect(world.routes()).toEqual(['sonnet/low', 'sonnet/medium'])
})

it('keeps sixteen sessions on one HOME apart', async () => {
  const world = await carefulWorld()
  const tiers = Array.from({ length: 16 }, (_, index) => (index % 2 ? 'deep' : 'trivial'))
  const sessions = await Promise.all(tiers.map(tier => play(world, Array(2).fill(tier === 'deep' ? HARD : 'hi'))))
  const store = readJson(storeFile(world))
  for (const [index, { id }] of sessions.entries()) {
    const routes = world.main().filter(({ headers }) => headers['x-claude-code-session-id'] === id)
    expect(routes.map(({ route }) => route)).toEqual(Array(2).fill(index % 2 ? 'opus/high' : 'haiku/low'))
    expect([statusOf(world, id).tier, store[`session:${id}`]?.routing.session.tier]).toEqual([
      tiers[index],
      tiers[index],
    ])
    expect(decisionsOf(world, id)).toHaveLength(2)
  }
}, 180_000)
