import type { EngineInterface, On } from 'claude-code'
import { compacted, idleOf, postponeCompaction } from '../../src/conversation/between-turns'
import { type Alias, familyOf, isSameFamily, type ModelName, modelNamed } from '../../src/core/models'
import { asCachedOn } from '../../src/costs/cache'
import { withOverhead } from '../../src/costs/ledger'
import { priceOf, tokensOf } from '../../src/costs/tokens'
import { save } from '../session/save'
import { settle, sideModelOf } from '../session/savings'
import { activeSession, type Plugin, type Session } from '../session/state'
import { bridgeTo } from './bridge'

const PROBE_TIMEOUT_MS = 10_000

function readAlias($: EngineInterface, family: Alias): Promise<string | undefined> {
  if (family === 'sonnet') return $.env.get('ANTHROPIC_DEFAULT_SONNET_MODEL')

  return family === 'fable' ? $.env.get('ANTHROPIC_DEFAULT_FABLE_MODEL') : $.env.get('ANTHROPIC_DEFAULT_OPUS_MODEL')
}

function pointAlias($: EngineInterface, family: Alias, id: string | undefined): Promise<unknown> {
  if (family === 'sonnet') return $.env.set('ANTHROPIC_DEFAULT_SONNET_MODEL', id)

  return family === 'fable'
    ? $.env.set('ANTHROPIC_DEFAULT_FABLE_MODEL', id)
    : $.env.set('ANTHROPIC_DEFAULT_OPUS_MODEL', id)
}

/** Left pointing elsewhere, the alias would move the session itself. */
async function restoreAlias($: EngineInterface, { compaction }: Session): Promise<void> {
  const moved = compaction?.movedAlias
  if (!moved) return
  compaction.movedAlias = undefined
  await pointAlias($, moved.family, moved.before)
}

/** An alias can only be pointed at a full id. A call of one token finds it, and shows that the model answers. */
async function workingIdOf(
  $: EngineInterface,
  { conversation }: Session,
  model: ModelName,
): Promise<ModelName | undefined> {
  const result = await $.model
    .complete({ model, prompt: 'Reply with "ok".', maxTokens: 1, timeoutMs: PROBE_TIMEOUT_MS })
    .catch(() => undefined)
  if (!result?.model || (!result.isAnswered && result.reason !== 'empty-reply')) return undefined
  const id = modelNamed(result.model)
  conversation.book(ledger => withOverhead(ledger, priceOf(id, tokensOf(result.usage)), 'compaction'))

  return id
}

/** As if the user had typed it: the desktop app refuses a plugin's direct call. It waits for a running turn to end. */
async function runCompact($: EngineInterface): Promise<void> {
  await $.command.run({ command: 'compact' }).catch(() => $.ui.toast('The conversation could not be compacted'))
}

/** Claude Code sends its summary's request to the own model's alias, so for another writer that is pointed at it meanwhile. */
export async function compactNow($: EngineInterface, session: Session): Promise<void> {
  const { conversation } = session
  if (session.compaction) return
  const { ownModel } = conversation.facts
  const wanted = idleOf(conversation)?.writer ?? ownModel
  session.compaction = { writer: ownModel }
  postponeCompaction(conversation)
  save($, session)
  try {
    const family = isSameFamily(wanted, ownModel) ? undefined : familyOf(ownModel)
    const writer = family && (await workingIdOf($, session, wanted))
    if (family && writer && !session.submission) {
      session.compaction = { writer, movedAlias: { family, before: await readAlias($, family) } }
      await pointAlias($, family, writer)
    }
    await runCompact($)
  } finally {
    await restoreAlias($, session)
    session.compaction = undefined
    save($, session)
  }
}

export function watchCompactions(on: On, plugin: Plugin): void {
  on('session.compact', async ($, e, next) => {
    const session = activeSession(plugin)
    if (!session || e.agentId !== undefined) return next(e)
    const { conversation, compaction } = session
    const model = compaction?.writer ?? sideModelOf(session)
    await settle($, session)
    await bridgeTo($, session, asCachedOn(conversation.caches, model), next.signal)
    const result = await next(e).finally(() => restoreAlias($, session))
    await settle($, session, compaction ? { kind: 'own compaction' } : { kind: 'side', sideModel: model })
    if (e.trigger !== 'precompute' && !result.skip) compacted(conversation, compaction !== undefined)
    save($, session)

    return result
  })
}
