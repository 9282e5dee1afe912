import type { EngineInterface, On, Timer } from 'claude-code'
import { type Consult, type Prompt, promptOf } from '../../src/conversation/prompt'
import type { Turn } from '../../src/conversation/turn'
import { excerptOf } from '../../src/display/excerpt'
import { nearMarkerNote } from '../../src/display/near-marker'
import { withoutAddedBlocks } from '../../src/routing/marker'
import { refreshFacts } from '../session/facts'
import { consult } from '../session/judge'
import { sessionOf } from '../session/open'
import { promptRequirement } from '../session/project'
import { reconcile, sideModelOf } from '../session/savings'
import { activeSession, type Plugin, type Session, type Submission } from '../session/state'
import { isFirstUse } from '../session/store'

const TYPED_ORIGINS: readonly string[] = ['composer', 'bridge', 'sdk']

const GREETING = 'Easy prompts now go to a cheaper model, and hard ones stay on yours. /tiergear why explains each.'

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

function submissionOf($: EngineInterface, session: Session, prompt: Prompt, command?: string): Submission {
  const reading = Promise.all([
    promptRequirement($, session, prompt.text, command),
    refreshFacts($, session, prompt.text.length).then(usage =>
      reconcile(session, usage, { kind: 'side', sideModel: sideModelOf(session) }),
    ),
  ])

  return {
    prompt,
    skill: {},
    requirement: reading.then(
      ([requirement]) => requirement,
      () => undefined,
    ),
  }
}

/** What a person who has just typed a prompt should know. */
function advise($: EngineInterface, { conversation, written }: Session, unmarked: string): void {
  const note = conversation.isDeciding && nearMarkerNote(withoutAddedBlocks(unmarked))
  if (note) $.ui.log(note)
  if (written.isGreeted || !conversation.facts.isAttended || !conversation.mayAct) return
  written.isGreeted = true
  isFirstUse($).then(
    isFirst => isFirst && $.ui.log(GREETING),
    () => undefined,
  )
}

export function watchPrompts(on: On, plugin: Plugin): void {
  on('prompt.submit', async ($, e, next) => {
    const session = await sessionOf($, plugin)
    if (!session?.conversation.isOn || e.turnId !== undefined) return next(e)
    const { conversation } = session
    const given = { isTyped: TYPED_ORIGINS.includes(e.origin.kind), isCommand: e.command !== undefined }
    const prompt = promptOf(e.text, given, conversation)
    session.submission = submissionOf($, session, prompt, e.command?.name)
    const isMarked = (prompt.marker ?? prompt.model) !== undefined
    const result = await next(isMarked && conversation.mayAct ? { ...e, text: prompt.text } : e)
    if (result.drop !== undefined) session.submission = undefined
    // A hook further down may have taken something out of it.
    else if (!prompt.isCommand && !(isMarked && !conversation.mayAct)) prompt.text = result.text
    if (result.drop === undefined && given.isTyped && !given.isCommand) advise($, session, isMarked ? '' : e.text)

    return result
  })

  on('session.append', { door: ['prompt', 'command'] }, (_$, e, next) => {
    const { submission, turn, excerpts } = plugin.session ?? {}
    if (submission && !turn && !submission.prompt.row && e.agentId === undefined && e.uuid) {
      submission.prompt.row = e.uuid
      excerpts?.set(e.uuid, excerptOf(submission.prompt.text))
    }

    return next(e)
  })

  // A prompt that was typed during another turn, or that the host wrote itself, was not submitted for this one.
  on('turn.start', ($, e, next) => {
    const session = e.agentId === undefined ? activeSession(plugin) : undefined
    if (session) session.submission ??= submissionOf($, session, { text: e.text, isTyped: false })

    return next(e)
  })

  on('skill.prompt', (_$, e, next) => {
    const { model, effort, context } = e.frontmatter ?? {}
    // A forked skill's model and effort are its own loop's.
    const session = context === 'fork' ? undefined : activeSession(plugin)
    const { skill, prompt } = session?.submission ?? {}
    if (prompt?.isCommand && !session?.turn) prompt.body = e.text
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
