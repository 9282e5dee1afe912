import type { EngineInterface } from 'claude-code'
import type { Requirement } from '../src/core/routes'
import type { Parsed } from '../src/core/settings-file'
import { PROJECT_FILE, type ProjectRules, parseProjectFile } from '../src/project/file'
import { isInside } from '../src/project/paths'
import {
  boundsNotice,
  MAX_TICKETS,
  matchWork,
  summaryOf,
  type Work,
  workInText,
  workInTools,
} from '../src/project/rules'
import { mostOf, parseTicket, TICKET_BYTES, type Ticket } from '../src/project/ticket'
import { printable } from '../src/text/printable'
import { readSettingsFile } from './files'
import { apply, type Session, sayOnce } from './session'

/** `stamp` changes with the file. `realRoot` is `root` with its links followed. */
export type Project = { root: string; realRoot: string; stamp: string; parsed: Parsed<ProjectRules> }

async function readProject($: EngineInterface, known: Project | undefined): Promise<Project | undefined> {
  const root = await $.session.root()
  const path = `${root}/${PROJECT_FILE}`
  const stat = await $.fs.stat(path).catch(() => undefined)
  if (!stat) return undefined
  const stamp = `${stat.mtimeMs} ${stat.size} ${root}`
  if (stamp === known?.stamp) return known
  const [parsed, { realPath }] = await Promise.all([
    readSettingsFile($, path, parseProjectFile),
    $.fs.stat(root, { resolve: true }),
  ])

  return parsed && { root, realRoot: realPath ?? root, stamp, parsed }
}

/** Brings the project's rules up to date, since a checkout or an edit can change them between two prompts. */
export async function refreshProject($: EngineInterface, session: Session): Promise<void> {
  session.project = await readProject($, session.project).catch(() => session.project)
  const { value, problem } = session.project?.parsed ?? {}
  session.rules.project = value && { floor: value.floor, ceiling: value.ceiling }
  const notice = problem ? `${PROJECT_FILE} is ignored: ${problem}.` : value && boundsNotice(value)
  if (notice && session.isOn) sayOnce($, session, notice)
}

/** Undefined for a path that is no file, such as a ticket still to be written. */
async function readTicket(
  $: EngineInterface,
  session: Session,
  { root, realRoot }: Project,
  path: string,
): Promise<Ticket | undefined> {
  const { kind, realPath } = await $.fs.stat(`${root}/${path}`, { resolve: true })
  if (kind !== 'file' || !realPath) return undefined
  const { ticket, problem } = isInside(realPath, realRoot)
    ? parseTicket(await $.fs.read(realPath, { length: TICKET_BYTES }))
    : { ticket: {}, problem: 'it links to a file outside the project' }
  if (problem) sayOnce($, session, `The ticket ${printable(path)} is not followed in full: ${problem}.`)

  return ticket
}

/** `work` is called only when there are rules to hold it against. */
async function requirementFor(
  $: EngineInterface,
  session: Session,
  work: () => Work,
): Promise<Requirement | undefined> {
  const { project } = session
  if (!project?.parsed.value || session.routing.isManual) return undefined
  const { tickets, ...floors } = matchWork(project.parsed.value, work(), [project.root, project.realRoot])
  const reading =
    tickets.length > MAX_TICKETS
      ? []
      : tickets.map(path => readTicket($, session, project, path).catch(() => undefined))
  const requirement = { ...floors, ...mostOf((await Promise.all(reading)).filter(ticket => ticket !== undefined)) }

  return Object.values(requirement).some(Boolean) ? requirement : undefined
}

export async function promptRequirement(
  $: EngineInterface,
  session: Session,
  text: string,
  command?: string,
): Promise<Requirement | undefined> {
  await refreshProject($, session)

  return requirementFor($, session, () => workInText(text, command))
}

/** A subagent is held to what its brief meets, and to the stage that starts it. */
export async function briefRequirement(
  $: EngineInterface,
  session: Session,
  brief: string,
): Promise<Requirement | undefined> {
  const met = await requirementFor($, session, () => workInText(brief))
  const stage = session.routing.requirement?.stage

  return stage ? { ...met, stage } : met
}

/** Holds the tools that a response calls against the rules. The next step carries any rise. */
export async function noteToolUses(
  $: EngineInterface,
  session: Session,
  uses: readonly { name: string; input: unknown }[],
): Promise<void> {
  const requirement = await requirementFor($, session, () => workInTools(uses))
  if (requirement) apply(session, { kind: 'requirement', requirement }, 'rule')
}

/** For the pane. */
export function projectLines({ project }: Session): string[] {
  if (!project) return []
  const { value, problem } = project.parsed

  return [value ? `${PROJECT_FILE}: ${summaryOf(value)}` : `${PROJECT_FILE} is ignored: ${problem}.`]
}
