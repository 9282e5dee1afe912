import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { ALLOW_TOOLS, play, startHeadless } from '../rig/headless'
import { testWorld } from '../rig/test-world'
import { until, type World } from '../rig/world'
import { bash, delegate, type Job, RENAME, SEARCH, write } from './delegating'

const XHIGH = ['--model', 'opus', '--effort', 'xhigh']
const DOUBTFUL: Job = { prompt: 'Look into it.', odds: { quick: 0.8, deep: 0.2 } }
const FAILING = bash('node --test missing.js')
const UNKNOWN_WORDS = 'Qwxzt vrbnk plgmh zzkrt wqpfd xkcvb jjhgt mnbvc trwqz.'

const define = (world: World, path: string, ...fields: string[]) =>
  world.write(path, ['---', 'description: A helper.', ...fields, '---', 'You help.'].join('\n'))

describe('where a subagent starts', () => {
  it('lowers a search, keeps a review, leaves a fork and a named model alone, and logs each', async () => {
    const { routesOf, linesOf } = await delegate({
      args: XHIGH,
      prompt: 'Hand this out.',
      env: { CLAUDE_CODE_FORK_SUBAGENT: '1' },
      jobs: [
        SEARCH,
        { prompt: 'Do a security review of the upload handler.', odds: { deep: 0.9, standard: 0.1 } },
        { type: 'fork', prompt: RENAME },
        { prompt: RENAME, input: { model: 'sonnet' } },
      ],
    })

    expect([0, 1, 2, 3].map(job => routesOf(job))).toEqual([
      ['haiku/medium'],
      ['opus/xhigh'],
      ['opus/xhigh'],
      ['sonnet/medium'],
    ])
    expect([0, 1, 2, 3].map(job => linesOf(job)[0]?.reason)).toEqual(['search', 'judged', 'fork', 'named'])
  })

  it('routes and logs eight at once, each on its own, with none of their words in the log', async () => {
    const kinds: Job[] = [
      SEARCH,
      { prompt: 'Rename the variable `tmp` to `total` in billing.js. No other edits.' },
      { type: 'Plan', prompt: 'Work out the steps for dark mode.' },
      DOUBTFUL,
    ]
    const replies = () => [{ ...bash('ls'), delayMs: 100 }]
    const jobs = [...kinds, ...kinds].map(job => ({ ...job, replies }))
    const { world, session, routesOf, linesOf } = await delegate({ jobs, args: XHIGH })

    for (const job of jobs.keys()) {
      const route = ['haiku/medium', 'sonnet/medium', 'opus/xhigh', 'opus/xhigh'][job % 4]
      expect(routesOf(job)).toEqual([route, route])
      expect(linesOf(job)).toMatchObject([
        { type: 'delegation', reason: ['search', 'sensitive work', 'deep work', 'low confidence'][job % 4] },
        { type: 'delegationEnd', totals: { requests: 2 } },
      ])
    }
    expect(JSON.stringify(world.log(session.id))).not.toMatch(/config file|billing|dark mode|Look into|Task/)
  })

  it('moves a plain edit down with the embedded judge alone, and keeps a brief that it cannot read', async () => {
    const jobs = [{ prompt: RENAME }, { prompt: UNKNOWN_WORDS }]
    const { world, routesOf } = await delegate({ jobs, options: { judge: 'embedded' } })

    expect([routesOf(0), routesOf(1)]).toEqual([[expect.stringMatching(/^(haiku|sonnet)/)], ['opus/medium']])
    expect(world.api.requests.filter(({ kind }) => kind === 'side')).toEqual([])
  })

  it('keeps its model when the judge fails', async () => {
    const script = ({ kind }) => (kind === 'side' ? { status: 400 } : undefined)
    const { routesOf, linesOf } = await delegate({ jobs: [{ prompt: RENAME }], script })

    expect([routesOf(), linesOf()[0]?.reason]).toEqual([['opus/medium'], 'no answer'])
  })

  it('starts no higher than it would have, in model or effort', async () => {
    const { routesOf } = await delegate({
      args: ['--model', 'sonnet', '--effort', 'low'],
      jobs: [
        SEARCH,
        { prompt: 'Audit the session handling.', odds: { deep: 1 } },
        { prompt: `${RENAME} It is payment code.` },
      ],
    })

    expect([0, 1, 2].flatMap(job => routesOf(job))).toEqual(['haiku/low', 'sonnet/low', 'sonnet/low'])
  })

  it("keeps what a definition names, even the parent's own model, and an effort that the call names", async () => {
    const { routesOf } = await delegate({
      prepare(world) {
        define(world, 'project/.claude/agents/team/a.md', 'name: pinned', 'model: opus')
        define(world, 'home/.claude/agents/b.md', 'name: free', 'model: inherit')
      },
      jobs: [
        { type: 'pinned', prompt: RENAME },
        { prompt: RENAME, input: { effort: 'high' } },
        { type: 'free', prompt: RENAME },
      ],
    })

    expect([routesOf(0), routesOf(1)]).toEqual([['opus/medium'], ['opus/high']])
    expect(routesOf(2)).toEqual(['haiku/low'])
  })

  it('routes a named model too under `all`', async () => {
    const jobs = [{ ...SEARCH, input: { model: 'opus' } }]

    expect((await delegate({ jobs, options: { subagents: 'all' } })).routesOf()).toEqual(['haiku/medium'])
  })

  it('changes and logs nothing under `off`', async () => {
    const { requestsOf, linesOf } = await delegate({ jobs: [SEARCH], options: { subagents: 'off' } })

    expect(requestsOf()).toMatchObject([{ route: 'opus/medium', input: expect.not.stringContaining('ESCALATION') }])
    expect(linesOf()).toEqual([])
  })

  it.each(['manual', 'off'])('changes nothing after /tiergear %s', async word => {
    const { routesOf } = await delegate({ jobs: [SEARCH], before: [`/tiergear ${word}`], prompt: 'Hand this out.' })

    expect(routesOf()).toEqual(['opus/medium'])
  })

  it('decides and logs in shadow mode, but neither applies nor verifies', async () => {
    const { routesOf, linesOf, reviews } = await delegate({
      options: { shadow: true, verifier: 'all' },
      jobs: [{ prompt: RENAME, replies: project => [write(`${project}/sum.js`, 'total'), FAILING, FAILING] }],
    })

    expect(routesOf()).toEqual(Array(4).fill('opus/medium'))
    expect(linesOf().slice(0, 2)).toMatchObject([
      { type: 'delegation', effort: 'low', isShadow: true },
      { type: 'escalation', isShadow: true },
    ])
    expect(reviews()).toEqual([])
  })

  it("asks Haiku's opinion of a brief that the embedded judge cannot read, and not of a search", async () => {
    const { world, routesOf } = await delegate({
      options: { judge: 'auto' },
      jobs: [{ prompt: UNKNOWN_WORDS, odds: { standard: 1 } }, SEARCH],
    })

    expect(routesOf()).toEqual(['sonnet/medium'])
    expect(world.api.requests.filter(({ input }) => input.includes('next_prompt'))).toHaveLength(1)
  })

  it('runs each tiered agent as its definition says, and lifts a grunt that is given payment code', async () => {
    const names = ['scout', 'grunt', 'builder', 'architect', 'verifier']
    const jobs = names.map(name => ({ type: `tiergear:${name}`, prompt: RENAME }))
    const { routesOf, linesOf } = await delegate({
      jobs: [...jobs, { type: 'tiergear:grunt', prompt: 'Rename the refund handler.' }],
    })

    expect([0, 1, 2, 3, 4, 5].flatMap(job => routesOf(job))).toEqual([
      'haiku/medium',
      'haiku/medium',
      'sonnet/medium',
      'opus/high',
      'haiku/high',
      'sonnet/medium',
    ])
    expect(linesOf(2)[0]).toMatchObject({ agent: 'tiergear:builder', tier: 'standard', reason: 'tiered agent' })
  })

  it('lists the tiered agents to Claude in under 700 characters', async () => {
    const world = await testWorld()
    await play(world, ['hello'])
    const lines = world.main()[0]?.input.match(/^- tiergear:(?:scout|grunt|builder|architect|verifier): .*\n/gm) ?? []

    expect(lines).toHaveLength(5)
    expect(lines.join('').length).toBeLessThan(700)
  })

  it.each(['on', 'off'])("gives the user's own model in a session that resumed on a routed one (%s)", async word => {
    const world = await testWorld({ options: { judge: 'embedded' } })
    const { id } = await play(world, ['[quick] hello'])
    const input = { description: 'Task', prompt: 'Audit the session handling.', run_in_background: false }
    world.api.script = () => (world.api.requests.length === 2 ? { tools: [{ name: 'Agent', input }] } : undefined)
    await play(world, [`/tiergear ${word}`, 'carry on'], [...ALLOW_TOOLS, '--resume', id])

    expect(world.routes()[0]).toBe('haiku/medium')
    expect(world.api.requests.find(({ kind }) => kind === 'subagent')?.model).toMatch(/opus/)
  })

  it("leaves a skill's fork alone", async () => {
    const world = await testWorld()
    world.write(
      'project/.claude/skills/look/SKILL.md',
      '---\ndescription: x\ncontext: fork\nagent: Explore\n---\nList the files.',
    )
    await play(world, ['/look'], ALLOW_TOOLS)

    expect(world.api.requests).toMatchObject([
      { route: 'opus/medium', input: expect.stringContaining('List the files.') },
    ])
  })
})

