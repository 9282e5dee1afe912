import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { defineConfig, type Options } from 'tsup'

type Plugin = NonNullable<Options['esbuildPlugins']>[number]

/** Gives the files that match `importer` the module `contents` in place of `name`. */
function standIn(name: string, importer: RegExp, contents: string): Plugin {
  return {
    name,
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${name}$`) }, found =>
        importer.test(found.importer) ? { path: 'stand-in', namespace: name } : undefined,
      )
      build.onLoad({ filter: /./, namespace: name }, () => ({ contents, resolveDir: '.' }))
    },
  }
}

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
  clean: true,
  esbuildPlugins: [
    // A CommonJS package that becomes a chunk keeps only its default export, unless the others are named.
    standIn('undici', /http\.ts$/, "export { Agent, EnvHttpProxyAgent, request } from 'undici'"),
    // commander needs this only for subcommands that are programs of their own, and it is slow to load.
    standIn('node:child_process', /commander[\\/]lib/, 'module.exports = {}'),
  ],
  onSuccess: () => writeFile(join(outDir, 'package.json'), '{ "type": "commonjs" }\n'),
}))
