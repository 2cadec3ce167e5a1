import {rmSync} from 'node:fs'
import {join} from 'node:path'
import {foldersOf} from '../../system/file-names'
import type {GitResult} from '../../system/spawn-git'
import type {Checkout} from '../checkout'
import {noteMoving, noteMovingBetween} from '../dependencies'
import {clearTheWay} from '../user-owned/in-the-way'
import {resetWorktree, updateSubmodules} from '../worktrees/worktrees'
import type {Tip} from './restore-branch'

/** A worker's work as one commit on `base`, so that it can be put on other commits and taken off them again. */
export interface SavedWork {
  base: string
  saved: string
  tree: string
  files: readonly string[]
}

/** Moves a worktree that holds just this work, staged, onto another commit. `landed` is what differs there. */
export async function carryOnto(
  checkout: Checkout,
  tip: Tip,
  {saved, files}: SavedWork,
  target: string,
): Promise<{merge: GitResult; landed: string[]}> {
  const {git} = checkout
  const landed = await git.pathsBetween(tip.base, target)
  noteMoving(checkout, landed)
  await clearTheWay(checkout, landed)
  // Where the two touch different files, a checkout carries the work over in one step. In a clash it drops ours unasked.
  let merge = clash(files, landed) ? undefined : await git.attempt(['checkout', '--quiet', '-B', tip.branch, target])
  if (!merge?.ok) {
    await resetWorktree(checkout, target)
    merge = await git.attempt(['cherry-pick', '--no-commit', saved])
  }
  await updateSubmodules(checkout)
  tip.base = target
  return {merge, landed}
}

/** Makes the worktree what it was when the work was saved. */
export async function rewindTo(checkout: Checkout, tip: Tip, {base, saved}: SavedWork): Promise<void> {
  await noteMovingBetween(checkout, tip.base, base)
  await resetWorktree(checkout, saved)
  // All of the work is tracked now, so the rest is what gates have left, perhaps under another task's ignore rules.
  for (const {path, isNew} of checkout.work((await checkout.status()).changes))
    if (isNew) rmSync(join(checkout.git.root, path), {recursive: true, force: true})
  await checkout.git.run(['reset', '--soft', '--quiet', base])
  await updateSubmodules(checkout)
  tip.base = base
}

/** Whether one side has a file where the other has a folder. */
function clash(ours: readonly string[], theirs: readonly string[]): boolean {
  const isBelow = (paths: readonly string[], files: ReadonlySet<string>): boolean =>
    paths.some((path) => foldersOf(path).some((folder) => files.has(folder)))
  return isBelow(ours, new Set(theirs)) || isBelow(theirs, new Set(ours))
}
