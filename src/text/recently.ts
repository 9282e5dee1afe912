const TEXTS_KEPT = 4

/** `read`, which for any of the last few texts answers from memory. A replay has each read under several sets of options. */
export function recently<Result>(read: (text: string) => Result): (text: string) => Result {
  const known = new Map<string, Result>()

  return text => {
    if (known.has(text)) return known.get(text) as Result
    if (known.size >= TEXTS_KEPT) known.clear()
    const result = read(text)
    known.set(text, result)

    return result
  }
}
