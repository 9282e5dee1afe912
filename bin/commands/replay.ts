import { writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { type Command, Option } from 'commander'
import { consulting } from '../../src/conversation/prompt'
import { PROFILE_NAMES, type Profile } from '../../src/core/tables'
import { DAY_MS } from '../../src/core/time'
import type { TurnLine } from '../../src/replay/session'
import { plural } from '../../src/text/counts'
import { choiceOf, daysOf, folderOf } from '../flags'
import { cliJudge, type JudgeFlags } from '../judge'
import { print, printJson, warn } from '../output'
import { projectFinder } from '../project-rules'
import { optionsWith } from '../replay/overrides'
import { pageOf } from '../replay/page'
import { startProgress } from '../replay/progress'
import { reportOf } from '../replay/report'
import { type Replayed, replayAll } from '../replay/run'
import { textOf } from '../replay/text'
import { findTranscripts, ownFolders } from '../replay/transcripts'
import { whatIfsFor } from '../replay/what-ifs'
import { examples } from '../style'
import { loadTables } from '../tables'
import { UsageError } from '../usage-error'

type Flags = JudgeFlags & {
  days?: number
  json?: boolean
  turns?: boolean
  html?: string
  profile?: Profile
  set?: string[]
  idleCompaction: boolean
}

const MAX_FILES_NAMED = 5

/** `--html` takes the next word, so a forgotten file name must not cost a transcript. */
function parsePageName(typed: string): string {
  if (/\.jsonl$/i.test(typed)) throw new UsageError(`--html names the page to write, and ${typed} is a transcript`)
  folderOf("--html's folder")(dirname(typed))

  return typed
}

function warnOf({ damaged, failures }: Replayed): void {
  for (const [path, count] of [...damaged].slice(0, MAX_FILES_NAMED)) {
    warn(`skipped ${plural(count, 'line')} of ${path}: not a transcript's rows, in JSON and UTF-8`)
  }
  if (damaged.size > MAX_FILES_NAMED) warn(`and lines of ${plural(damaged.size - MAX_FILES_NAMED, 'other file')}`)
  for (const [reason, count] of failures) warn(`the judge failed on ${plural(count, 'prompt')}: ${reason}`)
}

async function replay(typed: string[], flags: Flags): Promise<void> {
  // Nearly all that a replay allocates is garbage at once, and by default V8 lets the heap grow severalfold first.
  setFlagsFromString('--heap-growing-percent=20')
  const [options, tables] = [optionsWith(flags.set ?? []), loadTables(flags.profile).claude]
  const whatIfs = flags.turns && !flags.html ? [] : whatIfsFor(options)
  const rules = [{}, ...whatIfs.map(({ changes }) => changes)].map(changes => ({
    options: { ...options, ...changes },
    tables,
  }))
  // Named outright, so that no variable in the environment sends a whole history anywhere.
  const { name, judge } = cliJudge({ ...flags, judge: flags.judge?.trim() || 'embedded' }, process.env)
  const paths = typed.length > 0 ? typed : ownFolders()
  const since = flags.days ? Date.now() - flags.days * DAY_MS : Number.NEGATIVE_INFINITY
  const transcripts = findTranscripts(paths).filter(({ modifiedAt }) => modifiedAt >= since)
  const progress = startProgress(transcripts.reduce((sum, { size }) => sum + size, 0))
  const printLine = (line: TurnLine): void => {
    if (process.stdout.isTTY) progress.clear()
    print(JSON.stringify(line))
  }
  const setup = {
    rules,
    consult: consulting(judge),
    doesHostCompactIdle: flags.idleCompaction,
    projectAt: projectFinder(),
  }
  const job = { ...setup, since, onLine: flags.turns ? printLine : undefined, onProgress: progress.advance }
  const outcome = await replayAll(transcripts, job).finally(progress.clear)
  warnOf(outcome)
  const report = reportOf(outcome, name, whatIfs)
  if (report.prompts === 0 && report.days.length === 0) {
    const period = flags.days ? ` from the last ${plural(flags.days, 'day')}` : ''
    throw new Error(`found no Claude Code conversation${period} in ${paths.join(', ')}`)
  }
  if (flags.json) printJson(report)
  else if (!flags.turns) print(...textOf(report))
  if (flags.html) writeFileSync(flags.html, pageOf(report))
}

export function define(command: Command): void {
  command
    .description('Show what tiergear would have done with your past sessions, and what it would have saved')
    .argument('[path...]', "transcripts, or folders of them (default: Claude Code's own)")
    .option('--days <n>', 'count only the last n days (default: all)', daysOf('--days'))
    .option('--json', 'print JSON')
    .addOption(new Option('--turns', 'print a JSON line for each typed prompt').conflicts('json'))
    .option('--html <file>', 'also write a page with charts', parsePageName)
    .option(
      '--profile <name>',
      `${PROFILE_NAMES.join(' or ')} (default: that of tables.json)`,
      choiceOf('--profile', PROFILE_NAMES),
    )
    .option(
      '--set <name=value>',
      'set an option, such as savings=frugal; may be repeated',
      (one, all: string[] = []) => [...all, one],
    )
    .option('--no-idle-compaction', 'compare with a Claude Code whose own idle compaction is off')
    .option('--judge <name>', 'embedded, or jev, laya or kev, which are sent your prompts (default: embedded)')
    .option('--judge-url <url>', "that judge's address")
    .option('--judge-model <name>', "that judge's model")
    .addHelpText(
      'after',
      examples(
        'tiergear replay --days 30 --html replay.html',
        'tiergear replay --set savings=frugal --set compactAfterReply=true',
      ),
    )
    .action(replay)
}
