import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { pathsIn } from '../src/records/paths'
import type { Parsed } from '../src/records/settings-file'
import { parseTables } from '../src/records/tables-file'
import { PROFILES, type Profile, type Tables } from '../src/routing/tables'
import { codeOf, isMissing } from './files'
import { warn } from './output'

/** Undefined when the user has no tables.json. */
export function readTables(profile?: Profile): Parsed<Tables> | undefined {
  try {
    return parseTables(readFileSync(pathsIn(homedir()).tables, 'utf8'), profile)
  } catch (error) {
    if (isMissing(error)) return undefined

    return { problem: `the file cannot be read (${codeOf(error)})` }
  }
}

/** The tables in force, over `profile` if one is given. A faulty tables.json is ignored whole, and stderr says why. */
export function loadTables(profile?: Profile): Tables {
  const parsed = readTables(profile)
  if (parsed?.problem) warn(`${pathsIn(homedir()).tables} is ignored: ${parsed.problem}`)

  return parsed?.value ?? PROFILES[profile ?? 'default']
}
