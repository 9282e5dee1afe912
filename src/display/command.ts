import { type Alias, FAMILIES } from '../core/models'
import { oneOf, parseTier, TIERS, type Tier } from '../core/tiers'
import { DIALS, type Dial } from '../routing/options'
import { printable } from '../text/printable'
import { CHOICES, type Choice } from './choices'

const MAX_QUOTED = 40

const PLAIN = ['why', 'auto', 'accept', 'decline', 'compact', 'forget', 'on', 'off', 'doctor', 'help'] as const
const BOUNDS = ['floor', 'ceiling'] as const

export type Command =
  | { kind: 'open' | (typeof PLAIN)[number] }
  | { kind: 'choose'; choice: Choice }
  | { kind: 'dial'; dial: Dial }
  | { kind: 'model'; model: Alias }
  | { kind: (typeof BOUNDS)[number]; tier: Tier }
  | { kind: 'mistake'; problem: string }

type Entry = { words: readonly string[]; argument?: string; does: string }

const ENTRIES: readonly Entry[] = [
  { words: ['why'], does: 'Say why the last turn ran where it did' },
  { words: DIALS, does: 'Take less or more risk for a saving, in this session' },
  { words: FAMILIES, does: 'Keep this session on that model. No setting changes' },
  { words: TIERS, does: 'Pick a tier, until the work calls for another' },
  { words: ['manual'], does: 'Leave this session on your own model and effort' },
  { words: ['auto'], does: 'End manual, or any choice of model, effort or tier' },
  { words: ['floor'], argument: '<tier|none>', does: 'Go no lower in this session' },
  { words: ['ceiling'], argument: '<tier|none>', does: 'Go no higher in this session' },
  { words: ['accept', 'decline'], does: "Answer the band's offer" },
  { words: ['compact'], does: 'Compact now, on the model where that is cheapest' },
  { words: ['forget'], does: 'Clear what the judge has learnt about you' },
  { words: ['on', 'off'], does: 'Turn tiergear on or off for this project' },
  { words: ['doctor'], does: 'Check the set-up' },
  { words: ['help'], does: 'Show this list' },
]

export const ARGUMENT_HINT = '[why | frugal | sonnet | auto | help]'

export const HELP = [
  '/tiergear: Show the savings and the recent decisions.',
  ...ENTRIES.map(
    ({ words, argument, does }) => `/tiergear ${words.join('|')}${argument ? ` ${argument}` : ''}: ${does}.`,
  ),
  'Start a prompt with a tier or a model, as in [deep] or [sonnet], to choose for that turn alone.',
].join('\n')

/** What the last word of `/tiergear …` could become. */
export function completionsOf(typed: string): { text: string; description?: string }[] {
  const [, bound, start] = /^\/tiergear\s+(?:(floor|ceiling)\s+)?(\S+)$/i.exec(typed) ?? []
  const all = bound
    ? [...TIERS, 'none'].map(text => ({ text }))
    : ENTRIES.flatMap(({ words, does }) => words.map(text => ({ text, description: does })))

  return start ? all.filter(({ text }) => text.startsWith(start.toLowerCase())) : []
}

function mistake(typed: string, wanted: string): Command {
  return { kind: 'mistake', problem: `"${printable(typed.trim().slice(0, MAX_QUOTED))}" is not ${wanted}.` }
}

function boundIn(kind: (typeof BOUNDS)[number], typed: string): Command {
  const tier = oneOf(['none'], typed) ? (kind === 'floor' ? 'trivial' : 'max') : parseTier(typed)
  if (tier) return { kind, tier }

  return typed
    ? mistake(typed, `a tier. The tiers are ${TIERS.join(', ')}`)
    : { kind: 'mistake', problem: `${kind} needs a tier, or none.` }
}

/** What follows `/tiergear`, in any letter case and spacing. */
export function parseCommand(args: string): Command {
  const typed = args.trim()
  if (!typed || oneOf(['status', 'stats', 'savings'], typed)) return { kind: 'open' }
  const [kind, choice, dial, model] = [
    oneOf(PLAIN, typed),
    oneOf(CHOICES, typed),
    oneOf(DIALS, typed),
    oneOf(FAMILIES, typed),
  ]
  if (kind) return { kind }
  if (choice) return { kind: 'choose', choice }
  if (dial) return { kind: 'dial', dial }
  if (model) return { kind: 'model', model }
  const [first = ''] = typed.split(/\s/, 1)
  const bound = oneOf(BOUNDS, first)
  if (bound) return boundIn(bound, typed.slice(first.length))
  const meant = first === typed ? completionsOf(`/tiergear ${first.slice(0, 3)}`)[0]?.text : undefined

  return mistake(typed, meant ? `a command, but ${meant} is` : 'something /tiergear does')
}
