import {lstatSync, readdirSync, type Stats, statSync} from 'node:fs'
import {join} from 'node:path'
import {unlessFails} from '../model/problem'
import {unlessMissing} from './files'

const mostFiles = 300_000
const coarsestTickMs = 2000

/**
 * Whether none of these files, nor any below them or behind a link, has changed since `time`. It goes by ctime, which
 * a copy or `touch` cannot set back. What cannot be read, or is too much to look at, counts as changed.
 */
export function areUnchangedSince(paths: readonly string[], time: number): boolean {
  return unlessFails(() => walk([...paths], time)) ?? false
}

function walk(waiting: string[], time: number): boolean {
  const folders = new Set<string>()
  for (const path of waiting) {
    const own = lstatSync(path)
    const target = own.isSymbolicLink() ? (unlessMissing(() => statSync(path)) ?? own) : own
    if (Math.max(changedAt(own), changedAt(target)) > time || waiting.length > mostFiles) return false
    if (!target.isDirectory()) continue
    const {dev, ino} = statSync(path, {bigint: true})
    if (folders.has(`${dev}:${ino}`)) continue
    folders.add(`${dev}:${ino}`)
    for (const name of readdirSync(path)) waiting.push(join(path, name))
  }
  return true
}

/** At the latest, since some file systems keep only whole seconds. */
function changedAt({ctimeMs}: Stats): number {
  return ctimeMs % 1000 === 0 ? ctimeMs + coarsestTickMs : Math.floor(ctimeMs)
}
