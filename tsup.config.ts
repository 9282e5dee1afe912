import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { defineConfig } from 'tsup'

export default defineConfig(({ outDir = 'dist' }) => ({
  // Beside code that has letters outside ASCII, the weights take twice as long to read and parse.
  entry: { tiergear: 'bin/tiergear.ts', weights: 'src/judges/embedded/weights.ts' },
  outDir,
  clean: true,
  // Shortening names too breaks undici.
  minifyWhitespace: true,
  target: 'node20',
  removeNodeProtocol: false,
  noExternal: [/./],
  // A status line runs `status` at every refresh. One file would double its time, and ES modules add a quarter.
  splitting: true,
  format: 'cjs',
  outExtension: () => ({ js: '.js' }),
  onSuccess: () => writeFile(join(outDir, 'package.json'), '{ "type": "commonjs" }\n'),
  // Left in, tsup's own step to CommonJS turns `?.` and `??` into helper calls, which slow `replay` by a tenth or more.
  esbuildOptions(options) {
    options.supported = { 'optional-chain': false, 'nullish-coalescing': false }
  },
}))
