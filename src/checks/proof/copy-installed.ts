import {constants, existsSync} from 'node:fs'
import {cp, lstat, mkdir, readlink, realpath, symlink} from 'node:fs/promises'
import {basename, dirname, join, resolve} from 'node:path'
import {statsOf} from '../../system/odd-files'
import {isWithin} from '../../system/platform/paths'
import type {Checkout} from '../../workspace/checkout'
import type {TreeCopy} from '../../workspace/tree-copy'

const packageFolders = ['node_modules', 'vendor', 'deps', '.yarn', '.bundle', 'Pods']
const maxFileBytes = 20 * 2 ** 20

/**
 * Gives a copy what git ignores and a test may need: installed packages, and loose files such as `.env`. Nothing is
 * linked, since a command would write through the link. Build output stays out, since it may hold the work.
 */
export async function copyInstalled(
  {git, project}: Checkout,
  {twin}: TreeCopy,
  changed: readonly string[],
  stop?: AbortSignal,
): Promise<void> {
  const workBegan = changed.reduce(
    (earliest, path) => Math.min(earliest, Number(statsOf(join(git.root, path))?.mtimeMs ?? earliest)),
    Number.POSITIVE_INFINITY,
  )
  const isWanted = (path: string): boolean => {
    const stats = statsOf(path)
    if (!stats?.isFile()) return isPackageFolder(path)
    return stats.size <= maxFileBytes && (stats.mtimeMs < workBegan || /^\.(env|pnp)\b/.test(basename(path)))
  }
  const copyEntry = async (from: string, to: string): Promise<boolean> => {
    if (stop?.aborted || basename(from) === '.cache') return false
    const stats = await lstat(from)
    if (!stats.isSymbolicLink()) return stats.isFile() || stats.isDirectory()
    // A workspace's link to its own package must lead to the copy of that package.
    const target = resolve(dirname(from), await readlink(from))
    await mkdir(dirname(to), {recursive: true})
    await symlink(isWithin(git.root, target) ? twin(target) : target, to, 'junction')
    return false
  }
  const ignored = await git.paths(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
  for (const path of ignored.map((name) => resolve(git.root, name))) {
    if (isWithin(project.home, path) || statsOf(twin(path)) || !isWanted(path)) continue
    const options = {recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE, filter: copyEntry}
    await cp(await realpath(path), twin(path), options)
  }
}

function isPackageFolder(path: string): boolean {
  return existsSync(packageFolders.includes(basename(path)) ? path : join(path, 'pyvenv.cfg'))
}