describe('a model that a subagent cannot use', () => {
  it.each([404, 529])('falls back to what it would have run on after a %i', async status => {
    const { session, routesOf, linesOf, toldParent } = await delegate({
      jobs: [{ ...SEARCH, replies: () => [{}, { text: 'It is in config.js.' }] }],
      script: ({ model }) => (/haiku/.test(model) ? { status } : undefined),
    })

    expect(routesOf().slice(0, 1)).toEqual(['haiku/medium'])
    expect(routesOf().at(-1)).toBe('opus/medium')
    expect(toldParent()).not.toMatch(/API Error|Scripted failure/)
    expect(linesOf().slice(1)).toMatchObject([
      { type: 'fallback', obstacle: 'model failed' },
      { answeredBy: expect.stringContaining('opus') },
    ])
    expect(session.notices().join()).toContain('haiku/medium failed for a subagent')
  })

  it('is not tried for the next subagent, and does not cost the main conversation its route', async () => {
    const call = {
      tools: [
        {
          name: 'Agent',
          input: { description: 'Task', prompt: 'Find it.', subagent_type: 'Explore', run_in_background: false },
        },
      ],
    }
    const world = await testWorld()
    world.api.script = ({ kind, model }) =>
      /haiku/.test(model) ? { status: 403 } : kind === 'main' && world.main().length < 3 ? call : undefined
    await play(world, ['[standard] Hand this out.'], ALLOW_TOOLS)
    const routes = world.api.requests.filter(({ kind }) => kind === 'subagent').map(({ route }) => route)

    expect(routes.slice(-2)).toEqual(['opus/medium', 'sonnet/medium'])
    expect(world.routes()).toEqual(Array(3).fill('sonnet/medium'))
  })

  it('is passed over when the allow-list leaves it out', async () => {
    const { routesOf, linesOf } = await delegate({ jobs: [SEARCH], settings: { availableModels: ['opus', 'sonnet'] } })

    expect(routesOf()).toEqual(['sonnet/medium'])
    expect(linesOf()[0]?.obstacle).toBe('model not allowed')
  })

  const OLD_HAIKU = { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'claude-haiku-4-5' }

  it('is passed over when the fixed prefix alone would fill its window', async () => {
    const { routesOf, linesOf } = await delegate({
      env: OLD_HAIKU,
      prepare: world => world.write('project/CLAUDE.md', 'Keep every line short and plain.\n'.repeat(25_000)),
      jobs: [SEARCH],
    })

    expect(routesOf()).toEqual(['sonnet/medium'])
    expect(linesOf()[0]?.obstacle).toBe('context too large')
  })

  it('is left when the context outgrows it', async () => {
    const replies = () => [{ ...bash('ls'), usage: { cache_read_input_tokens: 170_000 } }]
    const { routesOf } = await delegate({ env: OLD_HAIKU, jobs: [{ ...SEARCH, replies }] })

    expect(routesOf()).toEqual(['haiku/-', 'opus/medium'])
  })
})

