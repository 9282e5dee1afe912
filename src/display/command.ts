import { oneOf, parseTier, TIERS, type Tier } from '../core/tiers'
import { printable } from '../text/printable'
import { CHOICES, type Choice } from './choices'

const PLAIN = ['auto', 'on', 'off', 'accept', 'decline', 'doctor', 'help'] as const
const MAX_QUOTED = 40

export type Command =
  | { kind: 'open' | (typeof PLAIN)[number] }
  | { kind: 'choose'; choice: Choice }
  | { kind: 'floor'; tier: Tier }
  | { kind: 'mistake'; problem: string }

export const ARGUMENT_HINT = '[<tier> | manual | auto | floor <tier> | accept | decline | on | off | doctor]'
export const USAGE = `Usage: /tiergear ${ARGUMENT_HINT}\nThe tiers are ${TIERS.join(', ')}.`

/** What follows `/tiergear`, in any letter case and spacing. */
export function parseCommand(args: string): Command {
  const typed = args.trim()
  if (!typed) return { kind: 'open' }
  const kind = oneOf(PLAIN, typed)
  if (kind) return { kind }
  const choice = oneOf(CHOICES, typed)
  if (choice) return { kind: 'choose', choice }

  const [, afterFloor] = /^floor(\s.*|)$/is.exec(typed) ?? []
  const tier = oneOf(['none'], afterFloor) ? 'trivial' : parseTier(afterFloor)
  if (tier) return { kind: 'floor', tier }
  if (afterFloor === '') return { kind: 'mistake', problem: 'floor needs a tier.' }
  const quoted = printable((afterFloor ?? typed).trim().slice(0, MAX_QUOTED))

  return { kind: 'mistake', problem: `"${quoted}" is not ${afterFloor ? 'a tier' : 'something /tiergear does'}.` }
}
