import { familyOf, type ModelName, modelNamed } from './models'
import type { Effort, Tier } from './tiers'

export const AGENTS = ['claude', 'codex'] as const
export type Agent = (typeof AGENTS)[number]

/** `null`: the model has no effort for that tier. */
type EffortRow = Record<Tier, Effort | null>

export type AgentTables = {
  /** Table A: the model that each tier starts on. */
  models: Record<Tier, ModelName>
  /** Table B: each model's effort by tier, keyed by id or family. */
  effort: Record<string, EffortRow>
  /** The cells that the user's own file sets, as `quick` in table A and `opus.quick` in table B. */
  given?: readonly string[]
}
export type Tables = Record<Agent, AgentTables>

function byTier<Cell>(trivial: Cell, quick: Cell, standard: Cell, deep: Cell, max: Cell): Record<Tier, Cell> {
  return { trivial, quick, standard, deep, max }
}
const efforts = byTier<Effort | null>

const UP_TO_HIGH = efforts('low', 'low', 'medium', 'high', 'high')
const UP_TO_XHIGH = efforts('low', 'low', 'medium', 'high', 'xhigh')
const UP_TO_MAX = efforts('low', 'low', 'medium', 'high', 'max')
const CODEX_LARGE = efforts('low', 'low', 'medium', 'xhigh', 'max')

const [LUNA, SOL] = [modelNamed('gpt-6-luna'), modelNamed('gpt-6.2-sol')]

function codex(large: EffortRow): AgentTables {
  return {
    models: byTier(LUNA, SOL, SOL, SOL, SOL),
    effort: { 'gpt-6-luna': UP_TO_HIGH, 'gpt-6.2-sol': large, 'gpt-5.6-luna': UP_TO_HIGH, 'gpt-5.6-terra': large },
  }
}

export const PROFILES = {
  default: {
    claude: {
      models: byTier<ModelName>('haiku', 'sonnet', 'sonnet', 'opus', 'fable'),
      effort: {
        haiku: efforts('low', 'medium', 'high', null, null),
        sonnet: UP_TO_MAX,
        opus: UP_TO_MAX,
        fable: UP_TO_XHIGH,
      },
    },
    codex: codex(CODEX_LARGE),
  },
  // Only pairs that no cheaper pair outscores in the published results: see docs/routing.md.
  value: {
    claude: {
      models: byTier<ModelName>('haiku', 'haiku', 'sonnet', 'opus', 'opus'),
      effort: {
        haiku: efforts('low', 'high', 'xhigh', null, null),
        sonnet: efforts('low', 'medium', 'high', 'high', 'xhigh'),
        opus: UP_TO_XHIGH,
        fable: UP_TO_XHIGH,
      },
    },
    codex: codex(UP_TO_XHIGH),
  },
} satisfies Record<string, Tables>

export type Profile = keyof typeof PROFILES
export const PROFILE_NAMES = Object.keys(PROFILES) as Profile[]

/** Table B's row for a model: its own, else its family's, else a moderate one. */
export function effortRowOf(tables: AgentTables, model: string): EffortRow {
  const key = [model.toLowerCase(), familyOf(model)].find(name => name && Object.hasOwn(tables.effort, name))

  return (key && tables.effort[key]) || UP_TO_HIGH
}

export const isModelGiven = ({ given }: AgentTables, tier: Tier): boolean => given?.includes(tier) === true

export const isEffortGiven = ({ given }: AgentTables, model: string, tier: Tier): boolean =>
  [model.toLowerCase(), familyOf(model)].some(name => given?.includes(`${name}.${tier}`))
