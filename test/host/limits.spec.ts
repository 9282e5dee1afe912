import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { familyOf, modelOf } from '../../src/core/models'
import { PROFILES } from '../../src/core/tables'
import { effortRank } from '../../src/core/tiers'
import { pathsIn } from '../../src/records/paths'
import { play } from '../rig/headless'
import { delegate, SEARCH } from './delegating'
import { CASES, capOn, effortSettings, type Scopes, sentBy, someOf, worldUnder } from './scopes'

/** Plays one marked prompt, and holds what tiergear shows and logs to the request. */
async function routed(scopes: Scopes, tier: string, options = {}) {
  const world = await worldUnder(scopes, options)
  const session = await play(world, [`[${tier}] hi`])
  const [{ model, effort }] = world.main()
  const status = JSON.parse(readFileSync(`${pathsIn(world.home).status}/${session.id}.json`, 'utf8'))
  const decisions = world.log(session.id).filter(({ type }) => type === 'decision')

  expect(status).toMatchObject({ modelId: model, effort: effort ?? null })
  expect(decisions).toMatchObject([{ reason: 'marker' }])
  expect(decisions[0].effort).toBe(effort)
  expect(familyOf(decisions[0].model ?? decisions[0].own)).toBe(familyOf(model))
  expect(session.notices()).toEqual([])

  return { model, effort, sent: sentBy(world), obstacle: decisions[0].obstacle }
}

const sentFor = async (scopes: Scopes, tier: string) => (await routed(scopes, tier, { host: 'pinned' })).sent

describe('a cap on effort', () => {
  it.each<[Scopes, string]>([
    [{ user: capOn('claude-opus-5-6', 'medium') }, 'medium'],
    [{ user: capOn('opus', 'low') }, 'low'],
    [{ user: capOn('us.anthropic.claude-opus-5-6-v1:0', 'low') }, 'low'],
    [{ user: capOn('claude-opus-5', 'low') }, 'high'],
    [{ user: { maxEffortLevel: 'low' }, local: { maxEffortLevel: 'high' } }, 'low'],
    [{ user: capOn('opus', 'low'), project: capOn('opus', 'high') }, 'low'],
    [{ user: { maxEffortLevel: 'low', ...capOn('opus', 'max') } }, 'high'],
    [{ user: { maxEffortLevel: 'low' }, flag: capOn('opus', 'max') }, 'low'],
    [{ user: { maxEffortLevel: 'low', ...capOn('opus', 'max') }, project: { maxEffortLevel: 'medium' } }, 'medium'],
  ])('%j leaves deep work at %s', async (scopes, effort) => {
    expect(await sentFor(scopes, 'deep')).toEqual([`claude-opus-5-6/${effort}`])
  })

  it.each([
    ['claude-sonnet-5-5', 'low'],
    ['claude-sonnet-5-6', 'medium'],
  ])('on %s goes by the aliases of the oldest host', async (key, effort) => {
    const { sent } = await routed({ user: capOn(key, 'low') }, 'standard', { host: 'oldest' })
    expect(sent).toEqual([`claude-sonnet-5-5/${effort}`])
  })
})

