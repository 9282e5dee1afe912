export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The object that `text` holds, or undefined if it holds anything else. */
export function objectIn(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text.trim())

    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** The value under `path` in outside data, or nothing. */
export function valueAt(data: unknown, ...path: string[]): unknown {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), data)
}

/** A text setting without the spaces around it, or nothing if it is empty. */
export const filled = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined
