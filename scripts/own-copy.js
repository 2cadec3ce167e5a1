import {readFile} from 'node:fs/promises'
import {join} from 'node:path'

/**
 * An esbuild plugin that gives one entry its own copy of what it imports, in one file. Split by who shares what, the same
 * code is two dozen chunks, which take longer to find and read than to run. `shared` matches what must exist only once.
 */
export function ownCopy(entry, shared) {
  const suffix = '?own'
  return {
    name: 'own-copy',
    setup(build) {
      const root = join(build.initialOptions.absWorkingDir, entry)
      build.onResolve({filter: /./}, async ({path, importer, resolveDir, kind, pluginData}) => {
        if (kind !== 'import-statement' || shared.test(path)) return undefined
        if (importer !== root && pluginData !== suffix) return undefined
        const found = await build.resolve(path, {resolveDir, kind})
        return found.external ? found : {...found, suffix}
      })
      build.onLoad({filter: /./}, async (file) =>
        file.suffix === suffix
          ? {contents: await readFile(file.path), loader: 'default', pluginData: suffix}
          : undefined,
      )
    },
  }
}
