import { valueAt } from '../core/json'

/** Whether a settings object gives `variable` this value. Windows ignores the letter case of the name, so this does. */
export function isSuppliedBy(settings: unknown, variable: string, value: string): boolean {
  return Object.entries(valueAt(settings, 'env') ?? {}).some(
    ([name, supplied]) => name.toUpperCase() === variable && String(supplied).trim() === value,
  )
}
