import * as z from 'zod'
import { commandOf } from '../launch/plan'
import { warn } from '../output'
import { isRefusal, type Orca } from './client'
import type { Job, Progress } from './job'

const READY_WITHIN_MS = 120_000
const POLL_PAUSE_MS = 500
const TURN_WITHIN_SECONDS = '15'

/** Only this refusal comes before anything is typed. Later ones share its codes, and name the flag in their advice. */
const NO_WAIT_SUBMIT = /(?:does not support|unknown flag) --wait-submit/i

const Created = z.object({ terminal: z.object({ handle: z.string() }) })
const Waited = z.object({
  wait: z.object({ satisfied: z.boolean(), status: z.string(), blockedReason: z.string().nullish() }),
})
const Sent = z.object({
  send: z.object({
    accepted: z.boolean(),
    refusedReason: z.string().nullish(),
    prompt: z.object({ stages: z.array(z.string()), observation: z.string().nullish() }).nullish(),
  }),
})

const pause = (): Promise<void> => new Promise(resolve => setTimeout(resolve, POLL_PAUSE_MS))

function adviceFor(reason: string): string {
  const asked = reason.endsWith('trust-workspace') ? 'whether to trust the folder' : `a question (${reason})`

  return `the agent is asking ${asked}: answer it in Orca within ${READY_WITHIN_MS / 1000} seconds`
}

/**
 * Orca returns at once while a dialog is up, so this polls. It wants "ready" twice in a row, because Orca has been
 * known to say so just before the trust prompt appears, and the brief's Enter would approve that.
 */
export async function waitUntilReady(orca: Orca, terminal: string): Promise<void> {
  const deadline = Date.now() + READY_WITHIN_MS
  let wasReady = false
  let dialog: string | undefined
  while (wasReady || Date.now() < deadline) {
    const flags = { terminal, for: 'tui-idle', 'timeout-ms': `${Math.max(1000, deadline - Date.now())}` }
    const { wait } = await orca('terminal wait', flags, Waited)
    if (wait.status === 'exited') throw new Error('the agent exited before it was ready')
    const isReady = wait.satisfied && wait.status === 'running' && !wait.blockedReason
    if (isReady && wasReady) return
    if (wait.blockedReason && wait.blockedReason !== dialog) warn(adviceFor(wait.blockedReason))
    dialog = wait.blockedReason ?? dialog
    wasReady = isReady
    await pause()
  }

  throw new Error(`the agent was not ready within ${READY_WITHIN_MS / 1000} seconds${dialog ? ` (${dialog})` : ''}`)
}

/** Text and Enter go in one call, which Orca refuses while a menu is up. Apart, the Enter would answer the menu. */
async function send(orca: Orca, terminal: string, text: string): Promise<z.infer<typeof Sent>> {
  const flags = { terminal, text, enter: true } as const
  try {
    return await orca('terminal send', { ...flags, 'wait-submit': TURN_WITHIN_SECONDS }, Sent)
  } catch (error) {
    if (!['incompatible_runtime', 'invalid_argument'].some(code => isRefusal(error, code, NO_WAIT_SUBMIT))) throw error

    return orca('terminal send', flags, Sent)
  }
}

/** Outside a Run: a terminal with the agent in it, and the brief typed once the agent is ready. */
export async function startInTerminal(orca: Orca, job: Job, progress: Progress): Promise<void> {
  const flags = { worktree: `id:${job.worktreeId}`, command: commandOf(job.plan), title: job.name }
  const { handle } = (await orca('terminal create', flags, Created)).terminal
  progress.terminal = handle
  progress.leftBehind.push(`terminal ${handle}`)
  await waitUntilReady(orca, handle)

  progress.brief = 'unknown'
  const { send: sent } = await send(orca, handle, job.brief).catch(error => {
    if (isRefusal(error, 'agent_prompt_blocked')) progress.brief = 'not sent'
    throw error
  })
  progress.brief = sent.accepted ? 'sent' : 'not sent'
  if (!sent.accepted) throw new Error(`Orca refused to type the brief (${sent.refusedReason ?? 'no reason given'})`)
  if (sent.prompt && sent.prompt.observation !== 'unsupported' && !sent.prompt.stages.includes('turn_started')) {
    warn(`the brief was typed, but Orca saw no turn start: look at terminal ${handle}`)
  }
}
