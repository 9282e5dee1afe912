import type { EngineInterface } from 'claude-code'
import { type Requirement, unlessEmpty } from '../../src/core/routes'
import { PROJECT_FILE, parseProjectFile } from '../../src/project/file'
import { foldersUpFrom, withinRepository } from '../../src/project/location'
import { isInside } from '../../src/project/paths'
import {
  boundsNotice,
  MAX_TICKETS,
  matchWork,
  summaryOf,
  type Work,
  workInText,
  workInTools,
} from '../../src/project/rules'
import { mostOf, parseTicket, TICKET_BYTES, type Ticket } from '../../src/project/ticket'
import { printable } from '../../src/text/printable'
import { readSettingsFile } from './files'
import { type Project, type Session, sayOnce } from './state'

async function projectFoldersFor($: EngineInterface, folder: string): Promise<string[]> {
  const folders = foldersUpFrom(folder)

  return withinRepository(
    folders,
    await Promise.all(folders.map(each => $.fs.exists(`${each}/.git`).catch(() => false))),
  )
}

async function readProject($: EngineInterface, session: Session): Promise<Project | undefined> {
  const folder = await $.session.root()
  if (session.projectFolders?.[0] !== foldersUpFrom(folder)[0])
    session.projectFolders = await projectFoldersFor($, folder)
  const folders = session.projectFolders ?? []
  const stats = await Promise.all(folders.map(each => $.fs.stat(`${each}/${PROJECT_FILE}`).catch(() => undefined)))
  const [root, stat] = [folders[stats.findIndex(Boolean)], stats.find(Boolean)]
  if (root === undefined || !stat) return undefined
  const stamp = `${stat.mtimeMs} ${stat.size} ${root} ${folder}`
  if (stamp === session.project?.stamp) return session.project
  const [parsed, { realPath }] = await Promise.all([
    readSettingsFile($, `${root}/${PROJECT_FILE}`, parseProjectFile),
    $.fs.stat(`${root}/`, { resolve: true }),
  ])

  return parsed && { root, realRoot: realPath ?? root, folder, stamp, parsed }
}

/** Brings the project's rules up to date, since a checkout or an edit can change them between two prompts. */
export async function refreshProject($: EngineInterface, session: Session): Promise<void> {
  session.project = await readProject($, session).catch(() => session.project)
  const { value, problem } = session.project?.parsed ?? {}
  session.conversation.setup.rules.project = value && { floor: value.floor, ceiling: value.ceiling }
  const notice = problem ? `${PROJECT_FILE} is ignored: ${problem}.` : value && boundsNotice(value)
  if (notice && session.conversation.isOn) sayOnce($, session, notice)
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
  if (!project?.parsed.value || !session.conversation.isDeciding) return undefined
  const { tickets, ...floors } = matchWork(
    project.parsed.value,
    work(),
    [project.root, project.realRoot],
    project.folder,
  )
  const reading =
    tickets.length > MAX_TICKETS
      ? []
      : tickets.map(path => readTicket($, session, project, path).catch(() => undefined))
  const lines = mostOf((await Promise.all(reading)).filter(ticket => ticket !== undefined))

  return unlessEmpty({ ...floors, ...lines, rule: lines.model || lines.effort ? 'tickets' : floors.rule })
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
  const stage = session.conversation.routing.task.requirement?.stage

  return stage ? { ...met, stage } : met
}

/** Holds the tools that a response calls against the rules. The next step carries any rise. */
export async function noteToolUses(
  $: EngineInterface,
  session: Session,
  uses: readonly { name: string; input: unknown }[],
): Promise<void> {
  const requirement = await requirementFor($, session, () => workInTools(uses))
  if (requirement) session.conversation.apply({ kind: 'requirement', requirement }, 'rule')
}

/** For the pane. */
export function projectLines({ project }: Session): string[] {
  if (!project) return []
  const { value, problem } = project.parsed

  return [value ? `${PROJECT_FILE}: ${summaryOf(value)}` : `${PROJECT_FILE} is ignored: ${problem}.`]
}
