import type {Merge} from '../../model/sync-task'
import type {Change} from '../../system/git-status'
import type {Checkout} from '../checkout'
import {noteMoving} from '../dependencies'
import {SetAsideStore} from '../park/set-aside-store'
import type {Checkpoint} from '../tree/checkpoint'
import {clearTheWay} from '../user-owned/in-the-way'
import {updateSubmodules} from '../worktrees/worktrees'

/** Puts a merge into a tree that holds no work, as uncommitted changes. Git itself is not left in the middle of one. */
export async function putMerge(checkout: Checkout, {tree, paths}: Merge): Promise<void> {
  const {git, leftovers} = checkout
  noteMoving(checkout, paths)
  await clearTheWay(checkout, paths)
  const setAside = new SetAsideStore(checkout)
  const untracked = (await checkout.status()).changes.filter(({path, isNew}) => isNew && paths.includes(path))
  for (const {path} of untracked) setAside.put(path)
  setAside.announce('Set aside, since the merge has a file in its place')
  for (const path of paths) leftovers.delete(path)
  await git.ask(['update-index', '-q', '--refresh'])
  await git.run(['read-tree', '-m', '-u', 'HEAD', tree])
  // One that lags behind its entry would be committed as it was.
  if ((await checkout.status()).changes.some(({submodule}) => submodule)) await updateSubmodules(checkout)
}

/** Leaves out the files that git has merged cleanly and nobody has touched since. */
export async function withoutMerged(
  checkpoint: Checkpoint,
  work: readonly Change[],
  merge?: Merge,
): Promise<readonly Change[]> {
  if (!merge) return work
  const own = new Set([...merge.conflicts, ...(await checkpoint.changedSince(merge.tree))])
  return work.filter(({path}) => own.has(path))
}