describe('a list of models', () => {
  const only = (...availableModels: string[]) => ({ availableModels })

  it.each<[Scopes, string, string]>([
    [{ user: only('claude-sonnet-4-6') }, 'quick', 'claude-sonnet-4-6/low'],
    [{ user: only('sonnet', 'claude-sonnet-5-5') }, 'standard', 'claude-sonnet-5-5/medium'],
    [{ user: only('sonnet-5') }, 'standard', 'claude-sonnet-5-6/medium'],
    [{ user: only('claude-haiku-4-5-20251001') }, 'trivial', 'claude-haiku-4-5-20251001/-'],
    [{ user: only('us.anthropic.claude-sonnet-5-6') }, 'standard', 'claude-opus-5-6/medium'],
    [{ managed: { ...only('claude-haiku-5'), deniedModels: ['claude-haiku-5-5'] } }, 'trivial', 'claude-opus-5-6/low'],
    [{ user: only('opusplan') }, 'standard', 'claude-opus-5-6/medium'],
    [{ user: only('claude-sonnet-4-5') }, 'standard', 'claude-opus-5-6/medium'],
    [
      { user: { ...only('claude-sonnet-5-5'), ...capOn('claude-sonnet-5-5', 'low') } },
      'standard',
      'claude-sonnet-5-5/low',
    ],
    [{ user: { ...only('claude-opus-5-5'), model: 'opus' } }, 'deep', 'claude-opus-5-5/high'],
    [{ user: only('haiku'), project: only('sonnet') }, 'trivial', 'claude-haiku-5-5/low'],
    [{ user: only('haiku'), managed: only('sonnet') }, 'trivial', 'claude-sonnet-5-6/low'],
    [
      { managed: { ...only('opus', 'claude-sonnet-5'), availableModelsMatch: 'exact' } },
      'quick',
      'claude-sonnet-5/low',
    ],
    [{ managed: { deniedModels: ['haiku'] } }, 'trivial', 'claude-sonnet-5-6/low'],
    [{ managed: { deniedModels: ['claude-sonnet-5-6'] } }, 'quick', 'claude-sonnet-5-5/low'],
    [{ managed: { deniedModels: ['claude-sonnet-5'] } }, 'quick', 'claude-sonnet-4-6/low'],
    [{ managed: { deniedModels: ['claude-sonnet-5-0'] } }, 'quick', 'claude-sonnet-5-6/low'],
    [{ user: { deniedModels: ['haiku'] } }, 'trivial', 'claude-haiku-5-5/low'],
  ])('%j sends %s work as %s', async (scopes, tier, sent) => {
    expect(await sentFor(scopes, tier)).toEqual([sent])
  })

  it.each<Scopes>([
    { user: { ...only('gateway'), ...capOn('sonnet', 'low') }, env: { ANTHROPIC_DEFAULT_SONNET_MODEL: 'gateway' } },
    { user: { ...only('sonnet'), ...capOn('sonnet', 'low'), modelOverrides: { 'claude-sonnet-5-6': 'gateway' } } },
  ])('and a cap follow an alias to another name, turn after turn: %j', async scopes => {
    const world = await worldUnder(scopes, { host: 'pinned' })
    const session = await play(world, ['[standard] hi', '[standard] hi'])

    expect(sentBy(world)).toEqual(['gateway/low', 'gateway/low'])
    expect(world.log(session.id).filter(({ obstacle }) => obstacle)).toEqual([])
    expect(world.log(session.id).find(({ type }) => type === 'decision')).toMatchObject({ effort: 'low' })
  })

  it("pins a subagent's version too", async () => {
    const { requestsOf } = await delegate({ jobs: [SEARCH], settings: only('opus', 'claude-haiku-4-5') })
    expect(requestsOf().map(({ model }) => model)).toEqual(['claude-haiku-4-5'])
  })
})

it.each<[Scopes, string, string]>([
  [{ user: { availableModels: ['claude-sonnet-4-6'] } }, 'standard', 'claude-sonnet-4-6/high'],
  [{ user: capOn('opus', 'low'), project: { effortLevel: 'xhigh' } }, 'quick', 'claude-sonnet-5-6/medium'],
  [{ user: { model: 'claude-opus-4-7' } }, 'max', 'claude-fable-5-2/high'],
  [{ project: { effortLevel: 'low' } }, 'quick', 'claude-sonnet-5-6/low'],
])('asks for the nearest level where the own effort would not reach another model: %j', async (scopes, tier, sent) => {
  expect(await sentFor(scopes, tier)).toEqual([sent])
})

const entries = fc.uniqueArray(
  fc.constantFrom(
    ...['haiku', 'sonnet', ' Sonnet[1m]', 'best', 'claude-sonnet', 'sonnet-4', 'claude-sonnet-5', 'claude-sonnet-5-0'],
    ...['claude-sonnet-5-5', 'claude-sonnet-4-6', 'us.anthropic.claude-sonnet-5-5', 'claude-haiku-4-5'],
    ...['claude-haiku-5', 'claude-haiku-4-5-20251001', 'claude-haiku-5-5[1m]'],
  ),
  { maxLength: 4 },
)
const availableModels = entries.map(list => ['opus', ...list])
const anyScopes = someOf({
  user: fc.tuple(effortSettings, someOf({ availableModels })).map(parts => Object.assign({}, ...parts)),
  project: fc.tuple(effortSettings, someOf({ availableModels })).map(parts => Object.assign({}, ...parts)),
  flag: effortSettings,
  managed: someOf({ availableModels, deniedModels: entries, availableModelsMatch: fc.constant('exact') }),
})

it.each(fc.sample(fc.tuple(anyScopes, fc.constantFrom('trivial', 'standard', 'deep')), CASES))(
  'shows what it sends, on the model that --model would give, in generated case %#',
  async (scopes, tier) => {
    const alias = PROFILES.default.claude.models[tier]
    const bare = await worldUnder(scopes, { isBare: true })
    await play(bare, ['hi'], ['--model', alias, '--effort', 'max'])
    const [byHost] = bare.main()
    const ours = await routed(scopes, tier)
    if (familyOf(byHost.model) !== alias) return expect(ours.obstacle).toBe('model not allowed')

    expect(modelOf(ours.model)?.name).toBe(modelOf(byHost.model)?.name)
    // No cap is read into the settings that Claude Code does not apply.
    const wanted = PROFILES.default.claude.effort[alias][tier]
    if (byHost.effort)
      expect(effortRank(ours.effort)).toBeGreaterThanOrEqual(Math.min(effortRank(wanted), effortRank(byHost.effort)))
  },
)
