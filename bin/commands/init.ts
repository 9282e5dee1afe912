import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Command } from 'commander'
import { EXAMPLE_NAMES, EXAMPLES, type Example } from '../../src/project/examples'
import { PROJECT_FILE } from '../../src/project/file'
import { codeOf } from '../files'
import { choiceOf } from '../flags'
import { print } from '../output'
import { examples } from '../style'

function create(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    // `wx` also refuses a link that leads nowhere, through which a repository could have a file written elsewhere.
    writeFileSync(path, text, { flag: 'wx' })
  } catch (error) {
    const isThere = codeOf(error) === 'EEXIST' && (error as NodeJS.ErrnoException).syscall === 'open'

    throw new Error(
      isThere ? `${path} already exists, and is left as it is` : `${path} cannot be written (${codeOf(error)})`,
    )
  }
}

function init(example: Example = 'floors', flags: { print?: boolean }): void {
  const text = JSON.stringify(EXAMPLES[example], null, 2)
  if (flags.print) print(text)
  else {
    create(PROJECT_FILE, `${text}\n`)
    print(`Wrote ${PROJECT_FILE}. Edit it, check it with tiergear doctor, and commit it.`)
  }
}

export function define(command: Command): void {
  command
    .description(`Write ${PROJECT_FILE}, the routing rules that a project shares`)
    .argument('[example]', `what to start from: ${EXAMPLE_NAMES.join(' or ')}`, choiceOf('the example', EXAMPLE_NAMES))
    .option('--print', 'print the example and write nothing')
    .addHelpText('after', examples('tiergear init', 'tiergear init main-flow'))
    .action(init)
}
