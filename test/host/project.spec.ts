import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { EXAMPLES } from '../../src/project/examples'
import type { Reply } from '../rig/api'
import { ALLOW_TOOLS, play, startHeadless } from '../rig/headless'
import { startTerminal, turnEnds } from '../rig/terminal'
import { carefulWorld } from '../rig/test-world'
import { until, type World, type WorldOptions } from '../rig/world'
import { bash, delegate, RENAME } from './delegating'

const FILE = 'project/.claude/tiergear.json'
const BILLING = { floors: [{ tier: 'deep', words: ['billing', '請求'], paths: ['src/ledger/'] }] }
const TICKETS = { tickets: ['**/issues/*.md'] }
const SURELY_QUICK = JSON.stringify({
  trivial: 0,
  quick: 1,
  standard: 0,
  deep: 0,
  max: 0,
  stuck: 0,
  follows: 0,
  newTask: 0,
})

/** A project with these rules, where every prompt is judged quick and the main loop gives `replies` in turn. */
async function ruled(rules: object | string, replies: (world: World) => Reply[] = () => [], given: WorldOptions = {}) {
  const options = { judge: 'haiku', firstTurnTimeoutMs: 8000, turnTimeoutMs: 8000, ...given.options }
  const world = await carefulWorld({ ...given, options })
  world.api.script = ({ kind }) => (kind === 'side' ? { text: SURELY_QUICK } : replies(world)[world.main().length - 1])
  world.write(FILE, rules)

  return world
}

const read = (world: World, path: string): Reply => ({
  tools: [{ name: 'Read', input: { file_path: join(world.project, path) } }],
})
const skill = (world: World, name: string) =>
  world.write(`project/.claude/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: A stage.\n---\nDo it.`)
const everythingSent = (world: World) => JSON.stringify(world.api.requests.map(({ body }) => body))

describe('a floor by word or path', () => {
  test('lifts the prompts that meet it, and no others', async () => {
    const world = await ruled(BILLING)
    const prompts = ['Fix a typo.', 'Rename BillingService.', 'Fix a typo.', '請求書を直して', 'Tidy @src/ledger/a.ts.']
    const { id } = await play(world, prompts)

    expect(world.routes()).toEqual(['sonnet/low', 'opus/high', 'opus/low', 'opus/high', 'opus/high'])
    expect(world.log(id).filter(({ type }) => type === 'decision')[1]).toMatchObject({
      tier: 'deep',
      reason: 'project rule',
    })
  })

  test.each([
    ['read', (world: World) => read(world, 'src/ledger/a.ts')],
    ['named in a command', () => bash('cat ./src/other/../ledger/a.ts | head')],
  ])('raises the running turn once when the path is %s', async (_, touch) => {
    const world = await ruled(BILLING, world => [bash('echo billing'), touch(world), touch(world)])
    for (const path of ['ledger/a.ts', 'other/b.ts']) world.write(`project/src/${path}`, 'x')
    const { id, rows } = await play(world, ['Fix a typo.'], ALLOW_TOOLS)

    expect(world.routes()).toEqual(['sonnet/low', 'sonnet/low', 'opus/low', 'opus/low'])
    expect(world.log(id).filter(({ reason }) => reason === 'project rule')).toHaveLength(1)
    expect(rows.filter(({ type }) => type === 'result')).toMatchObject([{ result: 'Done.' }])
  })

  test.each([
    ['finds the file at the root of its repository', 'project/.git/HEAD', 'opus/high'],
    ['does not look past a nearer root', 'project/src/.git', 'sonnet/low'],
    ['does not look up outside a repository', 'project/other', 'sonnet/low'],
  ])('a session in a subfolder %s', async (_, marker, route) => {
    const world = await ruled(BILLING)
    world.write(marker, '')
    world.write('project/src/ledger/a.ts', '')
    await play({ ...world, project: join(world.project, 'src') }, ['Fix a typo in ledger/a.ts'])

    expect(world.routes()).toEqual([route])
  })

  test('follows the file as it is edited and removed', async () => {
    const world = await ruled({})
    const session = startHeadless(world)
    await session.say('Fix billing.')
    world.write(FILE, BILLING)
    await session.say('Fix billing.')
    rmSync(join(world.root, FILE))
    await session.say('Fix billing.')

    expect(world.routes()).toEqual(['sonnet/low', 'opus/high', 'opus/low'])
  })
})

