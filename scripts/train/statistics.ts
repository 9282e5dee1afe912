export const average = (values: readonly number[]): number =>
  values.reduce((sum, each) => sum + each, 0) / values.length

export function spreadOf(values: readonly number[]): { mean: number; deviation: number } {
  const mean = average(values)

  return { mean, deviation: Math.sqrt(average(values.map(value => (value - mean) ** 2))) }
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? []
    group.push(item)
    groups.set(keyOf(item), group)
  }

  return [...groups.values()]
}
