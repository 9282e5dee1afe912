import { DEFAULT_OPTIONS, OPTION_NAMES, parseOptions, type RoutingOptions } from '../../src/routing/options'
import { choiceOf } from '../flags'
import { UsageError } from '../usage-error'

function settingIn(typed: string): unknown {
  const word = typed.trim().toLowerCase()
  if (word === 'true' || word === 'false') return word === 'true'

  return word && Number.isFinite(Number(word)) ? Number(word) : word
}

/** The default routing options, with each `name=value` of `--set` over them. */
export function optionsWith(overrides: readonly string[]): RoutingOptions {
  const given: Record<string, unknown> = { ...DEFAULT_OPTIONS }
  for (const override of overrides) {
    const [, name = '', value = ''] = /^([^=]+)=(.*\S.*)$/.exec(override) ?? []
    if (!name) throw new UsageError(`--set takes name=value, not ${JSON.stringify(override)}`)
    given[choiceOf('the name after --set', OPTION_NAMES)(name)] = settingIn(value)
  }
  const { options, problems } = parseOptions(given)
  if (problems.length > 0) throw new UsageError(`--set ${problems[0]}`)

  return options
}
