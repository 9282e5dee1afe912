export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The object that `text` holds, or undefined if it holds anything else. For files that tiergear itself writes. */
export function objectIn(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text.trim())

    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}
