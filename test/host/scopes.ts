import fc from 'fast-check'
import { carefulWorld } from '../rig/test-world'
import type { World, WorldOptions } from '../rig/world'

type Settings = Record<string, unknown>

/** Claude Code's settings by scope. `managed` goes by `--managed-settings`, which carries lists of models and no caps. */
export type Scopes = Partial<Record<'user' | 'project' | 'local' | 'flag' | 'managed', Settings>> &
  Pick<WorldOptions, 'env'>

export async function worldUnder(scopes: Scopes, options: WorldOptions = {}): Promise<World> {
  const { user, project, local, flag, managed, env } = scopes
  const world = await carefulWorld({ settings: flag, env, ...options })
  if (user) world.write('home/.claude/settings.json', user)
  if (project) world.write('project/.claude/settings.json', project)
  if (local) world.write('project/.claude/settings.local.json', local)
  if (managed) world.args.push('--managed-settings', JSON.stringify(managed))

  return world
}

/** The main loop's requests by their full ids: `claude-opus-5-6/high`. */
export const sentBy = (world: World): string[] => world.main().map(({ model, effort }) => `${model}/${effort ?? '-'}`)

export const capOn = (key: string, maxEffortLevel: string): Settings => ({
  modelSettings: { [key]: { maxEffortLevel } },
})

export const someOf = <Fields extends Record<string, fc.Arbitrary<unknown>>>(fields: Fields) =>
  fc.record(fields, { requiredKeys: [], noNullPrototype: true })

const level = fc.constantFrom('low', 'medium', 'high', 'xhigh', 'max')
const key = fc.constantFrom(
  ...['opus', 'sonnet', 'haiku', 'fable', 'Opus[1m]', 'best', 'opusplan', '*', 'opus-5-6', 'gateway'],
  ...['claude-opus-5-6', 'claude-opus-5-5', 'claude-opus-5', 'claude-opus-4-7', 'claude-opus-5-6[1m]'],
  ...['claude-sonnet-5-6', 'claude-sonnet-5-5', 'us.anthropic.claude-sonnet-4-6', 'claude-haiku-5-5-20261007'],
)

/** One scope's settings that choose or cap an effort. */
export const effortSettings = someOf({
  effortLevel: level,
  maxEffortLevel: level,
  modelSettings: fc.dictionary(key, someOf({ effortLevel: level, maxEffortLevel: level }), {
    minKeys: 1,
    maxKeys: 5,
    noNullPrototype: true,
  }),
})

/** How many generated cases a test plays on the real host. */
export const CASES = Number(process.env.TIERGEAR_TEST_CASES ?? 25)
