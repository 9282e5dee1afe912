import { valueAt } from './json'

/**
 * Whether a settings object puts `value` in the environment. Values are compared and names are not, since Windows
 * ignores a name's letter case.
 */
export function isSuppliedBy(settings: unknown, value: string): boolean {
  return Object.values(valueAt(settings, 'env') ?? {}).some(supplied => String(supplied).trim() === value)
}
