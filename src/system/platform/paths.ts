import {realpathSync} from 'node:fs'
import {isAbsolute, relative, sep} from 'node:path'

/** The way from a folder to a path as git, globs and the plan spell it: with forward slashes. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/')
}

/** Whether the path is the folder or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  // There is no relative way to another drive.
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

/** The spelling that git reports. Node's own realpath keeps the case as typed, and Windows' short names (RUNNER~1). */
export function canonical(path: string): string {
  return realpathSync.native(path)
}
