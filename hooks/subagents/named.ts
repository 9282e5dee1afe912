import type { AgentSpawnInput, EngineInterface } from 'claude-code'
import { parseDefinition, tierOfAgent } from '../../src/delegation/agents'
import type { Session } from '../session/state'

const MAX_DEPTH = 3
const MAX_ENTRIES = 500

async function definitionsIn($: EngineInterface, folder: string, depth = MAX_DEPTH): Promise<string[]> {
  const entries = depth > 0 ? await $.fs.list(folder).catch(() => []) : []
  const texts = entries.slice(0, MAX_ENTRIES).map(async ({ name, kind }) => {
    const path = `${folder}/${name}`
    const target = kind === 'other' ? (await $.fs.stat(path).catch(() => undefined))?.kind : kind
    if (target === 'dir') return definitionsIn($, path, depth - 1)

    return target === 'file' && name.endsWith('.md') ? $.fs.read(path).catch(() => '') : ''
  })

  return (await Promise.all(texts)).flat()
}

/** The host shows a definition's model only where it differs from the parent's. One that cannot be read may name any. */
async function mayDefinitionName($: EngineInterface, session: Session, agent: string): Promise<boolean> {
  const [root, configured] = await Promise.all([$.session.root(), $.env.get('CLAUDE_CONFIG_DIR')])
  const folders = [`${root}/.claude`, configured || (session.home && `${session.home}/.claude`)].filter(Boolean)
  const texts = await Promise.all(folders.map(folder => definitionsIn($, `${folder}/agents`)))
  const definition = texts
    .flat()
    .map(parseDefinition)
    .find(parsed => parsed?.name === agent)

  return definition?.isRouteNamed ?? true
}

/** Who chose the subagent's model or effort, if anybody did. */
export async function namedBy(
  $: EngineInterface,
  session: Session,
  e: AgentSpawnInput,
): Promise<'model' | 'effort' | 'definition' | undefined> {
  const [model, effort] = await Promise.all([
    $.env.get('CLAUDE_CODE_SUBAGENT_MODEL'),
    $.env.get('CLAUDE_CODE_SUBAGENT_EFFORT'),
  ])
  if (e.model || (model && model !== 'inherit')) return 'model'
  if (effort || session.plugin.callsNamingEffort.has(e.tool_use_id)) return 'effort'
  const isKnown = e.provider.plugin === 'engine' || tierOfAgent(e.subagentType) !== undefined

  return !isKnown && (await mayDefinitionName($, session, e.subagentType)) ? 'definition' : undefined
}
