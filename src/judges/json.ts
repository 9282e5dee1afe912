import { isObject } from '../records/json'

/** The value under `path` in outside data, or nothing. */
export function valueAt(data: unknown, ...path: string[]): unknown {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), data)
}
