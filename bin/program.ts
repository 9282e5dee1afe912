import { Command, CommanderError } from 'commander'
import { description, version } from '../package.json'
import { warn } from './output'
import { USAGE_EXIT_CODE, UsageError } from './usage-error'

type CommandModule = {
  /** Gives the command its description, arguments, flags, example and action. */
  define: (command: Command) => void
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

/** No flag has a space in its name, so a prompt that opens with a list or front matter is not taken for one. */
function withTextLast(args: string[]): string[] {
  const isTakingText = ['explain', 'launch', 'orca-spawn'].includes(args[0] ?? '') && !args.includes('--')
  const at = isTakingText ? args.findIndex(arg => /^-[^=\s]*\s/.test(arg)) : -1

  return at < 0 ? args : [...args.filter((_, index) => index !== at), '--', args[at] as string]
}

async function parseAndRun(args: string[]): Promise<void> {
  const program = new Command('tiergear')
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      outputError: message => {
        const hint = message.includes('too many arguments') ? ' Put a text of several words in quotes.' : ''
        warn(message.replace(/^error: /, '').trim() + hint)
      },
    })
  const all = Object.entries(COMMANDS)
  const named = all.filter(([name]) => name === args[0])
  for (const [name, load] of named.length > 0 ? named : all) (await load()).define(program.command(name))
  await program.parseAsync(withTextLast(args), { from: 'user' }).catch(error => {
    if (!(error instanceof CommanderError)) throw error
    process.exitCode = error.exitCode === 0 ? 0 : USAGE_EXIT_CODE
  })
}

/** A `UsageError` exits with 2 and any other error with 1, each as one line. */
export async function runProgram(args: string[]): Promise<void> {
  try {
    await parseAndRun(args)
  } catch (error) {
    warn(error instanceof Error ? error.message : String(error))
    process.exitCode = error instanceof UsageError ? USAGE_EXIT_CODE : 1
  }
}
