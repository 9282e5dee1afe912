import { configuredDialOf } from '../../src/routing/dial'
import { DIALS, type RoutingOptions } from '../../src/routing/options'

/** Other options that are worth knowing the saving of. */
export type WhatIf = { label: string; changes: Partial<RoutingOptions> }

/** Each other dial, and each lever that is off. */
export function whatIfsFor(options: RoutingOptions): WhatIf[] {
  const dial = configuredDialOf(options)
  const dials = DIALS.filter(each => each !== dial).map(savings => ({
    label: `savings: ${savings}`,
    changes: { savings, switchModelMidSession: false },
  }))
  const levers = (['compactAfterReply', 'keepCacheWarm'] as const).filter(name => !options[name])

  return [...dials, ...levers.map(name => ({ label: `${name} on`, changes: { [name]: true } }))]
}
