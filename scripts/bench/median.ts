export function median(samples: readonly number[]): number {
  return samples.toSorted((one, other) => one - other)[samples.length >> 1] ?? Number.NaN
}

export function millisecondsFor(job: () => unknown): number {
  const start = performance.now()
  job()

  return performance.now() - start
}

export function medianMilliseconds(runs: number, job: () => unknown): number {
  return median(Array.from({ length: runs }, () => millisecondsFor(job)))
}
