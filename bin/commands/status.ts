import type { Command } from 'commander'
import { choiceOf } from '../flags'
import { showStatus } from '../status/show'
import { FIELDS, type StatusRequest } from '../status/view'
import { examples } from '../style'

export function define(command: Command): void {
  command
    .description('Print what a session runs on now, for a status line')
    .argument('[field]', `one value alone: ${FIELDS.join(', ')}`, choiceOf('the field', FIELDS))
    .option('--session <id>', 'default: the one in the status JSON on stdin, else the last one updated')
    .option('--json', 'print the whole record, or null')
    .option('--format <template>', 'fill {tier}, {state}, {model}, {modelName}, {effort}, {saving}, {dial} and {line}')
    .addHelpText('after', examples('tiergear status', 'tiergear status --format "{modelName} at {effort}"'))
    .action((field: StatusRequest['field'], flags: StatusRequest) => showStatus({ ...flags, field }))
}
