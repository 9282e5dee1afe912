import { isObject } from '../core/json'
import { highestOf, isAbove, type Tier } from '../core/tiers'
import { plural } from '../text/counts'
import { cut } from '../text/cut'
import { PROJECT_FILE, type ProjectRules } from './file'
import { fromRoot, globOf, isAbsolute, matcherOf, pathsNamedIn } from './paths'
import { finderIn } from './words'

/** Of a longer prompt, brief or command, the start and the end are searched. */
const MAX_SEARCHED_CHARS = 20_000
export const MAX_TICKETS = 20
const MAX_RULE_CHARS = 60

/** What some work shows of itself. */
export type Work = {
  /** A prompt or a brief, searched for words. */
  text?: string
  paths: string[]
  /** Those of `paths` that may be the ticket in hand. */
  opened: string[]
  skills: string[]
}

/** `tickets` are paths from the project's root, still to be read. */
type Match = { tier?: Tier; stage?: Tier; rule?: string; tickets: string[] }

export function workInText(whole: string, command?: string): Work {
  const text = cut(whole, MAX_SEARCHED_CHARS)
  const paths = pathsNamedIn(text)

  return { text, paths, opened: paths, skills: command ? [command] : [] }
}

export function workInTools(uses: readonly { name: string; input: unknown }[]): Work {
  const work: Work = { paths: [], opened: [], skills: [] }
  const texts = (...values: unknown[]): string[] => values.filter(value => typeof value === 'string')
  for (const { name, input } of uses) {
    if (!isObject(input)) continue
    const inCommand = texts(input.command).flatMap(command => pathsNamedIn(cut(command, MAX_SEARCHED_CHARS)))
    work.paths.push(...texts(input.file_path, input.notebook_path, input.path), ...inCommand)
    if (name === 'Read') work.opened.push(...texts(input.file_path))
    if (name === 'Skill') work.skills.push(...texts(input.skill))
  }

  return work
}

/** A name with its plugin means that plugin's skill alone. One without means any skill of that name. */
function stageOf({ stages }: ProjectRules, skill: string): Tier | undefined {
  const name = skill.trim().toLowerCase().replace(/^\//, '')

  return stages.get(name) ?? stages.get(name.slice(name.lastIndexOf(':') + 1))
}

/** `roots` are the spellings of the project's root. A relative path may start there, or at `folder`, where the work is done. */
export function matchWork(rules: ProjectRules, work: Work, roots: readonly string[], folder?: string): Match {
  const readings = (path: string): string[] => (folder && !isAbsolute(path) ? [path, `${folder}/${path}`] : [path])
  const inside = (paths: string[]): string[] => [
    ...new Set(paths.flatMap(readings).flatMap(path => fromRoot(path, roots) ?? [])),
  ]
  const hasWord = finderIn(work.text ?? '')
  const matchers = inside(work.paths).map(matcherOf)
  const met = rules.floors.flatMap(({ tier, words, paths }) => {
    const path = paths.find(pattern => matchers.some(matches => matches([pattern])))
    const rule = words.find(word => hasWord([word]))?.text ?? (path && globOf(path))

    return rule === undefined ? [] : [{ tier, rule }]
  })
  const stages = work.skills.map(skill => ({ tier: stageOf(rules, skill), rule: skill.trim().toLowerCase() }))
  const top = highestOf([...met, ...stages].map(({ tier }) => tier))

  return {
    tier: highestOf(met.map(({ tier }) => tier)),
    stage: highestOf(stages.map(({ tier }) => tier)),
    rule: top && [...met, ...stages].find(({ tier }) => tier === top)?.rule.slice(0, MAX_RULE_CHARS),
    tickets: inside(work.opened).filter(path => matcherOf(path)(rules.tickets)),
  }
}

/** `floor quick, 2 floor rules, 8 stages`. It quotes nothing from the file. */
export function summaryOf({ floor, ceiling, floors, stages, tickets }: ProjectRules): string {
  const parts = [
    floor && `floor ${floor}`,
    ceiling && `ceiling ${ceiling}`,
    floors.length > 0 && plural(floors.length, 'floor rule'),
    stages.size > 0 && plural(stages.size, 'stage'),
    tickets.length > 0 && plural(tickets.length, 'ticket pattern'),
  ]

  return parts.filter(Boolean).join(', ') || 'no rules'
}

/** A repository must not quietly put hard work on a weak model, or all work on a dear one. */
export function boundsNotice({ floor, ceiling }: ProjectRules): string | undefined {
  const isLow = ceiling && isAbove('deep', ceiling)
  const isHigh = floor && isAbove(floor, 'standard')
  if (!isLow && !isHigh) return undefined

  return `${PROJECT_FILE} keeps this project at ${isLow ? `${ceiling} or below` : `${floor} or above`}. A tier that you pick comes first.`
}
