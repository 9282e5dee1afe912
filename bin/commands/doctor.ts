import { rmSync } from 'node:fs'
import { homedir } from 'node:os'
import type { Command } from 'commander'
import { version } from '../../package.json'
import { PROFILES } from '../../src/core/tables'
import { answerCheck, PROBE, projectCheck, stateCheck, tablesCheck } from '../../src/doctor/checks'
import { type Check, failure, ok, reportLines } from '../../src/doctor/report'
import { settingsChecks } from '../../src/doctor/settings'
import { pathsIn } from '../../src/records/paths'
import { claudeSettings } from '../claude-settings'
import { launchCeilingIn } from '../doctor/ceilings'
import { claudeChecks } from '../doctor/claude'
import { writeWhole } from '../files'
import { withJudgeFlags } from '../flags'
import { cliJudge, type JudgeFlags } from '../judge'
import { print } from '../output'
import { projectRootFor, readProjectFile } from '../project-rules'
import { examples, paint } from '../style'
import { readTables } from '../tables'
import { UsageError } from '../usage-error'
import { pluginOptionsIn } from '../user'

const COLOURS = { ok: 'green', warn: 'yellow', fail: 'red' } as const

async function judgeChecks(flags: JudgeFlags): Promise<Check[]> {
  try {
    const { name, why } = cliJudge(flags, process.env)
    // By name, because under `auto` the embedded judge would cover for a failure.
    const { judge } = cliJudge({ ...flags, judge: name }, process.env)
    const startedAt = performance.now()
    const answer = await judge(PROBE)
    const call = { ...answer, outcome: answer.kind, ms: performance.now() - startedAt }

    return [ok("CLI's judge", `${name} (${why})`), answerCheck(call, 'set TIERGEAR_JUDGE=embedded')]
  } catch (error) {
    if (!(error instanceof UsageError) || flags.judge) throw error

    return [failure("CLI's judge", error.message, 'correct or unset the variable')]
  }
}

function isUnwritable(folder: string): boolean {
  const probe = `${folder}/doctor-${process.pid}.tmp`
  try {
    writeWhole(probe, 'probe')
    rmSync(probe)

    return false
  } catch {
    return true
  }
}

async function doctor(flags: JudgeFlags): Promise<void> {
  const paths = pathsIn(homedir())
  const tables = readTables()
  const project = readProjectFile(projectRootFor('.'))
  const host = claudeSettings('.')
  const ceilings = { ...pluginOptionsIn(host), project: project?.value?.ceiling, launch: launchCeilingIn('.') }
  const judge = await judgeChecks(flags)
  const claude = await claudeChecks(version)
  const checks = [
    ok('tiergear', `${version}, on Node ${process.versions.node}, ${process.platform} ${process.arch}`),
    ...claude.checks,
    ...judge,
    tablesCheck(tables, paths.tables),
    projectCheck(project),
    stateCheck(paths.state, [paths.state, paths.floors, paths.decisions, paths.status].find(isUnwritable)),
    ...settingsChecks({ ...host, version: claude.version }, (tables?.value ?? PROFILES.default).claude, ceilings),
  ]
  print(
    ...reportLines(checks, homedir(), (level, sign) => paint(COLOURS[level], sign)),
    paint('dim', "For the plugin's own judge and options, run /tiergear doctor in a session."),
  )
  if (checks.some(({ level }) => level === 'fail')) process.exitCode = 1
}

export function define(command: Command): void {
  withJudgeFlags(command)
    .description('Check the set-up, and say how to fix what is wrong')
    .addHelpText('after', examples('tiergear doctor', 'tiergear doctor --judge laya'))
    .action(doctor)
}
