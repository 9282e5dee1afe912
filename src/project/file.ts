import { choiceAt, entriesAt, fieldsAt, type Parsed, parseSettingsFile, reject } from '../core/settings-file'
import { isAbove, TIERS, type Tier } from '../core/tiers'
import { type Pattern, patternOf } from '../project/paths'
import { type Word, wordOf } from '../project/words'

export const PROJECT_FILE = '.claude/tiergear.json'

/** For each of words, paths, stages and ticket patterns, over the whole file. */
export const MAX_ENTRIES = 200
const MAX_ENTRY_CHARS = 120

type FloorRule = { tier: Tier; words: Word[]; paths: Pattern[] }

/** A repository's rules. They hold tiers and things to look for, and nothing that is ever sent anywhere. */
export type ProjectRules = {
  floor?: Tier
  ceiling?: Tier
  floors: FloorRule[]
  /** By the name of a skill or command, in lower case. */
  stages: Map<string, Tier>
  tickets: Pattern[]
}

const SKILL_NAME = /^\/?[\p{L}\p{M}\p{N}_.:-]+$/u

function requireFew(things: string, count: number): void {
  if (count > MAX_ENTRIES) reject(`the number of ${things}`, `at most ${MAX_ENTRIES}`, count)
}

/** One entry may stand for a list of one. */
function listAt<Item>(place: string, found: unknown, read: (place: string, found: unknown) => Item): Item[] {
  if (found === undefined || found === null) return []
  if (!Array.isArray(found)) return [read(place, found)]
  requireFew(place, found.length)

  return found.map((item, index) => read(`${place}[${index}]`, item))
}

function textAt(place: string, found: unknown): string {
  const text = typeof found === 'string' ? found.trim() : ''
  if (text === '' || text.length > MAX_ENTRY_CHARS) reject(place, `a text of 1 to ${MAX_ENTRY_CHARS} characters`, found)
  // What a file in another encoding decodes to. Taken as it is, the entry would never match.
  if (text.includes('\uFFFD')) reject(place, 'saved as UTF-8', found)
  if (/\p{Cc}/u.test(text)) reject(place, 'free of control characters (write a path with /)', found)

  return text
}

function wordAt(place: string, found: unknown): Word {
  const word = wordOf(textAt(place, found))
  const isPlain = /[\p{L}\p{N}]/u.test(word.text) && !/[*|\\,]/.test(word.text)

  return isPlain ? word : reject(place, 'one word or phrase, with * at its start or end only', found)
}

function patternAt(place: string, found: unknown): Pattern {
  const glob = textAt(place, found)
  if (/^!|[?{}]/.test(glob)) reject(place, 'a path with no wildcards but * and **', found)
  if (/^~|:|(?:^|[/\\])\.\.(?:[/\\]|$)/.test(glob)) reject(place, "a path from the project's root", found)

  return patternOf(glob)
}

function rulesIn(json: unknown): ProjectRules {
  const given = fieldsAt('', ['floor', 'ceiling', 'floors', 'stages', 'tickets'], json)
  const isSet = (bound: unknown): boolean => bound !== undefined && bound !== null
  const ceiling = isSet(given.ceiling) ? choiceAt('ceiling', TIERS, given.ceiling) : undefined

  function tierAt(place: string, found: unknown): Tier {
    const tier = choiceAt(place, TIERS, found)

    return ceiling && isAbove(tier, ceiling) ? reject(place, `at most the ceiling, ${ceiling}`, found) : tier
  }

  function floorAt(place: string, found: unknown): FloorRule {
    const fields = fieldsAt(place, ['tier', 'words', 'paths'], found)
    const words = listAt(`${place}.words`, fields.words, wordAt)
    const paths = listAt(`${place}.paths`, fields.paths, patternAt)
    if (words.length + paths.length === 0) reject(place, 'a rule with words or paths', found)

    return { tier: tierAt(`${place}.tier`, fields.tier), words, paths }
  }

  const floors = listAt('floors', given.floors, floorAt)
  const stages = new Map<string, Tier>()
  for (const [typed, tier] of entriesAt('stages', given.stages ?? {})) {
    const skill = textAt('each key of stages', typed).replace(/^\//, '')
    if (!SKILL_NAME.test(typed)) reject('each key of stages', 'the name of a skill or command', typed)
    if (stages.has(skill)) reject('each key of stages', 'given once', typed)
    stages.set(skill, tierAt(`stages.${skill}`, tier))
  }
  requireFew('stages', stages.size)
  for (const kind of ['words', 'paths'] as const) requireFew(kind, floors.flatMap<unknown>(rule => rule[kind]).length)

  return {
    floor: isSet(given.floor) ? tierAt('floor', given.floor) : undefined,
    ceiling,
    floors,
    stages,
    tickets: listAt('tickets', given.tickets, patternAt),
  }
}

export const parseProjectFile = (text: string): Parsed<ProjectRules> => parseSettingsFile(text, rulesIn)
