import { execFileSync } from 'node:child_process'
import { describe, expect, it } from 'vitest'
import { useCli } from '../rig/cli'
import { HAS_GIT } from '../rig/git'
import { ALLOW_TOOLS, startHeadless } from '../rig/headless'
import { startTerminal, turnEnds } from '../rig/terminal'
import { testWorld } from '../rig/test-world'
import { until, type World } from '../rig/world'
import { bash, delegate, type Job, RENAME, rejection, SEARCH, write } from './delegating'

const tiergear = useCli()

const EDITING: Job = { prompt: RENAME, replies: project => [write(`${project}/sum.js`, 'let total = 0\n')] }
const SKIPPED = rejection('sum.test.js now skips its only test.')

function commitSum(world: World) {
  world.write('project/sum.js', 'let tmp = 0\n')
  world.write('project/dirty.js', 'clean\n')
  const git = (...args: string[]) => execFileSync('git', args, { cwd: world.project, env: world.env })
  git('init', '-q')
  git('add', '.')
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start')
  world.write('project/dirty.js', 'the user was here\n')
}

describe('what is verified', () => {
  it("has Haiku review a moved-down subagent's changes, and says nothing of an approval", async () => {
    const { reviews, routesOf, linesOf, toldParent } = await delegate({ jobs: [EDITING] })

    expect(routesOf()).toEqual(['haiku/low', 'haiku/low'])
    expect(reviews()).toMatchObject([{ model: expect.stringContaining('haiku') }])
    expect(JSON.parse(reviews()[0]?.input ?? '')).toMatchObject({
      task: expect.stringContaining(RENAME),
      changes: [{ file: expect.stringContaining('sum.js'), diff: expect.stringContaining('let total = 0') }],
      report: 'Done.',
    })
    expect(linesOf()[1]).toMatchObject({ type: 'verdict', verdict: 'approved' })
    expect(toldParent()).not.toContain('verifier')
  })

  it('skips a subagent that kept its model, one that only read, and one that only ran the tests', async () => {
    const { reviews } = await delegate({
      jobs: [
        { ...EDITING, odds: { deep: 1 } },
        { ...SEARCH, replies: () => [bash('ls')] },
        { prompt: 'Run the tests.', replies: () => [bash('node --test')] },
      ],
    })

    expect(reviews()).toEqual([])
  })

  it.each([
    ['all', { ...EDITING, input: { model: 'opus' } }, 1],
    ['off', EDITING, 0],
    ['movedDown', { ...EDITING, type: 'tiergear:builder' }, 1],
  ])('follows the option %s', async (verifier, job, count) => {
    expect((await delegate({ jobs: [job], options: { verifier } })).reviews()).toHaveLength(count)
  })

  it.runIf(HAS_GIT)(
    "blames neither a dirty file nor a parallel agent's, sees a shell edit, and masks a key",
    async () => {
      const key = `sk-${'a1B2c3D4'.repeat(5)}`
      const { reviews, world, session } = await delegate({
        prepare: commitSum,
        jobs: [
          { prompt: RENAME, replies: () => [bash('sed -i s/tmp/total/ sum.js'), { text: 'Done.', delayMs: 500 }] },
          { prompt: 'Add a file.', replies: project => [write(`${project}/other.js`, `const id = '${key}'\n`)] },
        ],
      })
      const [first, second] = [0, 1].map(job => reviews().find(({ input }) => input.includes(`(job ${job})`))?.input)

      expect(first).toContain('sed -i s/tmp/total/ sum.js')
      expect(first).not.toMatch(/other\.js|dirty\.js|the user was here/)
      expect(second).toContain("const id = '[REDACTED]'")
      expect(second).not.toMatch(/sum\.js|dirty\.js/)
      expect(JSON.stringify(world.log(session.id))).not.toMatch(/sum\.js|other\.js|total\//)
    },
  )

  it.runIf(HAS_GIT)('shows the diff of a shell edit where Claude Code records one', async () => {
    const { reviews } = await delegate({
      prepare: commitSum,
      settings: { bashEditDiffEnabled: true },
      jobs: [{ prompt: RENAME, replies: () => [bash('sed -i s/tmp/total/ sum.js')] }],
    })

    expect(reviews()[0]?.input).toContain('-let tmp = 0\\n+let total = 0')
    expect(reviews()[0]?.input).not.toContain('dirty.js')
  })
})

describe('a rejection', () => {
  it('sends the subagent back with the objections, on the same tier', async () => {
    const { requestsOf, linesOf, toldParent } = await delegate({ jobs: [EDITING], reviews: [SKIPPED] })

    expect(requestsOf()[2]).toMatchObject({ route: 'haiku/low', input: expect.stringContaining('skips its only test') })
    expect(linesOf().map(({ verdict }) => verdict)).toEqual([undefined, 'rejected', 'approved', undefined])
    expect(toldParent()).not.toContain('verifier')
  })

  it.each([false, true])('goes up a tier the second time, then tells the parent (background: %s)', async background => {
    const { world, session, requestsOf, routesOf, linesOf, toldParent } = await delegate({
      jobs: [{ ...EDITING, input: { run_in_background: background } }],
      reviews: [SKIPPED, rejection('It still does.'), rejection('Now the test is gone.')],
    })

    expect(routesOf()).toEqual(['haiku/low', 'haiku/low', 'haiku/low', 'sonnet/low'])
    expect(requestsOf()[3]?.input).toContain('It still does.')
    expect(toldParent()).toMatch(/rejected this agent's changes 3 times.*Now the test is gone/)
    expect(
      linesOf()
        .map(({ type }) => type)
        .join(' '),
    ).toBe('delegation verdict verdict escalation verdict delegationEnd')
    expect(JSON.stringify(world.log(session.id))).not.toMatch(/only test|still does|is gone/)
  })

  it('tells the parent the second time when there is no tier to go up to', async () => {
    const { routesOf, toldParent } = await delegate({
      options: { maxTier: 'trivial' },
      jobs: [EDITING],
      reviews: [SKIPPED, SKIPPED],
    })

    expect(routesOf()).toEqual(Array(3).fill('haiku/low'))
    expect(toldParent()).toContain("rejected this agent's changes 2 times")
  })
})

describe('a verifier that cannot answer', () => {
  it('passes its objection on when the subagent dies before answering it', async () => {
    const { toldParent } = await delegate({
      jobs: [{ ...EDITING, input: { run_in_background: true } }],
      reviews: [SKIPPED],
      script: ({ kind, input }) => (kind === 'subagent' && input.includes('rejected') ? { status: 403 } : undefined),
    })

    expect(toldParent()).toMatch(/unverified.*ended early.*skips its only test/)
  })

  it.each([
    ['an error', { status: 400 }, false],
    ['no verdict', { text: 'Looks fine to me.' }, true],
  ])('lets the result pass, marked unverified, after %s', async (_, reply, background) => {
    const { routesOf, linesOf, toldParent } = await delegate({
      jobs: [{ ...EDITING, input: { run_in_background: background } }],
      reviews: Array(9).fill(reply),
    })

    expect(routesOf()).toHaveLength(2)
    expect(linesOf()[1]).toMatchObject({ verdict: 'unverified' })
    expect(toldParent()).toMatch(/changes are unverified[\s\S]*Done\./)
  })
})

describe('near a usage limit', () => {
  // The loopback API has no usage windows, so a second plugin reports one.
  const SPENT = `export const register = on => {
    on('session.usage', async ($, e, next) => {
      const { value } = await next(e)

      return { value: { ...value, rateLimits: [{ kind: 'five_hour', percentUsed: 95 }] } }
    })
  }`

  it("asks neither a second opinion nor the verifier, and escalates no higher than the session's own", async () => {
    const asking = { text: 'NEEDS ESCALATION: lost.' }
    const { world, routesOf, toldParent } = await delegate({
      options: { judge: 'auto' },
      prepare(world) {
        world.write('spent/.claude-plugin/plugin.json', { name: 'spent', version: '1.0.0' })
        world.write('spent/hooks/hooks.json', { modules: ['./register.ts'] })
        world.write('spent/hooks/register.ts', SPENT)
        world.args.push('--plugin-dir', `${world.root}/spent`)
      },
      jobs: [
        { ...EDITING, type: 'tiergear:grunt' },
        { ...SEARCH, replies: () => Array(9).fill(asking) },
        { prompt: 'Qwxzt vrbnk plgmh zzkrt wqpfd xkcvb.' },
      ],
    })

    expect(world.api.requests.filter(({ kind }) => kind === 'side')).toEqual([])
    expect(toldParent()).toMatch(/unverified.*near a usage limit/)
    expect(routesOf(1)).toEqual(['haiku/medium', 'sonnet/medium', 'opus/medium'])
  })
})

it('still routes and verifies a background subagent after /clear', async () => {
  const world = await testWorld()
  const input = { description: 'Task', prompt: RENAME, subagent_type: 'tiergear:builder', run_in_background: true }
  const steps = () => world.api.requests.filter(({ kind }) => kind === 'subagent')
  let isCleared = false
  world.api.script = async ({ kind }) => {
    if (kind === 'main') return world.main().length === 1 ? { tools: [{ name: 'Agent', input }] } : undefined
    if (kind === 'side') return SKIPPED
    await until(() => isCleared)

    return steps().length === 1 ? write(`${world.project}/sum.js`, 'total') : undefined
  }
  const session = startHeadless(world, ALLOW_TOOLS)
  await session.say('[deep] Hand this out.')
  await until(() => steps().length)
  await session.say('/clear')
  isCleared = true
  const told = await until(() => world.main()[2])

  expect(told.input).toContain("verifier rejected this agent's changes 3 times")
  expect(steps().map(({ route }) => route)).toEqual([...Array(3).fill('sonnet/medium'), 'opus/high'])
})

describe('what is shown', () => {
  it('sums the subagents up in stats', async () => {
    const { world } = await delegate({ jobs: [EDITING, SEARCH], reviews: [SKIPPED, SKIPPED] })
    const { delegations, savings } = JSON.parse((await tiergear(world, ['stats', '--json'])).stdout)

    expect(delegations).toMatchObject({
      count: 2,
      tiers: { trivial: 1, quick: 1 },
      agents: { Explore: 1, 'general-purpose': 1 },
      verifier: { verified: 1, approved: 1, rejections: 2 },
      escalations: { rejected: 1 },
      savings: { requests: 5 },
    })
    expect(delegations.savings.overhead).toBeGreaterThan(0)
    expect(delegations.savings.saving).toBeGreaterThan(0)
    expect(savings.saving).toBeCloseTo(delegations.savings.saving, 6)
    expect((await tiergear(world, ['stats'])).stdout).toMatch(/Subagents: 2[\s\S]*1 approved[\s\S]*savings: saved \$/)
  })

  it('lists a subagent and its escalation in the pane', async () => {
    const world = await testWorld()
    const input = { description: 'Task', prompt: 'Find it.', subagent_type: 'Explore', run_in_background: false }
    world.api.script = ({ kind, model }) => {
      if (kind === 'main')
        return world.main().length === 1 ? { tools: [{ name: 'Agent', input }] } : { text: 'All over.' }

      return kind === 'subagent' && /haiku/.test(model) ? { text: 'NEEDS ESCALATION: lost.' } : undefined
    }
    const terminal = await startTerminal(world, ALLOW_TOOLS)
    await terminal.submit('[deep] Hand this out.')
    await turnEnds(terminal, 'All over.')
    await terminal.submit('/tiergear')

    await terminal.sees(/Subagents[\s\S]*Explore quick \(search\) → haiku\/medium[\s\S]*sonnet\/medium/)
  })
})

it.each([
  ['only rebuts the objection', { text: 'The verifier is mistaken.' }],
  ['then fails', { status: 400 }],
])('gives the parent the report of a subagent that is sent back and %s', async (_, reply) => {
  const { toldParent } = await delegate({
    jobs: [
      {
        prompt: RENAME,
        replies: project => [
          write(`${project}/sum.js`, 'x'),
          { text: 'Renamed in 3 places.' },
          ...Array(9).fill(reply),
        ],
      },
    ],
    reviews: [rejection('sum.js is wrong.')],
  })

  expect(toldParent()).toContain('Renamed in 3 places.')
})
