import {chmodSync, lstatSync, readdirSync, rmSync, type Stats} from 'node:fs'
import {join} from 'node:path'
import {bytesOf, foldersOf, namesFrom} from './file-names'

/** Undefined for what is missing or out of reach. */
export function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(bytesOf(file), {throwIfNoEntry: false})
  } catch {
    return undefined
  }
}

export function namesIn(folder: string): string[] {
  return readdirSync(bytesOf(folder), {encoding: 'buffer'}).map(namesFrom)
}

/** The file or link that stands where a folder on the way to `path` should be. */
export function obstacleTo(root: string, path: string): string | undefined {
  return foldersOf(path).find((folder) => statsOf(join(root, folder))?.isDirectory() === false)
}

/** Gives the owner what it takes to read a file, or to change a folder. Git records neither. Links are not followed. */
function unlock(file: string): void {
  const stats = statsOf(file)
  const needed = stats?.isDirectory() ? 0o700 : 0o400
  if (!stats || stats.isSymbolicLink() || (stats.mode & needed) === needed) return
  try {
    chmodSync(bytesOf(file), stats.mode | needed)
  } catch {
    // It is another user's. The step that needs it fails, and names it.
  }
}

/** Unlocks these paths, and the folders on the way to them. */
export function unlockPaths(root: string, paths: readonly string[]): void {
  for (const path of new Set(paths.flatMap((each) => [...foldersOf(each), each.replace(/\/$/, '')])))
    if (!obstacleTo(root, path)) unlock(join(root, path))
}

/** Unlocks a folder and all in it that can be reached. */
export function unlockAll(file: string): void {
  unlock(file)
  if (!statsOf(file)?.isDirectory()) return
  try {
    for (const name of namesIn(file)) unlockAll(join(file, name))
  } catch {
    // As in `unlock`.
  }
}

/** Read-only folders go too. */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, {recursive: true, force: true})
  } catch {
    unlockAll(folder)
    rmSync(folder, {recursive: true, force: true, maxRetries: 3})
  }
}
