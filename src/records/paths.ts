// Forward slashes are valid on Windows too, and `src/` has no path library.
const stateFolder = (home: string): string => `${home}/.local/state/tiergear`

/** Every place where tiergear keeps files, below the user's home folder. */
export function pathsIn(
  home: string,
): Record<'tables' | 'state' | 'floors' | 'decisions' | 'status' | 'personal' | 'limits', string> {
  return {
    tables: `${home}/.config/tiergear/tables.json`,
    state: stateFolder(home),
    floors: `${stateFolder(home)}/floors`,
    decisions: `${stateFolder(home)}/decisions`,
    status: `${stateFolder(home)}/status`,
    personal: `${stateFolder(home)}/personal.json`,
    limits: `${stateFolder(home)}/limits.json`,
  }
}

/** A session id as a file name, which cannot lead out of its folder. */
export function fileNameOf(sessionId: string): string {
  return sessionId.slice(0, 128).replace(/[^\w-]/g, '_')
}

export const statusFile = (home: string, sessionId: string): string =>
  `${pathsIn(home).status}/${fileNameOf(sessionId)}.json`

/** A copy of the status written last, so that finding it does not mean looking at every session's file. */
export const latestStatusFile = (home: string): string => `${pathsIn(home).state}/latest-status.json`

export const logFile = (home: string, sessionId: string): string =>
  `${pathsIn(home).decisions}/${fileNameOf(sessionId)}.jsonl`
