import { chmodSync, mkdirSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { modelOf } from '../../src/core/models'
import { EASY, HARD } from '../host/prompts'
import { useCli } from '../rig/cli'
import { play } from '../rig/headless'
import { testWorld } from '../rig/test-world'
import { transcriptOf } from '../rig/transcript'

const tiergear = useCli()
const PROJECT = 'home/.claude/projects/app'
const reportIn = async (world, args = []) => JSON.parse((await tiergear(world, ['replay', '--json', ...args])).stdout)
const rewritten = (text, change) =>
  `${text
    .trim()
    .split('\n')
    .map(line => JSON.stringify(change(JSON.parse(line))))
    .join('\n')}\n`

async function reportOn(files, args = []) {
  const world = await testWorld()
  for (const [name, text] of Object.entries(files)) world.write(`${PROJECT}/${name}.jsonl`, text)

  return reportIn(world, args)
}

describe("against Claude Code's own total", () => {
  const advice = {
    type: 'advisor_message',
    model: 'claude-opus-5-6',
    input_tokens: 40_000,
    output_tokens: 2000,
    cache_read_input_tokens: 0,
    cache_creation_input_tokens: 0,
  }

  it.each([
    ['an advisor', { iterations: [advice] }],
    ['fast mode', { speed: 'fast' }],
    ['US-only inference', { inference_geo: 'us' }],
    ['web searches', { server_tool_use: { web_search_requests: 3, web_fetch_requests: 0 } }],
  ])('with %s, replay has the same sum, and the ledger the same saving', async (name, usage) => {
    const script = ({ model }) => ({ usage: name === 'fast mode' && !model.includes('opus') ? {} : usage })
    const worlds = await Promise.all([
      testWorld({ options: { judge: 'embedded' }, script }),
      testWorld({ isBare: true, script }),
    ])
    const sessions = await Promise.all(worlds.map(world => play(world, ['[opus] hello', EASY])))
    const [routed, bare] = sessions.map(({ rows }) => rows.findLast(({ type }) => type === 'result').total_cost_usd)
    const { totals } = worlds[0].log(sessions[0].id).findLast(({ type }) => type === 'savings')

    expect((await reportIn(worlds[1])).asRan).toBeCloseTo(bare, 6)
    expect(totals.routed).toBeCloseTo(routed, 6)
    // tiergear's agents add some 300 tokens to every prompt, on both of the ledger's sides.
    expect(totals.own / bare).toSatisfy(ratio => ratio > 0.99 && ratio < 1.03)
  })
})

describe('a history', () => {
  const easy = transcriptOf([{ prompt: EASY, requests: 3 }])

  it('behind a relay that gives every response one id has all its requests', async () => {
    expect((await reportOn({ one: easy.replace(/"id":"msg_\w+"/g, '"id":"msg_1"') })).totals).toEqual(
      (await reportOn({ easy })).totals,
    )
  })

  it("with an older /btw file that repeats its parent's rows saves the same", async () => {
    const world = await testWorld()
    world.write(`${PROJECT}/session.jsonl`, easy)
    utimesSync(
      world.write(
        `${PROJECT}/session/subagents/agent-aside_question-1.jsonl`,
        rewritten(easy, row => ({ ...row, isSidechain: true })),
      ),
      1e9,
      1e9,
    )

    expect((await reportIn(world)).saving).toBe((await reportOn({ easy })).saving)
  })

  it('counts a compaction that has a file of its own once', async () => {
    const boundary = { type: 'system', subtype: 'compact_boundary', compactMetadata: { preTokens: 20_000 } }
    const startedAt = Date.now() - 1e6
    const [plain, session] = [[], [boundary]].map(before =>
      transcriptOf([{ prompt: HARD }, { prompt: HARD, before }], { startedAt }),
    )
    const summary = rewritten(transcriptOf([{ prompt: 'Summarise.' }], { id: 'summary', startedAt }), row => ({
      ...row,
      isSidechain: true,
      sessionId: 'session',
    }))
    const [logged, apart] = await Promise.all(
      [session, plain].map(each => reportOn({ session: each, 'session/subagents/agent-acompact-1': summary })),
    )

    expect(logged.asRan).toBeCloseTo(apart.asRan, 9)
  })

  it('is read through a link, from a list of folders, and with its keys in any order', async () => {
    const world = await testWorld()
    const reversed = value =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? Object.fromEntries(
            Object.entries(value)
              .reverse()
              .map(([key, held]) => [key, reversed(held)]),
          )
        : value
    world.write('elsewhere/one.jsonl', rewritten(easy, reversed))
    world.write('second/projects/app/two.jsonl', transcriptOf([{ prompt: EASY }], { id: 'two' }))
    mkdirSync(join(world.root, 'first/projects'), { recursive: true })
    symlinkSync(join(world.root, 'elsewhere'), join(world.root, 'first/projects/app'))
    world.env.CLAUDE_CONFIG_DIR = `${world.root}/first, ${world.root}/second`

    expect((await reportIn(world)).totals.requests).toBe(4)
  })

  it('is reported without a transcript that cannot be read, with a warning', async () => {
    const world = await testWorld()
    world.write(`${PROJECT}/good.jsonl`, easy)
    chmodSync(world.write(`${PROJECT}/locked.jsonl`, ''), 0)
    symlinkSync(join(world.root, 'gone'), join(world.root, PROJECT, 'broken.jsonl'))

    expect(await tiergear(world, ['replay'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('3 requests'),
      stderr: expect.stringContaining('broken.jsonl cannot be read'),
    })
  })

  it("knows a gateway's spelling of an id", () => {
    expect(['claude-4.6-opus', 'anthropic/claude-sonnet-4.5'].map(id => modelOf(id)?.name)).toEqual([
      'Opus 4.6',
      'Sonnet 4.5',
    ])
  })
})

describe('the levers', () => {
  const long = pause => ({
    long: transcriptOf([{ prompt: HARD, growth: 300_000 }, ...Array(5).fill({ prompt: HARD, requests: 20, pause })]),
  })

  it('are shown as what-ifs, which agree with setting the option', async () => {
    const [plain, compacting] = await Promise.all([
      reportOn(long(20)),
      reportOn(long(20), ['--set', 'compactAfterReply=true']),
    ])

    expect(compacting.levers.compaction).toBeGreaterThan(2)
    expect(plain.whatIfs).toContainEqual({ label: 'compactAfterReply on', saving: compacting.saving })
    expect(plain.spending.pastLarge).toBeCloseTo(plain.totals.own, 6)
  })

  it('credit pings with the rebuilds that they avoid, and charge those that nobody came back for', async () => {
    const turns = pause => ({
      one: transcriptOf(
        [
          { prompt: HARD, growth: 100_000 },
          { prompt: HARD, pause },
        ],
        { ttl: '5m' },
      ),
    })
    const [back, away] = await Promise.all(
      [400, 40_000].map(pause => reportOn(turns(pause), ['--set', 'keepCacheWarm=true'])),
    )

    expect([Math.sign(back.levers.pings), Math.sign(away.levers.pings)]).toEqual([1, -1])
  })

  it("claim nothing that Claude Code's own idle compaction would have saved", async () => {
    const args = ['--set', 'compactAfterReply=true']
    const [cautious, without] = await Promise.all([
      reportOn(long(7200), args),
      reportOn(long(7200), [...args, '--no-idle-compaction']),
    ])

    expect([cautious.hostCompactions, without.hostCompactions]).toEqual([1, 0])
    expect(cautious.saving).toBeLessThan(without.saving / 10)
  })

  it("include a project's rules as they stand today", async () => {
    const world = await testWorld()
    world.write('project/.claude/tiergear.json', { floors: [{ tier: 'deep', words: ['push'] }] })
    world.write(`${PROJECT}/one.jsonl`, transcriptOf([{ prompt: EASY, fields: { cwd: world.project } }]))

    expect(await reportIn(world)).toMatchObject({ models: { opus: 1 }, projects: [{ name: 'project' }] })
  })
})
