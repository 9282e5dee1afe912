import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { build, defineConfig, type Options } from 'tsup'

type Plugin = NonNullable<Options['esbuildPlugins']>[number]

/** Gives the files that match `importer` the module `contents` in place of `name`. */
function standIn(name: string, importer: RegExp, contents: string): Plugin {
  return {
    name,
    setup(esbuild) {
      esbuild.onResolve({ filter: new RegExp(`^${name}$`) }, found =>
        importer.test(found.importer) ? { path: 'stand-in', namespace: name } : undefined,
      )
      esbuild.onLoad({ filter: /./, namespace: name }, () => ({ contents, resolveDir: '.' }))
    },
  }
}

// Node starts CommonJS sooner than ES modules.
const COMMONJS: Options = {
  format: 'cjs',
  outExtension: () => ({ js: '.js' }),
  target: 'node20',
  removeNodeProtocol: false,
}

/** The entry holds all of `status` and is built apart, so that a status line loads one file. */
async function buildEntry(outDir: string): Promise<void> {
  await build({
    ...COMMONJS,
    config: false,
    silent: true,
    entry: ['bin/tiergear.ts'],
    outDir,
    esbuildOptions(options) {
      options.external = ['./program.js']
      options.supported = { 'dynamic-import': false }
    },
  })
  await writeFile(join(outDir, 'package.json'), '{ "type": "commonjs" }\n')
}

export default defineConfig(({ outDir = 'dist' }) => ({
  ...COMMONJS,
  // Naming the weights gives them a chunk of their own, which as pure ASCII is read sooner.
  entry: { program: 'bin/program.ts', weights: 'src/judges/embedded/weights.ts' },
  outDir,
  splitting: true,
  noExternal: [/./],
  clean: true,
  // Left in, tsup's own step to CommonJS turns these into helper calls, which slow `replay` down.
  esbuildOptions(options) {
    options.supported = { 'optional-chain': false, 'nullish-coalescing': false }
  },
  esbuildPlugins: [
    // commander needs this only for subcommands that are programs of their own, and it is slow to load.
    standIn('node:child_process', /commander[\\/]lib/, 'module.exports = {}'),
  ],
  onSuccess: () => buildEntry(outDir),
}))
