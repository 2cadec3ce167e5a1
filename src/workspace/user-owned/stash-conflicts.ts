import type {Git} from '../../system/git'
import type {Stash} from './stashes'

export interface Conflict {
  path: string
  /** The blob that was being merged in. */
  theirs: string
}

/** The index remembers a conflict even after it has been resolved and committed. */
export async function conflictsInIndex(git: Git): Promise<Conflict[]> {
  const entries = await git.paths(['ls-files', '-z', '--unmerged', '--resolve-undo'])
  return entries.flatMap((entry) => {
    const [, theirs, path] = entry.match(/^\d+ (\w+) 3\t(.*)/s) ?? []
    return theirs && path ? {path, theirs} : []
  })
}

export async function forgetResolvedConflicts(git: Git): Promise<void> {
  await git.ask(['update-index', '--clear-resolve-undo'])
}

/** The paths of the `conflicts` that came of applying this entry. Git may have followed a rename, so blobs are compared. */
export async function conflictsWith(git: Git, {commit}: Stash, conflicts: readonly Conflict[]): Promise<string[]> {
  if (conflicts.length === 0) return []
  const changes = await git.run(['diff-tree', '-r', `${commit}^`, commit])
  const blobs = new Set(changes.split('\n').map((line) => line.split(' ')[3]))
  return conflicts.flatMap(({path, theirs}) => (blobs.has(theirs) ? path : []))
}
