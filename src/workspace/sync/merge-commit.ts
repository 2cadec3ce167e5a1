import {rmSync} from 'node:fs'
import {join} from 'node:path'
import {readText, writeWhole} from '../../system/files'
import type {Checkout} from '../checkout'
import type {Tip} from '../tree/restore-branch'

/** Makes the commit of `commit` a merge. No git command begins one without touching the tree, so its files are written. */
export async function asMergeOf<Result>(
  checkout: Checkout,
  parent: string | undefined,
  commit: () => Promise<Result>,
): Promise<Result> {
  if (!parent) return commit()
  const {gitDir} = checkout.repository
  writeWhole(markOf(checkout), `${parent}\n`)
  writeWhole(join(gitDir, 'MERGE_MODE'), 'no-ff')
  writeWhole(join(gitDir, 'MERGE_HEAD'), `${parent}\n`)
  try {
    return await commit()
  } finally {
    await quitOurMerge(checkout)
  }
}

/** Also after a crash. A merge that the user has begun since is left alone. */
export async function quitOurMerge(checkout: Checkout): Promise<void> {
  const ours = readText(markOf(checkout))
  if (ours === undefined) return
  if (ours === readText(join(checkout.repository.gitDir, 'MERGE_HEAD'))) await checkout.git.ask(['merge', '--quit'])
  rmSync(markOf(checkout), {force: true})
}

/** Moves the branch to `commit` if that is ahead of it, and is exactly what is staged. */
export async function fastForward({git}: Checkout, tip: Tip, commit: string): Promise<boolean> {
  if (!(await git.isAncestor(tip.base, commit))) return false
  if ((await git.run(['write-tree'])) !== (await git.resolve(`${commit}^{tree}`))) return false
  await git.run(['update-ref', '-m', `merge ${commit}: Fast-forward`, `refs/heads/${tip.branch}`, commit, tip.base])
  return true
}

function markOf({repository}: Checkout): string {
  return join(repository.gitDir, 'ralph-merging')
}
