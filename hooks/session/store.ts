import type { EngineInterface } from 'claude-code'
import { isObject } from '../../src/core/json'
import { isExpired, staleKeys } from '../../src/records/retention'
import { parseSessionRecord, type SessionRecord } from '../../src/records/session-record'

const PREFIX = 'session:'
/** When each record was last known to be saved. The host reads the whole store at every call, so this spares 200 calls. */
const AGES = 'session-ages'

export async function readRecord($: EngineInterface, sessionId: string): Promise<SessionRecord | undefined> {
  const record = parseSessionRecord(await $.store.get(PREFIX + sessionId).catch(() => undefined))

  return record && !isExpired(record.savedAt, Date.now()) ? record : undefined
}

export function writeRecord($: EngineInterface, sessionId: string, record: SessionRecord): Promise<void> {
  return $.store.set(PREFIX + sessionId, record)
}

async function savedAtOf($: EngineInterface, key: string): Promise<number> {
  const stored = await $.store.get(key)

  return isObject(stored) && typeof stored.savedAt === 'number' ? stored.savedAt : 0
}

export async function pruneRecords($: EngineInterface): Promise<void> {
  const [keys, stored] = await Promise.all([$.store.keys(), $.store.get(AGES)])
  const ages: Record<string, number> = {}
  for (const key of keys.filter(key => key.startsWith(PREFIX))) {
    const known = isObject(stored) ? stored[key] : undefined
    ages[key] = typeof known === 'number' ? known : await savedAtOf($, key)
  }
  // A record may have been saved again since its age was noted, so each is looked at before it goes.
  const checked = new Set<string>()
  for (let key = staleKeys(ages, Date.now()).at(-1); key; key = staleKeys(ages, Date.now()).at(-1)) {
    if (checked.has(key)) {
      await $.store.delete(key)
      delete ages[key]
    } else {
      ages[key] = await savedAtOf($, key)
      checked.add(key)
    }
  }
  await $.store.set(AGES, ages)
}

// In the user's own store and not in the project, so that it is nobody else's choice.
async function switchKey($: EngineInterface): Promise<string> {
  return `off:${await $.session.root()}`
}

/** On, unless the user has turned it off for this project. */
export async function readIsOn($: EngineInterface): Promise<boolean> {
  return (await $.store.get(await switchKey($)).catch(() => undefined)) !== true
}

export async function writeIsOn($: EngineInterface, isOn: boolean): Promise<void> {
  const key = await switchKey($)
  await (isOn ? $.store.delete(key) : $.store.set(key, true))
}

/** True once for each installation. */
export async function isFirstUse($: EngineInterface): Promise<boolean> {
  if (await $.store.get('greeted')) return false
  await $.store.set('greeted', true)

  return true
}
