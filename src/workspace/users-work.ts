import {cpSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {Problem} from '../model/problem'
import {scratchFolder} from '../project/locate'
import {withScratchIndex} from '../system/scratch-index'
import type {Checkout} from './checkout'
import {commitTree, parkedWork} from './park/parking'
import {Checkpoint} from './tree/checkpoint'
import {clearTheWay} from './user-owned/in-the-way'

/** Merges a branch's parked work into the user's files. Their index stays as it is, since a run may be committing with it. */
export async function takeParkedWork(
  checkout: Checkout,
  branch: string,
): Promise<{files: string[]; conflicts: string[]}> {
  const {git, project, repository} = checkout
  const parked = await parkedWork(checkout, branch)
  if (!parked)
    throw new Problem(`${branch} has no history in common with HEAD.`, `Look at it with \`git show ${branch}\`.`)
  const files = await git.pathsBetween(parked.base, parked.work)
  await clearTheWay(checkout, files)
  return withScratchIndex(scratchFolder(project), async (env) => {
    cpSync(join(repository.gitDir, 'index'), env.GIT_INDEX_FILE, {preserveTimestamps: true})
    const {ok, stderr} = await git.attempt(['cherry-pick', '--no-commit', parked.work], {env})
    await git.ask(['cherry-pick', '--quit'], {env})
    rmSync(join(repository.gitDir, 'MERGE_MSG'), {force: true})
    const unmerged = await git.run(['diff', '-z', '--name-only', '--diff-filter=U'], {env})
    if (!ok && !unmerged)
      throw new Problem(`The work on ${branch} cannot be taken: ${stderr}`, 'Mend that, then run the command again.')
    return {files, conflicts: unmerged.split('\0').filter(Boolean)}
  })
}

/** The user's uncommitted work as a commit on top of their HEAD, which no branch holds. */
export async function snapshotUsersWork(checkout: Checkout): Promise<string> {
  const base = await checkout.head()
  const paths = new Set(checkout.work((await checkout.status()).changes).map(({path}) => path))
  const tree = await new Checkpoint(checkout, {base}).snapshot((path) => paths.has(path))
  return commitTree(checkout, tree, [base], 'Work by hand')
}

/** Once that work has landed on another branch, it leaves the user's tree. A file that was edited since stays. */
export async function dropUsersWork(checkout: Checkout, snapshot: string): Promise<void> {
  const {git} = checkout
  const base = await checkout.head()
  if (base !== (await git.resolve(`${snapshot}^`))) return
  const edited = new Set(await new Checkpoint(checkout, {base}).changedSince(snapshot))
  const paths = (await git.pathsBetween(base, snapshot)).filter((path) => !edited.has(path))
  await git.stage(paths)
  await git.restore(base, paths)
}
