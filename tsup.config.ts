import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { defineConfig } from 'tsup'

// CommonJS in chunks: Node starts it sooner than ES modules, and a command loads only its own code.
export default defineConfig(({ outDir = 'dist' }) => ({
  entry: ['bin/tiergear.ts'],
  outDir,
  format: 'cjs',
  outExtension: () => ({ js: '.js' }),
  target: 'node20',
  splitting: true,
  noExternal: [/./],
  removeNodeProtocol: false,
  // Left in, tsup's own step to CommonJS turns these into helper calls that are several times slower.
  esbuildOptions: options => {
    options.supported = { 'optional-chain': false, 'nullish-coalescing': false }
  },
  clean: true,
  onSuccess: () => writeFile(join(outDir, 'package.json'), '{ "type": "commonjs" }\n'),
}))
