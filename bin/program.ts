import type { Command } from 'commander'
import { warn } from './output'
import { USAGE_EXIT_CODE, UsageError } from './usage-error'

export type CommandModule = {
  /** Gives the command its description, arguments, flags, example and action. */
  define: (command: Command) => void
  /** Its action for one argument and no flag, which is worth sparing the time that commander takes to load. */
  runPlain?: (text: string) => Promise<void>
}

/** In the order of `tiergear --help`. Only the command that was typed is loaded. */
const COMMANDS: Record<string, () => Promise<CommandModule>> = {
  explain: () => import('./commands/explain'),
  launch: () => import('./commands/launch'),
  'orca-spawn': () => import('./commands/orca-spawn'),
  status: () => import('./commands/status'),
  stats: () => import('./commands/stats'),
  replay: () => import('./commands/replay'),
  init: () => import('./commands/init'),
  doctor: () => import('./commands/doctor'),
}

/** A `UsageError` exits with 2 and any other error with 1, each as one line. */
export async function runProgram(args: string[]): Promise<void> {
  const [name = '', text = ''] = args
  const isPlain = args.length === 2 && !text.startsWith('-') && Object.hasOwn(COMMANDS, name)
  try {
    const runPlain = isPlain && (await COMMANDS[name]?.())?.runPlain
    if (runPlain) await runPlain(text)
    else await (await import('./parse')).parseAndRun(args, COMMANDS)
  } catch (error) {
    warn(error instanceof Error ? error.message : String(error))
    process.exitCode = error instanceof UsageError ? USAGE_EXIT_CODE : 1
  }
}
