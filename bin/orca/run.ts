import * as z from 'zod'
import { EFFORTS, effortRank } from '../../src/core/tiers'
import { warn } from '../output'
import { isRefusal, type Orca } from './client'
import type { Job, Progress } from './job'

// Each union is the classic reply, then the concise one of newer builds.
const WithId = z.object({ id: z.string() })
const RunId = z.union([
  z.object({ run: WithId.nullable() }).transform(({ run }) => run?.id ?? null),
  z.object({ runId: z.string().nullable() }).transform(({ runId }) => runId),
])
const TaskId = z.union([
  z.object({ task: WithId }).transform(({ task }) => task.id),
  z.object({ taskId: z.string() }).transform(({ taskId }) => taskId),
])
const Resource = z.object({ kind: z.string(), role: z.string(), id: z.string() }).partial()
/** A detail in a shape that is new to us must not hide the state. */
const Detail = z.string().optional().catch(undefined)
const Worker = z.object({
  state: z.string(),
  dispatchId: z.string().nullish(),
  failedStage: z.string().nullish(),
  lastError: z.string().nullish(),
  exitCode: z.number().nullable(),
  stage: Detail,
  turnStart: Detail,
  terminal: Detail,
  warning: Detail,
  next: Detail,
  recovery: Detail,
  effects: z.array(Resource).catch([]),
  residualResources: z.array(z.union([Resource.transform(({ kind, id }) => `${kind} ${id}`), z.string()])).catch([]),
})
type Worker = z.infer<typeof Worker>

/** The Run that the caller coordinates, or null. */
export async function currentRun(orca: Orca): Promise<string | null> {
  try {
    return await orca('orchestration run-current', {}, RunId)
  } catch (error) {
    const isOutside =
      isRefusal(error, 'no_active_sender_terminal') || isRefusal(error, 'invalid_argument', /unknown command/i)
    if (!isOutside) throw error

    return null
  }
}

/** Orca checks the effort before it creates anything, so a further try cannot start a second worker. */
async function startWorker(orca: Orca, flags: Record<string, string>, progress: Progress): Promise<Worker> {
  const { effort } = progress
  try {
    return await orca('orchestration worker-start', { ...flags, effort }, Worker)
  } catch (error) {
    if (!effort || !isRefusal(error, 'invalid_argument', /effort/i)) throw error
    // No effort is the last resort, because Codex then runs on its lowest.
    progress.effort = EFFORTS[effortRank(effort) - 1] ?? null

    return startWorker(orca, flags, progress)
  }
}

/** The task was typed and no turn was seen yet, which Orca counts as alive. A concise reply says so by exiting with 0. */
function isStartUnobserved({ state, stage, turnStart, exitCode }: Worker): boolean {
  return (
    state === 'outcome_unknown' && (stage === 'turn_start_unobserved' || turnStart === 'unobserved' || exitCode === 0)
  )
}

/** Inside a Run: a task, and a worker that Orca starts with its own preamble. */
export async function startInRun(orca: Orca, runId: string, job: Job, progress: Progress): Promise<void> {
  const { agent, model, effort } = job.plan
  const task = { spec: job.brief, 'task-title': job.name, run: runId }
  const taskId = await orca('orchestration task-create', task, TaskId)
  progress.dispatch = { runId, taskId, dispatchId: null, handle: null }
  progress.leftBehind.push(`task ${taskId}`)

  const flags = { task: taskId, worktree: `id:${job.worktreeId}`, agent, model, run: runId }
  progress.brief = 'unknown'
  const worker = await startWorker(orca, flags, progress)
  const { state, dispatchId = null, failedStage, lastError } = worker
  const effect = worker.effects.find(({ kind, role }) => kind === 'terminal' && role === 'agent')
  const isUnobserved = isStartUnobserved(worker)
  progress.terminal = worker.terminal ?? effect?.id ?? null
  progress.dispatch = { runId, taskId, dispatchId, handle: progress.terminal }
  progress.warning = worker.warning ?? null
  progress.next = worker.next ?? worker.recovery ?? null
  if (progress.effort !== effort) {
    warn(`Orca does not take effort ${effort} for ${model}, so the worker gets ${progress.effort ?? 'none'}`)
  }
  if (isUnobserved) warn('the brief was typed and the worker may still be starting: do not send it again')
  for (const words of [progress.warning, progress.next]) if (words) warn(`Orca says: ${words}`)
  if (state === 'ready' || isUnobserved) {
    progress.brief = 'sent'
    return
  }
  progress.leftBehind.push(...(dispatchId ? [`dispatch ${dispatchId}`] : []), ...worker.residualResources)
  if (failedStage === 'agent_readiness' && state === 'failed') progress.brief = 'not sent'

  throw new Error(
    `the worker's state is ${state}${failedStage ? ` at ${failedStage}` : ''}${lastError ? `: ${lastError}` : ''}`,
  )
}
