import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import type { Command } from 'commander'
import { isDecisionLine, parseLogLine } from '../../src/records/log'
import { pathsIn } from '../../src/records/paths'
import { plural } from '../../src/text/counts'
import { codeOf, filesIn } from '../files'
import { daysOf } from '../flags'
import { linesOf } from '../lines'
import { print, printJson, warn } from '../output'
import { decisionSection } from '../stats/decisions'
import { delegationSection } from '../stats/delegations'
import { judgeSection } from '../stats/judges'
import { savingsSection } from '../stats/savings'
import type { StatsSection } from '../stats/section'
import { examples, paint } from '../style'

/** In the order in which they are printed. */
const SECTIONS: ((since: number) => StatsSection)[] = [savingsSection, decisionSection, delegationSection, judgeSection]

const DAY_MS = 24 * 3_600_000

/** Shows the sections every line logged from `since` on, and returns how many lines were damaged. */
function readLogs(since: number, sections: StatsSection[]): number {
  let damaged = 0
  for (const log of filesIn(pathsIn(homedir()).decisions, '.jsonl')) {
    try {
      if (statSync(log).mtimeMs < since) continue
      for (const text of linesOf(log)) {
        const line = parseLogLine(text)
        if (!line || (line.type === 'decision' && !isDecisionLine(line))) damaged++
        else if (line.at >= since) for (const section of sections) section.add(line, log)
      }
    } catch (error) {
      warn(`${log} cannot be read (${codeOf(error)}), so it is not counted`)
    }
  }

  return damaged
}

function stats(days: number, flags: { json?: boolean }): void {
  const since = Date.now() - days * DAY_MS
  const sections = SECTIONS.map(start => start(since))
  const damagedLines = readLogs(since, sections)
  const reports = sections.map(section => section.report())
  if (flags.json) {
    printJson(Object.assign({ days, damagedLines }, ...reports.map(({ json }) => json)))
    return
  }

  const damage = damagedLines > 0 ? [paint('yellow', `${plural(damagedLines, 'damaged line')} skipped`)] : []
  const paragraphs = [...reports.map(({ text }) => text), damage].filter(lines => lines.length > 0)
  print(paint('bold', `Last ${plural(days, 'day')}`), paragraphs.map(lines => lines.join('\n')).join('\n\n'))
}

export function define(command: Command): void {
  command
    .description("Sum up the decision logs: savings, changes, tiers, and each judge's answer rate and latency")
    .argument('[days]', 'how far back to look', daysOf('days'), 7)
    .option('--json', 'print JSON')
    .addHelpText('after', examples('tiergear stats 30'))
    .action(stats)
}
