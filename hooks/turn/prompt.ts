import type { EngineInterface, On, Timer } from 'claude-code'
import { type Consult, promptOf } from '../../src/conversation/prompt'
import type { Turn } from '../../src/conversation/turn'
import type { Requirement } from '../../src/core/routes'
import { refreshFacts } from '../session/facts'
import { consult } from '../session/judge'
import { sessionOf } from '../session/open'
import { promptRequirement } from '../session/project'
import { reconcile } from '../session/savings'
import { activeSession, type Plugin, type Session } from '../session/state'

const TYPED_ORIGINS: readonly string[] = ['composer', 'bridge', 'sdk']

// A sign that came and went sooner than this would only flicker.
const JUDGING_SIGN_AFTER_MS = 150

function showJudging($: EngineInterface, session: Session, isJudging: boolean): void {
  if (session.isJudging === isJudging) return
  session.isJudging = isJudging
  $.ui.invalidate('ui.render')
}

function judgesOf($: EngineInterface, session: Session, signal: AbortSignal): Consult {
  return async inquiry => {
    let sign: Timer | undefined
    const { health, ...hearing } = await consult($, session.plugin, {
      ...inquiry,
      mayCallModel: !session.conversation.facts.isNearLimit,
      health: session.health,
      now: Date.now(),
      signal,
      onWait: () => {
        sign ??= $.clock.after(JUDGING_SIGN_AFTER_MS, () => showJudging($, session, true))
      },
    })
    sign?.cancel()
    showJudging($, session, false)
    session.health = health

    return signal.aborted ? undefined : hearing
  }
}

/** Judges the turn's prompt. This waits for its first request, so no judge hears a prompt that a hook turned away. */
export async function judgePrompt(
  $: EngineInterface,
  session: Session,
  turn: Turn,
  signal: AbortSignal,
): Promise<void> {
  await turn.decide(judgesOf($, session, signal), await session.submission?.requirement)
}

async function readFor(
  $: EngineInterface,
  session: Session,
  text: string,
  command?: string,
): Promise<Requirement | undefined> {
  const [requirement] = await Promise.all([
    promptRequirement($, session, text, command),
    refreshFacts($, session, text.length).then(usage => reconcile(session, usage)),
  ])

  return requirement
}

export function watchPrompts(on: On, plugin: Plugin): void {
  on('prompt.submit', async ($, e, next) => {
    const session = await sessionOf($, plugin)
    if (!session?.conversation.isOn || e.turnId !== undefined) return next(e)
    const { conversation } = session
    const given = { isTyped: TYPED_ORIGINS.includes(e.origin.kind), isCommand: e.command !== undefined }
    const prompt = promptOf(e.text, given, conversation)
    const requirement = readFor($, session, prompt.text, e.command?.name).catch(() => undefined)
    session.submission = { prompt, requirement, skill: {} }
    const result = await next(prompt.marker && conversation.mayAct ? { ...e, text: prompt.text } : e)
    if (result.drop !== undefined) session.submission = undefined
    // A hook further down may have taken something out of it.
    else if (!prompt.isCommand && !(prompt.marker && !conversation.mayAct)) prompt.text = result.text

    return result
  })

  on('skill.prompt', (_$, e, next) => {
    const { model, effort, context } = e.frontmatter ?? {}
    // A forked skill's model and effort are its own loop's.
    const skill = context === 'fork' ? undefined : activeSession(plugin)?.submission?.skill
    if (skill && model && model !== 'inherit') skill.hasModel = true
    if (skill && effort) skill.hasEffort = true

    return next(e)
  })

  on('prompt.attachment', { type: 'ultrathink_effort' }, (_$, e, next) => {
    const session = activeSession(plugin)
    if (session?.submission && !session.turn && e.agentId === undefined) session.submission.prompt.isUltrathink = true

    return next(e)
  })
}
