import type { Command } from 'commander'
import * as z from 'zod'
import { folderOf, textOf } from '../flags'
import { cliJudge } from '../judge'
import { clearExpiredFloors, settleFloor } from '../launch/floors'
import { type PlanFlags, planLaunch, withPlanFlags } from '../launch/plan'
import { typeableBrief } from '../orca/brief'
import { orcaClient, orcaProgram } from '../orca/client'
import type { Progress } from '../orca/job'
import { currentRun, startInRun } from '../orca/run'
import { startInTerminal } from '../orca/terminal'
import { printJson, warn } from '../output'
import { examples } from '../style'
import { UsageError } from '../usage-error'
import { personalLayer, userOptions } from '../user'

type SpawnFlags = PlanFlags & { name: string; repo?: string; baseBranch?: string }

const Created = z.object({ worktree: z.object({ id: z.string(), path: z.string(), branch: z.string().nullish() }) })

function reportFailure(error: string, { brief, leftBehind }: Progress): void {
  const fate = brief === 'unknown' ? 'may have reached the agent, so look before you send it again' : 'was not sent'
  warn(error)
  warn(`the brief ${fate}. Left behind: ${leftBehind.join(', ')}`)
  process.exitCode = 1
}

async function orcaSpawn(typed: string, flags: SpawnFlags): Promise<void> {
  const name = flags.name.trim()
  if (!name) throw new UsageError('--name is empty')
  const given = (await textOf('brief', typed)).trim()
  const brief = typeableBrief(given)
  const { judge } = cliJudge(flags, process.env, personalLayer(userOptions()))
  const orca = orcaClient(orcaProgram(process.env, process.platform))
  const runId = await currentRun(orca)
  const plan = await planLaunch(given, judge, flags, flags.repo)
  const place = { name, repo: flags.repo && `path:${flags.repo}`, 'base-branch': flags.baseBranch }
  const { worktree } = await orca('worktree create', place, Created)

  const { agent, tier, judgedTier, model, effort } = plan
  const job = { name, brief, plan, worktreeId: worktree.id }
  const progress: Progress = {
    effort,
    terminal: null,
    dispatch: null,
    brief: 'not sent',
    warning: null,
    next: null,
    leftBehind: [`worktree ${worktree.path}`],
  }
  const result = { agent, tier, judgedTier, model, worktree, hasFloor: false }
  try {
    clearExpiredFloors()
    result.hasFloor = settleFloor(worktree.path, plan)
    await (runId ? startInRun(orca, runId, job, progress) : startInTerminal(orca, job, progress))
    printJson({ ...result, ...progress, leftBehind: [], error: null })
  } catch (thrown) {
    const { message: error } = thrown as Error
    printJson({ ...result, ...progress, error })
    reportFailure(error, progress)
  }
}

export function define(command: Command): void {
  command
    .description('Judge a brief, create an Orca worktree and start an agent on it there')
    .argument('<brief>', 'the task, or - to read it from stdin')
    .requiredOption('--name <task>', "the worktree's name")
    .option('--repo <dir>', 'the root of a repository that Orca knows (default: Orca infers it)', folderOf('--repo'))
    .option('--base-branch <ref>', "where the worktree starts (default: the repository's base in Orca)")
    .addHelpText('after', examples('tiergear orca-spawn "fix the login redirect" --name fix-login --max-tier deep'))
    .action(orcaSpawn)
  withPlanFlags(command)
}
