import { defineConfig } from 'vitest/config'

// `claude plugin test` claims every *.test.ts, so vitest's files end in .spec.ts.
export default defineConfig({
  test: {
    include: ['test/**/*.spec.ts'],
    exclude: ['**/node_modules/**'],
    setupFiles: ['test/setup.ts'],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
    env: { TZ: 'UTC' },
  },
})
