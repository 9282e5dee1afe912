import { fstatSync } from 'node:fs'
import { homedir } from 'node:os'
import { type JsonObject, objectIn } from '../../src/core/json'
import { latestStatusFile, pathsIn, statusFile } from '../../src/records/paths'
import { parseStatus, type Status } from '../../src/records/status'
import { filesIn, textIn } from '../files'
import { print } from '../output'
import { type StatusRequest, statusText, textAt } from './view'

/** A status line writes its JSON as it starts the command, so stdin that is silent for this long has none. */
const STDIN_WAIT_MS = 300
/** Claude Code's status JSON is about 2 kB. */
const MAX_STDIN_CHARS = 1 << 20

function hostStatus(): Promise<JsonObject | undefined> | undefined {
  if (fstatSync(0).isCharacterDevice()) return undefined

  return new Promise(resolve => {
    const giveUp = (): void => resolve(undefined)
    let text = ''
    // The immediate lets input that arrived during a stall be read first.
    setTimeout(() => setImmediate(giveUp), STDIN_WAIT_MS)
    process.stdin.setEncoding('utf8').on('end', giveUp).on('error', giveUp)
    process.stdin.on('data', chunk => {
      text += chunk
      const host = objectIn(text)
      if (host || text.length > MAX_STDIN_CHARS) resolve(host)
    })
  })
}

const statusIn = (file: string): Status | undefined => parseStatus(textIn(file))

function newestIn(folder: string): Status | undefined {
  try {
    const statuses = filesIn(folder, '.json').flatMap(file => statusIn(file) ?? [])

    return statuses.sort((one, other) => other.updatedAt - one.updatedAt)[0]
  } catch {
    return undefined
  }
}

const latestStatus = (home: string): Status | undefined =>
  statusIn(latestStatusFile(home)) ?? newestIn(pathsIn(home).status)

/** Always exits with 0, at once: a status line shows any other code, and an open stdin would keep Node alive. */
export async function showStatus(request: StatusRequest): Promise<never> {
  try {
    const host = request.session === undefined ? await hostStatus() : undefined
    const session = request.session ?? textAt(host, 'session_id')
    const status = session === undefined ? latestStatus(homedir()) : statusIn(statusFile(homedir(), session))
    const text = statusText(request, status, host)
    if (text) print(text)
  } finally {
    process.exit(0)
  }
}
