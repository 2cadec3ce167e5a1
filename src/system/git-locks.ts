import {existsSync, rmSync} from 'node:fs'
import {basename, join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {unlessFails} from '../model/problem'
import {filesBelow, listFolder, stampOf} from './files'
import {platform} from './platform/current'
import {isWithin} from './platform/paths'
import {gitOutput, type Repository} from './repository'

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

/** Call it once our own children have gone. A lock is left alone while a git that could hold it is at work. */
export async function removeStaleLocks(repository: Repository, locks: readonly string[]): Promise<void> {
  if (locks.length === 0) return
  const {root, gitDir, commonDir} = repository
  // This fails where a kill has left a worktree half made.
  const worktrees = unlessFails(() => gitOutput(root, ['worktree', 'list', '--porcelain']))
  const allRoots = worktrees?.match(/(?<=^worktree ).*/gm) ?? []
  const isOwn = (file: string): boolean =>
    gitDir === commonDir ? basename(file) === 'index.lock' : isWithin(gitDir, file)
  // Noted before the processes are, since a lock that is taken after that has a holder whom we have not seen.
  let held = locks.map((file) => ({file, stamp: stampOf(file), roots: isOwn(file) ? [root] : [root, ...allRoots]}))
  for (let waited = 0; waited < patienceMs; waited += 100) {
    const places = platform.processes.list().flatMap((entry) => (entry.name === 'git' ? (entry.cwd() ?? root) : []))
    held = held.filter(({file, stamp, roots}) => {
      if (!stamp || stampOf(file) !== stamp) return false
      const mayBeInUse = places.some((place) => roots.some((each) => isWithin(each, place)))
      if (!mayBeInUse) rmSync(file, {force: true})
      return mayBeInUse
    })
    if (held.length === 0) return
    await sleep(100)
  }
}
