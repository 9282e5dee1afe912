import type { EngineInterface } from 'claude-code'
import { isSameFamily, type ModelName } from '../../src/core/models'
import { statusFile } from '../../src/records/paths'
import { readConfiguration, readHome } from './facts'
import type { Plugin } from './state'
import { readRecord } from './store'

/**
 * Claude Code resumes a conversation on whichever model answered last, which after routing is not the user's own, and
 * then compacts with it, names it to the model and hands it to subagents. It does not where ANTHROPIC_MODEL is set. So
 * that is set for the moment of the resume, and stays only if the conversation's own model is not the standing one.
 */
async function hold($: EngineInterface, plugin: Plugin): Promise<void> {
  if (plugin.heldModel || (await $.env.get('ANTHROPIC_MODEL'))) return
  const { ownModel, isModelNamed } = await readConfiguration($)
  plugin.heldModel = { standing: ownModel, isNamed: isModelNamed }
  await $.env.set('ANTHROPIC_MODEL', ownModel)
}

async function release($: EngineInterface, plugin: Plugin): Promise<void> {
  if (plugin.heldModel) await $.env.set('ANTHROPIC_MODEL', undefined)
  plugin.heldModel = undefined
}

async function wasRouted($: EngineInterface, id: string): Promise<boolean> {
  const home = await readHome($)

  return (home !== undefined && (await $.fs.exists(statusFile(home, id)))) || (await readRecord($, id)) !== undefined
}

/** Call before Claude Code loads a conversation. A fork has no `id` yet that would say where it comes from. */
export async function beforeResume($: EngineInterface, plugin: Plugin, id?: string): Promise<void> {
  await release($, plugin)
  if (id === undefined || (await wasRouted($, id))) await hold($, plugin)
}

/** Call once it is loaded, with the own model that was kept for it. */
export async function settleOwnModel(
  $: EngineInterface,
  plugin: Plugin,
  ownModel: ModelName | undefined,
): Promise<void> {
  const { heldModel } = plugin
  if (!heldModel || heldModel.isSettled) return
  heldModel.isSettled = true
  const isOther = ownModel !== undefined && !heldModel.isNamed && !isSameFamily(ownModel, heldModel.standing)
  await $.env.set('ANTHROPIC_MODEL', isOther ? ownModel : undefined)
}
