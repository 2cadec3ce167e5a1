import {existsSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {filesBelow, listFolder} from './files'
import {platform} from './platform/current'
import {isWithin} from './platform/paths'
import type {Repository} from './repository'

const patienceMs = 10_000

/** The locks that a git killed in this working tree could have left. */
export function gitLocks({gitDir, commonDir}: Repository, branch: string): string[] {
  const ours = ['refs/heads/ralph', 'refs/ralph'].map((folder) => join(commonDir, folder))
  const tables = [...new Set([gitDir, commonDir])].map((folder) => join(folder, 'reftable'))
  const inside = (folder: string, names: string[]): string[] => names.map((name) => join(folder, name))
  return [
    ...inside(gitDir, listFolder(gitDir)),
    ...inside(commonDir, [
      `refs/heads/${branch}.lock`,
      'refs/stash.lock',
      'packed-refs.lock',
      'packed-refs.new',
      'config.lock',
    ]),
    ...[...ours, ...tables].flatMap((folder) => inside(folder, filesBelow(folder))),
  ].filter((file) => /\.lock$|packed-refs\.new$/.test(file) && existsSync(file))
}

/** Call it once our own children have gone. A lock is left alone while any git is at work here: it may be the user's. */
export async function removeStaleLocks(repository: Repository, locks: readonly string[]): Promise<void> {
  const gitIsAtWork = (): boolean =>
    platform.processes
      .list()
      .some((entry) => entry.name === 'git' && isWithin(repository.root, entry.cwd() ?? repository.root))
  for (let waited = 0; waited < patienceMs && locks.some((file) => existsSync(file)); waited += 100) {
    if (gitIsAtWork()) await sleep(100)
    else for (const file of locks) rmSync(file, {force: true})
  }
}
