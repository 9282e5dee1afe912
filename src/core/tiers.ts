export const TIERS = ['trivial', 'quick', 'standard', 'deep', 'max'] as const
export type Tier = (typeof TIERS)[number]

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const
export type Effort = (typeof EFFORTS)[number]

/** The member of `names` that a person meant, whatever its letter case and surrounding spaces. */
export function oneOf<Name extends string>(names: readonly Name[], typed: unknown): Name | undefined {
  if (typeof typed !== 'string') return undefined
  const wanted = typed.trim().toLowerCase()

  return names.find(name => name.toLowerCase() === wanted)
}

export const parseTier = (typed: unknown): Tier | undefined => oneOf(TIERS, typed)
export const parseEffort = (typed: unknown): Effort | undefined => oneOf(EFFORTS, typed)

export const rankOf = (tier: Tier): number => TIERS.indexOf(tier)
export const isAbove = (tier: Tier, other: Tier): boolean => rankOf(tier) > rankOf(other)

/** The tier `steps` above (or, when negative, below), stopping at either end. */
export function stepFrom(tier: Tier, steps: number): Tier {
  return TIERS[Math.min(TIERS.length - 1, Math.max(0, rankOf(tier) + steps))] ?? tier
}

/** `tier`, raised to the highest of the floors that are set. */
export function atLeast(tier: Tier, ...floors: (Tier | undefined)[]): Tier {
  return floors.reduce<Tier>((highest, floor) => (floor && isAbove(floor, highest) ? floor : highest), tier)
}

/** The highest of the tiers that are set. */
export const highestOf = (tiers: readonly (Tier | undefined)[]): Tier | undefined =>
  TIERS.findLast(tier => tiers.includes(tier))

/** `tier`, lowered to the lowest of the ceilings that are set. */
export function atMost(tier: Tier, ...ceilings: (Tier | undefined)[]): Tier {
  return ceilings.reduce<Tier>((lowest, ceiling) => (ceiling && isAbove(lowest, ceiling) ? ceiling : lowest), tier)
}

export const effortRank = (effort: Effort): number => EFFORTS.indexOf(effort)

/** The lowest of the efforts that are set. */
export const lowestEffort = (efforts: readonly (Effort | undefined)[]): Effort | undefined =>
  EFFORTS.find(effort => efforts.includes(effort))

export const highestEffort = (efforts: readonly (Effort | undefined)[]): Effort | undefined =>
  EFFORTS.findLast(effort => efforts.includes(effort))
