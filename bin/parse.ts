import { Command, CommanderError } from 'commander'
import { description, version } from '../package.json'
import { print, warn } from './output'
import type { CommandModule } from './program'
import { USAGE_EXIT_CODE } from './usage-error'

/** No flag has a space in its name, so a prompt that opens with a list or front matter is not taken for one. */
function withTextLast(args: string[]): string[] {
  const isTakingText = ['explain', 'launch', 'orca-spawn'].includes(args[0] ?? '') && !args.includes('--')
  const at = isTakingText ? args.findIndex(arg => /^-[^=\s]*\s/.test(arg)) : -1

  return at < 0 ? args : [...args.filter((_, index) => index !== at), '--', args[at] as string]
}

export async function parseAndRun(
  args: string[],
  commands: Record<string, () => Promise<CommandModule>>,
): Promise<void> {
  const program = new Command('tiergear')
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: help => print(help.trimEnd()),
      outputError: message => {
        const hint = message.includes('too many arguments') ? ' Put a text of several words in quotes.' : ''
        warn(message.replace(/^error: /, '').trim() + hint)
      },
    })
  const all = Object.entries(commands)
  const named = all.filter(([name]) => name === args[0])
  for (const [name, load] of named.length > 0 ? named : all) (await load()).define(program.command(name))
  await program.parseAsync(withTextLast(args), { from: 'user' }).catch(error => {
    if (!(error instanceof CommanderError)) throw error
    process.exitCode = error.exitCode === 0 ? 0 : USAGE_EXIT_CODE
  })
}
