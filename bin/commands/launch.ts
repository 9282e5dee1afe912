import type { Command } from 'commander'
import { folderOf, textOf } from '../flags'
import { cliJudge } from '../judge'
import { clearExpiredFloors, settleFloor } from '../launch/floors'
import { commandOf, type PlanFlags, planLaunch, withPlanFlags } from '../launch/plan'
import { print, warn } from '../output'
import { examples } from '../style'
import { personalLayer, userOptions } from '../user'

async function launch(typed: string, flags: PlanFlags & { worktree?: string }): Promise<void> {
  const { judge } = cliJudge(flags, process.env, personalLayer(userOptions()))
  const plan = await planLaunch(await textOf('brief', typed), judge, flags, flags.worktree)
  warn(`judged ${plan.judgedTier ?? 'none'}, applied ${plan.tier}`)
  clearExpiredFloors()
  if (flags.worktree) settleFloor(flags.worktree, plan)
  else if (plan.hasRange) {
    const cause = plan.agent === 'claude' ? 'add --worktree to hold it for the session' : 'floors are for Claude only'
    warn(`the range sets the starting tier only: ${cause}`)
  }
  print(commandOf(plan))
}

export function define(command: Command): void {
  command
    .description('Judge a brief and print the command that starts an agent on the right model and effort')
    .argument('<brief>', 'the task, or - to read it from stdin')
    .option('--worktree <path>', 'hold the tier as a floor for Claude sessions opened there', folderOf('--worktree'))
    .addHelpText('after', examples('eval "$(tiergear launch "find the race in the job queue" --worktree .)"'))
    .action(launch)
  withPlanFlags(command)
}