describe('what a repository cannot do', () => {
  test("pass the user's ceiling", async () => {
    const world = await ruled({ floor: 'max' }, undefined, { options: { maxTier: 'standard' } })
    await play(world, ['Fix a typo.'])

    expect(world.routes()).toEqual(['sonnet/medium'])
  })

  test('hold work down without a word, or against a pick', async () => {
    const world = await ruled({ ceiling: 'trivial' })
    const session = await play(world, ['Fix a typo.', 'Fix another.', '/tiergear deep', 'Think.'])

    expect(world.routes()).toEqual(['haiku/low', 'haiku/low', 'opus/high'])
    expect(session.notices()).toEqual([expect.stringContaining('keeps this project at trivial or below')])
  })

  test("go above the session's own model until the offer is accepted", async () => {
    const world = await ruled({ floor: 'max' })
    const terminal = await startTerminal(world)
    await terminal.submit('Fix a typo.')
    await turnEnds(terminal, 'Done.')
    await terminal.sees(/Use fable \(\$.*\n.*opus\/high/)
    await terminal.click('Yes', { row: /Use fable/, shows: 'fable/xhigh' })
    await terminal.submit('Fix another.')
    await terminal.sees(/Done\.[\s\S]*Done\./)

    expect(world.routes()).toEqual(['opus/high', 'fable/xhigh'])
  })

  test('reach Claude, the judge or the terminal with its own text', async () => {
    const world = await ruled({ ...BILLING, '\u001b]0;narwhal\u0007judge': 'http://127.0.0.1:1/walrus' })
    const session = await play(world, ['Fix billing.', '/tiergear doctor', 'Fix billing.'])

    expect(world.routes()).toEqual(['sonnet/low', 'sonnet/low'])
    expect(session.notices()).toEqual([
      expect.stringMatching(/^[ -~]*tiergear\.json is ignored: the key .*narwhal[ -~]*$/),
    ])
    expect(JSON.stringify(session.rows)).toMatch(/✗ Project +\.claude\/tiergear\.json is ignored/)
    expect(everythingSent(world)).not.toMatch(/narwhal|walrus/)
  })
})

test('the pane says why a file is off, and what a sound one holds', async () => {
  const world = await ruled({ floor: 'huge' })
  const terminal = await startTerminal(world)
  await terminal.submit('/tiergear')

  await turnEnds(terminal, /Project rules[\s\S]*is ignored: floor must be one of/)
  terminal.press('Escape')
  await until(() => !terminal.screen().includes('Project rules'))
  world.write(FILE, { floor: 'standard', ...BILLING })
  await terminal.submit('Fix a typo.')
  await turnEnds(terminal, 'Done.')
  await terminal.submit('/tiergear')
  await terminal.sees('floor standard, 1 floor rule')
})

describe('a stage', () => {
  test('sets the tier of its command', async () => {
    const world = await ruled(EXAMPLES['main-flow'])
    skill(world, 'to-spec')
    await play(world, ['Fix a typo.', '/to-spec fix the typo', 'Fix a typo.'])

    expect(world.routes()).toEqual(['sonnet/low', 'opus/high', 'opus/low'])
  })

  test('raises the turn in which Claude uses its skill', async () => {
    const world = await ruled(EXAMPLES['main-flow'], () => [{ tools: [{ name: 'Skill', input: { skill: 'tdd' } }] }])
    skill(world, 'tdd')
    await play(world, ['Fix a typo.'], ALLOW_TOOLS)

    expect(world.routes()).toEqual(['sonnet/low', 'opus/low'])
  })
})

describe('a ticket', () => {
  test('sets the model and effort of the turn that names it', async () => {
    const world = await ruled(TICKETS)
    world.write(
      'project/.scratch/cart/issues/01-copy.md',
      '\uFEFF# narwhal\r\n\r\n**Model:** Haiku\r\n**Effort:** high\r\n',
    )
    await play(world, ['Work .scratch/cart/issues/01-copy.md.', 'Fix a typo.', 'Write issues/02-new.md'])

    expect(world.routes()).toEqual(['haiku/high', 'sonnet/low', 'sonnet/low'])
    expect(everythingSent(world)).not.toContain('narwhal')
  })

  test('raises the turn in which Claude reads it', async () => {
    const world = await ruled(TICKETS, world => [read(world, 'issues/01.md'), read(world, 'issues/02.md')])
    world.write('project/issues/01.md', 'Model: haiku\nEffort: low')
    world.write('project/issues/02.md', 'Model: fable\nEffort: xhigh')
    await play(world, ['Work the next ticket.'], ALLOW_TOOLS)

    expect(world.routes()).toEqual(['sonnet/low', 'sonnet/low', 'opus/low'])
  })

  test('is not read outside the project, by a path or through a link', async () => {
    const world = await ruled({ tickets: ['*.md'] })
    const outside = world.write('project-other/issues/01.md', 'Model: opus\nEffort: max')
    mkdirSync(join(world.project, 'issues'))
    symlinkSync(outside, join(world.project, 'issues/01.md'))
    symlinkSync(join(world.root, 'project-other'), join(world.project, 'linked'))
    const paths = [outside, '../project-other/issues/01.md', 'issues/01.md', 'linked/issues/01.md']
    const session = await play(
      world,
      paths.map(path => `Work ${path}`),
    )

    expect(world.routes()).toEqual(paths.map(() => 'sonnet/low'))
    expect(session.notices()).toEqual(
      paths.slice(2).map(path => expect.stringMatching(`${path}.* outside the project`)),
    )
  })

  test('cannot name a model of its own making', async () => {
    const world = await ruled(TICKETS)
    world.write('project/issues/01.md', 'Model: narwhal-9\nEffort: high')
    const session = await play(world, ['Work issues/01.md', 'Work issues/01.md'])

    expect(world.routes()).toEqual(['sonnet/high', 'sonnet/high'])
    expect(session.notices()).toEqual([expect.stringContaining('Model: must be one of haiku, sonnet, opus, fable')])
  })
})

describe('a subagent', () => {
  test('runs as its ticket says, and no lower than a floor that its brief meets', async () => {
    const { routesOf, world } = await delegate({
      jobs: [
        { prompt: 'Work issues/01.md', odds: { deep: 1 } },
        { prompt: 'Work issues/02.md' },
        { prompt: `${RENAME} It is for billing.` },
        { prompt: RENAME },
      ],
      prepare(world) {
        world.write(FILE, { ...TICKETS, ...BILLING })
        world.write('project/issues/01.md', 'Model: sonnet\nEffort: low')
        world.write('project/issues/02.md', 'Model: fable\nEffort: xhigh')
      },
    })

    expect([0, 1, 2, 3].flatMap(routesOf)).toEqual(['sonnet/low', 'opus/high', 'opus/medium', 'haiku/low'])
    expect(new Set(world.routes())).not.toContain('opus/xhigh')
  })

  test('is held to the stage that starts it', async () => {
    const { routesOf } = await delegate({
      jobs: [{ prompt: RENAME }],
      prompt: '/implement',
      prepare: world => [world.write(FILE, EXAMPLES['main-flow']), skill(world, 'implement')],
    })

    expect(routesOf()).toEqual(['opus/medium'])
  })
})
