import { valueAt } from '../core/json'

/** An environment may cut or re-encode anything else, so that it would not be recognised when read back. */
const isPlain = (text: unknown): text is string => typeof text === 'string' && /^[\s!-~]*$/.test(text)

/**
 * Whether a settings object may be why `variable` has this value, or why it has none. Windows ignores the letter case
 * of the name, so this does, and a name ends at its first `=` or NUL.
 */
export function isSuppliedBy(settings: unknown, variable: string, value = ''): boolean {
  return Object.entries(valueAt(settings, 'env') ?? {}).some(
    ([name, supplied]) =>
      name.toUpperCase().split(/[=\0]/)[0] === variable && (!isPlain(supplied) || supplied.trim() === value),
  )
}
