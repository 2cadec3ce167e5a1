import {realpathSync, statSync} from 'node:fs'
import {dirname} from 'node:path'

/** Of two rules for one path, the later one here holds. `private` is an empty folder whose content is thrown away. */
const kinds = ['readable', 'private', 'writable', 'hidden'] as const
type Kind = (typeof kinds)[number] | 'readOnly'

export type Rules = Record<Kind, readonly string[]>

/** Undefined for what is missing, or out of the user's own reach. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path)
  } catch {
    return undefined
  }
}

/** bubblewrap's arguments for these rules, on top of a read-only view of the machine. */
export function mountArguments(rules: Rules, links: readonly string[]): string[] {
  const mounts = new Map<string, Kind>()
  const pathsOf = (kind: Kind): string[] => rules[kind].flatMap((path) => realPath(path) ?? [])
  for (const kind of kinds) for (const path of pathsOf(kind)) mounts.set(path, kind)
  // This only ever takes away: the path may be an agent's link to something hidden.
  for (const path of pathsOf('readOnly'))
    if ((mounts.get(path) ?? kindAbove(mounts, path)) === 'writable') mounts.set(path, 'readOnly')
  pinFolders(mounts)

  const sorted = [...mounts].sort(([a], [b]) => a.length - b.length)
  const hiddenFolders = sorted.filter(([path, kind]) => kind === 'hidden' && statSync(path).isDirectory())
  const mount = ([path, kind]: [string, Kind]): string[] => {
    if (kind === 'private' || hiddenFolders.some(([folder]) => folder === path)) return ['--tmpfs', path]
    if (kind === 'hidden') return ['--ro-bind', '/dev/null', path]
    return [kind === 'writable' ? '--bind' : '--ro-bind', path, path]
  }
  // A link in a folder that has been emptied is gone with it, so its target is put in its place.
  const lost = links.filter((path) => realPath(path) !== path && kindAbove(mounts, path) === 'private')
  return [
    ...sorted.flatMap(mount),
    ...lost.flatMap((path) => ['--ro-bind-try', path, path]),
    ...hiddenFolders.flatMap(([path]) => ['--remount-ro', path]),
  ]
}

/** A guarded path could be replaced by renaming a folder above it, but a mount point cannot be renamed. */
function pinFolders(mounts: Map<string, Kind>): void {
  for (const path of [...mounts.keys()].filter((each) => kindAbove(mounts, each) === 'writable')) {
    for (let folder = dirname(path); !mounts.has(folder); folder = dirname(folder)) mounts.set(folder, 'writable')
  }
}

function kindAbove(mounts: Map<string, Kind>, path: string): Kind | undefined {
  const parent = dirname(path)
  return parent === path ? undefined : (mounts.get(parent) ?? kindAbove(mounts, parent))
}
