import { oneOf } from '../../src/core/tiers'

export const FIELDS = ['tier', 'state', 'model', 'effort'] as const

export type StatusRequest = { field?: (typeof FIELDS)[number]; session?: string; json?: boolean; format?: string }

/** The request that `args` spell in the usual way. Anything else, help and mistakes included, is left to commander. */
export function plainRequestOf(args: readonly string[]): StatusRequest | undefined {
  const request: StatusRequest = {}
  const rest = [...args]
  while (rest.length > 0) {
    const word = rest.shift()
    const field = oneOf(FIELDS, word)
    if (word === '--json') request.json = true
    else if (word === '--session' && rest.length > 0) request.session = rest.shift()
    else if (word === '--format' && rest.length > 0) request.format = rest.shift()
    else if (field && !request.field) request.field = field
    else return undefined
  }

  return request
}
