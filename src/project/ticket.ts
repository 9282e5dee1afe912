import { type Alias, FAMILIES } from '../core/models'
import { EFFORTS, type Effort, oneOf } from '../core/tiers'

/** How much of a ticket is read. Its lines belong at the top. */
export const TICKET_BYTES = 4096

export type Ticket = { model?: Alias; effort?: Effort }

const FENCE = /^\s*(?:```|~~~)/
const MARKUP = /[*_`"'>#]/g
const SETTING = /^(?:[-+] ?)?(model|effort) ?[:：] ?(?:claude[ -])?([a-z]*)/

/**
 * A ticket's `Model:` and `Effort:` lines, plain, in Markdown or in front matter. Only a family's name is taken for a
 * model, so a repository cannot put an id of its own into a request.
 */
export function parseTicket(text: string): { ticket: Ticket; problem?: string } {
  if (text.includes('\0')) return { ticket: {}, problem: 'it is not UTF-8 text' }
  const ticket: Ticket = {}
  const given = new Set<string | undefined>()
  let isCode = false
  for (const line of text.slice(0, TICKET_BYTES).split(/[\r\n]/)) {
    if (FENCE.test(line)) isCode = !isCode
    const plain = line.replace(MARKUP, '').replace(/\s+/g, ' ').trim().toLowerCase()
    const [, name, value] = (!isCode && SETTING.exec(plain)) || []
    given.add(name)
    if (name === 'model') ticket.model ??= oneOf(FAMILIES, value)
    if (name === 'effort') ticket.effort ??= oneOf(EFFORTS, value)
  }
  const problems = [
    given.has('model') && !ticket.model && `Model: must be one of ${FAMILIES.join(', ')}`,
    given.has('effort') && !ticket.effort && `Effort: must be one of ${EFFORTS.join(', ')}`,
  ]

  return { ticket, problem: problems.filter(Boolean).join(', and ') || undefined }
}

/** For work on several tickets at once: the most that any asks for, on each line that all of them have. */
export function mostOf(tickets: readonly Ticket[]): Ticket {
  const highest = <Name extends string>(names: readonly Name[], line: keyof Ticket): Name | undefined =>
    tickets.every(ticket => ticket[line]) ? names.findLast(name => tickets.some(one => one[line] === name)) : undefined

  return { model: highest(FAMILIES, 'model'), effort: highest(EFFORTS, 'effort') }
}
