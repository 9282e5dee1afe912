import { z } from 'zod'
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
const Worker = z.object({
  state: z.string(),
  dispatchId: z.string().nullish(),
  failedStage: z.string().nullish(),
  lastError: z.string().nullish(),
  // A detail in a shape that is new to us must not hide the state.
  terminal: z.string().optional().catch(undefined),
  effects: z.array(Resource).catch([]),
  residualResources: z.array(z.union([Resource.transform(({ kind, id }) => `${kind} ${id}`), z.string()])).catch([]),
})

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

/** Inside a Run: a task, and a worker that Orca starts with its own preamble. */
export async function startInRun(orca: Orca, runId: string, job: Job, progress: Progress): Promise<void> {
  const { agent, model, effort } = job.plan
  const task = { spec: job.brief, 'task-title': job.name, run: runId }
  const taskId = await orca('orchestration task-create', task, TaskId)
  progress.dispatch = { runId, taskId, dispatchId: null, handle: null }
  progress.leftBehind.push(`task ${taskId}`)

  const flags = { task: taskId, worktree: `id:${job.worktreeId}`, agent, model, run: runId }
  progress.brief = 'unknown'
  const worker = await orca('orchestration worker-start', { ...flags, effort }, Worker).catch(error => {
    // Orca checks the effort before it creates anything, so a second try cannot start a second worker.
    if (!effort || !isRefusal(error, 'invalid_argument', /effort/i)) throw error
    warn(`Orca does not take effort ${effort} for ${model}, so the worker starts without one`)
    progress.effort = null

    return orca('orchestration worker-start', flags, Worker)
  })
  const { state, dispatchId = null, failedStage, lastError } = worker
  const effect = worker.effects.find(({ kind, role }) => kind === 'terminal' && role === 'agent')
  progress.terminal = worker.terminal ?? effect?.id ?? null
  progress.dispatch = { runId, taskId, dispatchId, handle: progress.terminal }
  if (state === 'ready') {
    progress.brief = 'sent'
    return
  }
  progress.leftBehind.push(...(dispatchId ? [`dispatch ${dispatchId}`] : []), ...worker.residualResources)
  if (failedStage === 'agent_readiness' && state === 'failed') progress.brief = 'not sent'

  throw new Error(
    `the worker's state is ${state}${failedStage ? ` at ${failedStage}` : ''}${lastError ? `: ${lastError}` : ''}`,
  )
}
