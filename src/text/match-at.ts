/** The match that starts at `index`. `pattern` has to be sticky. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index

  return pattern.exec(text)
}