describe('escalation', () => {
  it('goes up one tier at each second failure on one cause, with its context', async () => {
    const { requestsOf, routesOf, linesOf, toldParent } = await delegate({
      jobs: [{ ...SEARCH, replies: () => [FAILING, FAILING, FAILING, FAILING, { text: 'Found it.' }] }],
    })

    expect(routesOf()).toEqual(['haiku/medium', 'haiku/medium', 'sonnet/medium', 'sonnet/medium', 'opus/medium'])
    expect(JSON.stringify(requestsOf().at(-1)?.body.messages).match(/node --test missing.js/g)).toHaveLength(4)
    expect(linesOf().filter(({ type }) => type === 'escalation')).toMatchObject([
      { cause: 'failures', from: 'quick', tier: 'standard' },
      { cause: 'failures', from: 'standard', tier: 'deep' },
    ])
    expect(toldParent()).toContain('Found it.')
  })

  it.each([
    ['in the terminal', true, 'opus/high'],
    ['and not headless, where that would take a pause', false, 'opus/medium'],
  ])('raises the effort of a subagent that had kept its model %s', async (_, isInTerminal, route) => {
    const { routesOf } = await delegate({ jobs: [{ ...DOUBTFUL, replies: () => [FAILING, FAILING] }], isInTerminal })

    expect(routesOf()).toEqual(['opus/medium', 'opus/medium', route])
  })

  const ASKING = () => Array(9).fill({ text: 'NEEDS ESCALATION: the loader is generated.' })

  it('goes up when it asks, until there is no way up, and then the parent reads its request', async () => {
    const { routesOf, toldParent } = await delegate({
      jobs: [{ type: 'tiergear:scout', prompt: 'Find it.', replies: ASKING }],
    })

    expect(routesOf()).toEqual(['haiku/medium', 'sonnet/medium', 'opus/high'])
    expect(toldParent()).toContain('NEEDS ESCALATION: the loader is generated.')
  })

  it("stops at the user's ceiling, which also holds the architect", async () => {
    const { routesOf, requestsOf } = await delegate({
      options: { maxTier: 'standard' },
      jobs: [
        { ...SEARCH, replies: ASKING },
        { type: 'tiergear:architect', prompt: 'Think.' },
      ],
    })

    expect(requestsOf()[0]?.input).toContain('End with a line that starts "NEEDS ESCALATION:"')
    expect([routesOf(0), routesOf(1)]).toEqual([['haiku/medium', 'sonnet/medium'], ['sonnet/medium']])
  })

  it('leaves a named model where it is', async () => {
    const replies = () => [FAILING, FAILING, ...ASKING()]
    const { routesOf } = await delegate({ jobs: [{ prompt: RENAME, input: { model: 'haiku' }, replies }] })

    expect(routesOf()).toEqual(Array(3).fill('haiku/medium'))
  })

  it("runs the user's own SubagentStop hook once, at the real end", async () => {
    const { world, routesOf } = await delegate({
      settings: { hooks: { SubagentStop: [{ hooks: [{ type: 'command', command: 'cat >> stops; echo >> stops' }] }] } },
      jobs: [{ ...SEARCH, replies: () => [FAILING, FAILING, ...ASKING().slice(0, 1), { text: 'Found it.' }] }],
    })
    const stops = readFileSync(join(world.project, 'stops'), 'utf8').split('\n').filter(Boolean)

    expect(routesOf()).toHaveLength(4)
    expect(stops.map(text => JSON.parse(text))).toMatchObject([
      { last_assistant_message: 'Found it.', stop_hook_active: false },
    ])
  })

  it('raises a finished subagent that is resumed with deep work', async () => {
    const world = await testWorld({ options: { judge: 'embedded' } })
    const ofSubagent = () => world.api.requests.filter(({ kind }) => kind === 'subagent')
    const start = { description: 'Task', prompt: 'Find it.', subagent_type: 'Explore', run_in_background: false }
    world.api.script = ({ kind }) => {
      const more = {
        to: ofSubagent()[0]?.agentId,
        summary: 'More',
        message: 'Now find the root cause of the race condition in it.',
      }
      const tool = [
        { name: 'Agent', input: start },
        { name: 'SendMessage', input: more },
      ][world.main().length - 1]

      return kind === 'main' && tool ? { tools: [tool] } : undefined
    }
    await startHeadless(world, ALLOW_TOOLS).say('[deep] Hand this out.')
    await until(() => ofSubagent().length === 2)

    expect(ofSubagent().map(({ route }) => route)).toEqual(['haiku/medium', 'opus/medium'])
  })
})
