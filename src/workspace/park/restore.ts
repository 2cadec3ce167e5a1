import {lstatSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {unlessMissing} from '../../system/files'
import type {Checkout} from '../checkout'
import {noteMoving} from '../dependencies'
import {clearTheWay} from '../user-owned/in-the-way'
import {removeEmptyParents, SetAsideStore} from './set-aside-store'

interface Restoration {
  to: string
  /** The commit that holds the work now in the tree. */
  saved?: string
  /** Changed paths that were kept out of that commit. */
  withheld?: ReadonlySet<string>
}

/**
 * Returns the branch, index and tree to a commit, leaving our files and ignored files alone. A file is deleted only
 * if `saved` holds it: anything else, such as what a parked .gitignore was hiding, moves to the state folder.
 */
export async function restoreTree(checkout: Checkout, {to, saved, withheld}: Restoration): Promise<void> {
  const {git} = checkout
  const setAside = new SetAsideStore(checkout)
  const inSaved = new Set(saved ? await git.paths(['ls-tree', '-r', '-z', '--name-only', saved]) : [])
  const changedPaths = async (isNew: boolean): Promise<string[]> =>
    checkout
      .work((await checkout.status()).changes)
      .filter((change) => change.isNew === isNew && !change.submodule)
      .map(({path}) => path)

  const forced = await git.paths(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'])
  const wasStaged = new Set(forced.filter((path) => !path.startsWith(checkout.home)))
  await git.run(['reset', '--quiet', '--mixed', to, '--'])
  // Tracked files first: their .gitignore decides what counts as untracked.
  const modified = await changedPaths(false)
  noteMoving(checkout, modified)
  for (const path of modified.filter((candidate) => withheld?.has(candidate))) setAside.put(path)
  await clearTheWay(checkout, modified)
  if (modified.length > 0)
    await git.run(['checkout-index', '--force', '--index', '-z', '--stdin'], {input: modified.join('\0')})

  // Each round may take away a .gitignore, and so expose more.
  for (let round = 0; round < 10; round += 1) {
    const untracked = await changedPaths(true)
    if (untracked.length === 0) break
    noteMoving(checkout, untracked)
    for (const path of untracked) {
      if (inSaved.has(path) && !withheld?.has(path)) rmSync(join(git.root, path), {force: true})
      else setAside.put(path)
      removeEmptyParents(checkout, path)
    }
  }
  // A file that was added with force is work, although git ignores it.
  const added = saved ? await git.paths(['diff-tree', '-r', '-z', '--name-only', '--diff-filter=A', to, saved]) : []
  for (const path of added.filter((candidate) => wasStaged.has(candidate) && !withheld?.has(candidate))) {
    if (!unlessMissing(() => lstatSync(join(git.root, path)))?.isFile()) continue
    rmSync(join(git.root, path))
    removeEmptyParents(checkout, path)
  }
  setAside.announce()
}
