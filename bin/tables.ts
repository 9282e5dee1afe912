import { homedir } from 'node:os'
import type { Parsed } from '../src/core/settings-file'
import { PROFILES, type Profile, type Tables } from '../src/core/tables'
import { pathsIn } from '../src/records/paths'
import { parseTables } from '../src/records/tables-file'
import { readSettingsFile } from './files'
import { warn } from './output'

/** Undefined when the user has no tables.json. */
export function readTables(profile?: Profile): Parsed<Tables> | undefined {
  return readSettingsFile(pathsIn(homedir()).tables, text => parseTables(text, profile))
}

/** The tables in force, over `profile` if one is given. A faulty tables.json is ignored whole, and stderr says why. */
export function loadTables(profile?: Profile): Tables {
  const parsed = readTables(profile)
  if (parsed?.problem) warn(`${pathsIn(homedir()).tables} is ignored: ${parsed.problem}`)

  return parsed?.value ?? PROFILES[profile ?? 'default']
}
