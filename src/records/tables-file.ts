import { FAMILIES, type ModelName, modelNamed } from '../core/models'
import { choiceAt, entriesAt, fieldsAt, type Parsed, parseSettingsFile, reject } from '../core/settings-file'
import {
  AGENTS,
  type AgentTables,
  effortRowOf,
  PROFILE_NAMES,
  PROFILES,
  type Profile,
  type Tables,
} from '../core/tables'
import { EFFORTS, oneOf, parseEffort, TIERS } from '../core/tiers'

// A model ends up in a command that a shell reads, where a leading dash would make it a flag.
const PLAIN_ID = /^[a-z0-9][\w.:/[\]-]{0,299}$/i

export const isPlainModelId = (id: unknown): id is ModelName => typeof id === 'string' && PLAIN_ID.test(id)

function modelAt(place: string, found: unknown): ModelName {
  const id = typeof found === 'string' ? found.trim() : ''
  if (!PLAIN_ID.test(id)) reject(place, 'a plain model id (letters, digits and . _ - : / [ ])', found)

  // Only an ARN is case-sensitive.
  return oneOf(FAMILIES, id) ?? modelNamed(id.startsWith('arn:') ? id : id.toLowerCase())
}

function merged(agent: string, base: AgentTables, found: unknown): AgentTables {
  const given = fieldsAt(agent, ['models', 'effort'], found)
  const tables = { models: { ...base.models }, effort: { ...base.effort } }
  const cellsGiven: string[] = []
  const models = fieldsAt(`${agent}.models`, TIERS, given.models ?? {})
  for (const tier of TIERS.filter(tier => tier in models)) {
    tables.models[tier] = modelAt(`${agent}.models.${tier}`, models[tier])
    cellsGiven.push(tier)
  }
  for (const [model, row] of entriesAt(`${agent}.effort`, given.effort ?? {})) {
    const place = `${agent}.effort.${modelAt(`each key of ${agent}.effort`, model)}`
    const cells = fieldsAt(place, TIERS, row)
    const efforts = { ...effortRowOf(base, model) }
    for (const tier of TIERS.filter(tier => tier in cells)) {
      const cell = cells[tier]
      cellsGiven.push(`${model}.${tier}`)
      efforts[tier] =
        cell === null ? null : (parseEffort(cell) ?? reject(`${place}.${tier}`, `${EFFORTS.join(', ')} or null`, cell))
    }
    tables.effort[model] = efforts
  }

  return cellsGiven.length > 0 ? { ...tables, given: cellsGiven } : tables
}

/** The cells of tables.json over the profile that it names, or over `profile` when that is given. */
export function parseTables(text: string, profile?: Profile): Parsed<Tables> {
  return parseSettingsFile(text, json => {
    const given = fieldsAt('', ['profile', ...AGENTS], json)
    const named = choiceAt('profile', PROFILE_NAMES, given.profile ?? 'default')
    const base = PROFILES[profile ?? named]

    return {
      claude: merged('claude', base.claude, given.claude ?? {}),
      codex: merged('codex', base.codex, given.codex ?? {}),
    }
  })
}
