import { readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { EQUAL_TOKENS } from '../../src/costs/wording'
import { startJudge } from '../doubles/systemone'
import { EASY, HARD, ORDINARY } from '../host/prompts'
import { useCli } from '../rig/cli'
import { testWorld } from '../rig/test-world'
import { transcriptOf } from '../rig/transcript'

const tiergear = useCli()
const DAY_MS = 86_400_000
const CAREFUL = ['--set', 'savings=careful']

/** Replays files, by name, from where Claude Code keeps them. Later ones are newer. */
async function replay(files, args = [], options = {}) {
  const world = await testWorld(options)
  for (const [at, [name, text]] of Object.entries<string>(files).entries()) {
    const time = Date.now() / 1000 - 100 + at
    utimesSync(world.write(`home/.claude/projects/app/${name}.jsonl`, text), time, time)
  }

  return { world, ...(await tiergear(world, ['replay', ...args])) }
}

const reportOn = async (files, args = []) => JSON.parse((await replay(files, ['--json', ...args])).stdout)

async function routesOf(turns, args = []) {
  const { stdout } = await replay({ one: transcriptOf(turns) }, ['--turns', ...args])

  return stdout
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
    .map(({ model, effort, reason }) => `${model}/${effort} ${reason}`)
}

const said = content => ({
  type: 'system',
  subtype: 'local_command',
  content: `<local-command-stdout>${content}</local-command-stdout>`,
})

describe('the turns', () => {
  it('are a JSON line for each typed prompt', async () => {
    const turns = [{ prompt: EASY, requests: 3 }, { prompt: '<task-notification>done</task-notification>' }]
    const { stdout } = await replay({ one: transcriptOf(turns) }, ['--turns'])
    expect(JSON.parse(stdout)).toEqual({
      session: 'session',
      id: 'session-0',
      judgedTier: 'trivial',
      tier: 'trivial',
      model: 'haiku',
      effort: 'low',
      reason: 'cheaper model',
    })
  })

  it("leave the model only once the transcript's own cache would have expired", async () => {
    const turns = [{ prompt: HARD }, { prompt: EASY, pause: 600 }]
    const modelsWith = async ttl => (await reportOn({ one: transcriptOf(turns, { ttl }) }, CAREFUL)).models
    expect(await modelsWith('1h')).toEqual({ opus: 2 })
    expect(await modelsWith('5m')).toEqual({ opus: 1, sonnet: 1 })
  })

  it('follow a marker, plan mode and a change by hand', async () => {
    expect(await routesOf([{ prompt: `[deep] ${EASY}` }])).toEqual(['opus/high marker'])
    expect(await routesOf([{ prompt: EASY, fields: { permissionMode: 'plan' } }])).toEqual(['opus/medium plan mode'])
    const [, kept, changed] = await routesOf([
      { prompt: EASY },
      { prompt: EASY, before: [said('Kept model as Opus')] },
      { prompt: EASY, before: [said('Set model to Opus')] },
    ])
    expect([kept, changed]).toEqual(['haiku/low cheaper model', 'opus/medium manual change'])
  })

  it('take a new model at a prompt for a change by hand', async () => {
    const routes = await routesOf([{ prompt: EASY }, { prompt: EASY, model: 'claude-sonnet-5-6' }])
    expect(routes[1]).toBe('sonnet/medium manual change')
  })

  it('obey --profile and --set', async () => {
    expect(await routesOf([{ prompt: ORDINARY }], ['--profile', 'Value'])).toEqual(['sonnet/high cheaper model'])
    expect(await routesOf([{ prompt: EASY }], ['--set', 'mintier=Deep'])).toEqual(['opus/high at floor'])
  })
})

describe('the cost', () => {
  const easy = transcriptOf([{ prompt: EASY, requests: 2 }])

  it('counts a response once, with the output of its last row', async () => {
    const { totals, saving, singleModel } = await reportOn({ easy })
    expect(totals.requests).toBe(2)
    expect(totals.own).toBeCloseTo((21_000 * 8 + 20_000 * 0.2 + 1000 * 20) / 1e6, 9)
    expect(totals.routed).toBeCloseTo((21_000 * 0.2 + 20_000 * 0.01 + 1000 * 0.5) / 1e6, 9)
    expect(saving).toBeCloseTo(totals.own - totals.routed, 9)
    expect(singleModel).toMatchObject({ best: totals.routed, opus: totals.own })
  })

  it('counts what a resumed session copied once, and carries on from it', async () => {
    const resumed = transcriptOf([{ prompt: HARD }, { prompt: EASY }])
    const first = resumed.split('\n').slice(0, 3).join('\n')
    const { totals, prompts, models } = await reportOn({ first, resumed, twice: resumed + resumed }, CAREFUL)
    expect([totals.requests, prompts, models]).toEqual([2, 2, { opus: 2 }])
  })

  it('shows a loss as a loss', async () => {
    const turns = [{ prompt: HARD, growth: 100_000 }, { prompt: `[standard] ${ORDINARY}` }]
    const { stdout } = await replay({ one: transcriptOf(turns) }, ['--set', 'switchModelMidSession=true'])
    expect(stdout).toMatch(/would have lost \$0\.37 .*cache rebuilds and bridges +\$0\.39/s)
    expect(stdout).toContain(EQUAL_TOKENS)
  })

  it("charges a compaction for the own model's cold cache", async () => {
    const boundary = { type: 'system', subtype: 'compact_boundary', compactMetadata: { preTokens: 20_000 } }
    const { totals } = await reportOn({ one: transcriptOf([{ prompt: EASY }, { prompt: EASY, before: [boundary] }]) })
    expect(totals.side).toBeCloseTo((20_000 * (5 - 0.2)) / 1e6, 9)
  })

  it("compares an old model's session on today's model of its family", async () => {
    const old = await reportOn({ old: transcriptOf([{ prompt: HARD, model: 'claude-opus-4-1-20250805' }]) })
    expect(old.asRan).toBeCloseTo((20_000 * 30 + 500 * 75) / 1e6, 9)
    expect(old.saving).toBe(0)
  })

  it('is unknown, not zero, for a model with no price', async () => {
    const odd = transcriptOf([{ prompt: EASY, model: 'claude-opus-9' }], { id: 'odd' })
    expect(await reportOn({ odd })).toMatchObject({ saving: null, unknownPrices: { 'claude-opus-9': 1 } })
    expect((await replay({ odd })).stdout).not.toContain('$')
    expect((await reportOn({ odd, easy })).saving).toBe((await reportOn({ easy })).saving)
  })

  it("counts a subagent once, whether in its own file or in the parent's progress rows", async () => {
    const agent = transcriptOf([{ prompt: HARD }], { id: 'agent' }).replaceAll(
      '"isSidechain":false',
      '"isSidechain":true',
    )
    const progress = JSON.stringify({ type: 'progress', data: { message: JSON.parse(agent.split('\n')[2]) } })
    const report = await reportOn({ easy: `${easy}${progress}\n`, 'easy/subagents/agent-1': agent })
    expect([report.prompts, report.totals.requests]).toEqual([1, 3])
    expect(report.subagents).toBeCloseTo(0.17, 9)
  })

  it('covers only the last --days, though earlier turns still set the route', async () => {
    const turns = [{ prompt: HARD }, { prompt: EASY, pause: 200 }]
    const one = transcriptOf(turns, { startedAt: Date.now() - DAY_MS - 100_000 })
    expect(await reportOn({ one }, ['--days', '1', ...CAREFUL])).toMatchObject({ prompts: 1, models: { opus: 1 } })
  })
})

describe('a file', () => {
  const text = transcriptOf([{ prompt: EASY }, { prompt: HARD }])

  it('may have a byte-order mark, CRLF and a cut-off last line', async () => {
    const saved = await replay({ one: `\uFEFF${text.replaceAll('\n', '\r\n')}{"type":"assi` })
    expect([saved.stdout, saved.stderr]).toEqual([(await replay({ one: text })).stdout, ''])
  })

  it('is named when a line in it is damaged', async () => {
    const { code, stderr } = await replay({ one: `oops\n${text}` })
    expect([code, stderr]).toEqual([0, expect.stringMatching(/skipped 1 line of .*one\.jsonl/)])
  })

  it('that holds no conversation is an error', async () => {
    expect(await replay({ one: '{"a":1}\n' })).toMatchObject({ code: 1, stderr: expect.stringContaining('found no') })
  })
})

describe('the judge', () => {
  const files = { one: transcriptOf([{ prompt: EASY }]) }

  it('is sent nothing unless --judge names it', async () => {
    const judge = await startJudge({ profile: 'kev', turns: [{ tier: { deep: 0.9 } }] })
    const env = { TIERGEAR_JUDGE: 'kev', TIERGEAR_JUDGE_URL: judge.url }
    await replay(files, [], { env })
    expect(judge.requests).toEqual([])
    const { stdout } = await replay(files, ['--turns', '--judge', 'kev'], { env })
    expect(JSON.parse(stdout)).toMatchObject({ judgedTier: 'deep', model: 'opus' })
  })
})

it('writes a page that loads nothing and keeps text as text', async () => {
  const files = {
    one: transcriptOf([{ prompt: EASY }, { prompt: EASY, pause: 90_000 }], { startedAt: Date.now() - 3 * DAY_MS }),
    odd: transcriptOf([{ prompt: EASY, model: '<script>x</script>' }], { id: 'odd' }),
  }
  const { world } = await replay(files, ['--html', 'page.html'])
  const page = readFileSync(join(world.project, 'page.html'), 'utf8')
  expect(page).toContain('<polyline')
  expect(page).toContain(EQUAL_TOKENS)
  expect(page).not.toMatch(/<script|src=|href=|NaN|commit and push/)
})

it.each([
  [['--days', 'x'], '--days must be'],
  [['--set', 'speed=1'], 'must be one of savings'],
  [['--set', 'downgradeStreak=0'], 'downgradeStreak must be a whole number'],
  [['--set', 'maxTier'], 'name=value'],
  [['--html', 'session.jsonl'], 'is a transcript'],
  [['nowhere'], 'nowhere does not exist'],
])('refuses %j', async (args, message) => {
  expect(await replay({}, args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})
