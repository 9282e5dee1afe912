import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { MODELS } from '../../src/core/models'
import { play } from '../rig/headless'
import { onSubscription } from '../rig/subscription'
import { CASES, effortSettings, type Scopes, sentBy, someOf, worldUnder } from './scopes'

const WITH_EFFORT = MODELS.filter(({ efforts }) => efforts.length > 0).map(({ name, defaultEffort }) => [
  `claude-${name.toLowerCase().replace(/[ .]/g, '-')}`,
  defaultEffort,
])

/** Whether tiergear takes the session's first model or effort for one that a flag chose. */
async function isTakenForChoice(scopes: Scopes, args: string[] = [], options = {}): Promise<boolean> {
  const world = await worldUnder(scopes, options)
  const { id } = await play(world, ['[quick] hi'], args)
  const decisions = world.log(id).filter(({ type }) => type === 'decision')
  expect(decisions.map(({ reason }) => reason)).toContain('marker')

  return decisions.some(({ reason }) => reason === 'manual change')
}

describe.each(['an API key', 'a subscription'])('with %s', account => {
  it.each(WITH_EFFORT)('Claude Code starts %s at %s, as the table says', async (id, effort) => {
    const world = await worldUnder({}, { isBare: true, host: 'pinned' })
    if (account === 'a subscription') onSubscription(world)
    await play(world, ['hi'], ['--model', id])
    expect(sentBy(world)).toEqual([`${id}/${effort}`])
  })
})

const savedFor = (key: string, effortLevel: string) => ({ modelSettings: { [key]: { effortLevel } } })

describe('no flag is read into', () => {
  it.each<Scopes>([
    { user: { effortLevel: 'high' } },
    { user: { effortLevel: 'low', model: 'claude-opus-5' } },
    { user: { model: 'claude-opus-4-7' } },
    { user: savedFor('opus', 'xhigh') },
    { user: savedFor('opus', 'high'), project: { effortLevel: 'low' } },
    { user: { modelSettings: { opus: { maxEffortLevel: 'low' } } } },
    { user: { model: 'sonnet[1m]', availableModels: ['claude-sonnet-4-6'] } },
    { env: { ANTHROPIC_MODEL: 'opus' }, managed: { deniedModels: ['claude-opus-5-5', 'claude-opus-5-6'] } },
    { user: { model: 'claude-opus-4-1' } },
    { user: { model: 'claude-opus-4-7', modelOverrides: { 'claude-opus-4-7': 'my-opus' } } },
    { user: { model: 'my-opus', modelPicker: { options: [{ model: 'my-opus', behavesAs: 'claude-opus-4-7' }] } } },
    { user: { model: 'claude-opus-5', alwaysThinkingEnabled: false, effortLevel: 'xhigh' } },
  ])('%j', async scopes => {
    expect(await isTakenForChoice(scopes)).toBe(false)
  })

  it('a model that is newer than the oldest host', async () => {
    expect(await isTakenForChoice({ user: { model: 'claude-opus-5-6' } }, [], { host: 'oldest' })).toBe(false)
  })

  const model = fc.constantFrom(
    ...['opus', 'opus[1m]', 'sonnet', 'haiku', 'fable', 'best', 'opusplan', 'gateway', 'claude-opus-9'],
    ...WITH_EFFORT.map(([id]) => id),
  )
  const id = fc.constantFrom('claude-opus-5-5', 'claude-opus-4-7', 'claude-sonnet-4-6', 'gateway')
  const choices = someOf({ model, alwaysThinkingEnabled: fc.boolean() })
  const anyScopes = someOf({
    user: fc.tuple(effortSettings, choices).map(parts => Object.assign({}, ...parts)),
    project: effortSettings,
    local: choices,
    flag: effortSettings.map(({ modelSettings }) => ({ modelSettings })),
    managed: someOf({ deniedModels: fc.array(id, { maxLength: 2 }).map(ids => ['claude-opus-5-6', ...ids]) }),
    env: someOf({ ANTHROPIC_DEFAULT_OPUS_MODEL: id }),
  })

  it.each(fc.sample(anyScopes, CASES).map(scopes => [scopes]))('generated settings %#', async scopes => {
    expect(await isTakenForChoice(scopes), JSON.stringify(scopes)).toBe(false)
  })
})

it.each<[string[], Scopes]>([
  [['--effort', 'high'], { user: { effortLevel: 'high' } }],
  [['--effort', 'medium'], { user: savedFor('opus', 'xhigh') }],
  [['--effort', 'high'], { user: savedFor('opus', 'high'), project: { effortLevel: 'low' } }],
  [['--effort', 'low'], { user: savedFor('claude-opus-5', 'low') }],
  [['--effort', 'high'], { user: { model: 'claude-opus-4-7' } }],
])('sees %j under %j', async (args, scopes) => {
  expect(await isTakenForChoice(scopes, args)).toBe(true)
})
