// An esbuild plugin that spares every command the part of oclif's start that it has no use for.
import {readFile} from 'node:fs/promises'
import {createRequire, isBuiltin} from 'node:module'

/** Required at every start, but called only for help, errors or plugins. Each is read on first use instead. */
const deferred = [
  'ansi-escapes',
  'clean-stack',
  'cli-spinners',
  'ejs',
  'lilconfig',
  'minimatch',
  'node:perf_hooks',
  'node:readline',
  'semver',
  'string-width',
  'tinyglobby',
  'widest-line',
  'wordwrap',
  'wrap-ansi',
]

/** The build fails if a release of oclif no longer has the text. */
const edits = {
  'config/config.js': {
    // Only oclif's updater tells WSL from Linux.
    'await (0, os_1.getPlatform)()': 'process.platform',
    // This starts PowerShell on Windows, and throws for a user with no name, as in `docker run --user`.
    'await (0, os_1.getShell)()': "'unknown'",
  },
  // The manifest is sorted already, and the first localeCompare sets up ICU's collator.
  'config/plugin.js': {'.sort((a, b) => a.id.localeCompare(b.id))': ''},
}

const fromOclif = createRequire(createRequire(import.meta.url).resolve('@oclif/core'))

export const deferredEntries = Object.fromEntries(
  deferred.filter((name) => !isBuiltin(name)).map((name) => [`deferred/${name}`, fromOclif.resolve(name)]),
)

export const leanOclif = {
  name: 'lean-oclif',
  setup(build) {
    build.onResolve({filter: new RegExp(`^(${deferred.join('|')})$`)}, ({path, importer}) =>
      /@oclif[\\/]core[\\/]lib/.test(importer) ? {path, namespace: 'deferred'} : undefined,
    )
    build.onResolve({filter: /./, namespace: 'deferred'}, ({path}) => ({path, external: true}))
    build.onLoad({filter: /./, namespace: 'deferred'}, ({path}) => ({contents: standIn(path)}))
    for (const [file, replacements] of Object.entries(edits)) {
      const filter = new RegExp(`@oclif.core.lib.${file.replace('/', '.')}$`)
      build.onLoad({filter}, async ({path}) => ({contents: await edited(path, replacements)}))
    }
  },
}

async function edited(path, replacements) {
  let source = await readFile(path, 'utf8')
  for (const [before, after] of Object.entries(replacements)) {
    if (!source.includes(before)) throw new Error(`${path} no longer has "${before}". Update scripts/lean-oclif.js.`)
    source = source.replace(before, after)
  }
  return source
}

/** The path is from dist/chunks/. `__esModule` is asked for at once, so it is answered here. */
function standIn(name) {
  return `
    const load = () => require('${isBuiltin(name) ? name : `../deferred/${name}.cjs`}')
    module.exports = new Proxy(() => {}, {
      get: (_, key) => (key === '__esModule' ? ${fromOclif(name).__esModule} : load()[key]),
      apply: (_, self, args) => load().apply(self, args),
    })`
}
