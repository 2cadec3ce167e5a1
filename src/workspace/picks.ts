import {warning} from '../model/events'
import {parkedBranch} from '../model/parked-branch'
import {someOf} from '../model/text'
import {scratchFolder} from '../project/locate'
import {withScratchIndex} from '../system/scratch-index'
import type {Checkout} from './checkout'
import {installIfStale, noteMoving} from './dependencies'
import {commitTree} from './park/parking'
import type {Tree} from './tree/tree'
import {clearTheWay} from './user-owned/in-the-way'

export interface Picked {
  /** All that it may have touched. */
  paths: string[]
  /** The files in conflict, or else git's complaint. */
  conflict?: string
}

/** Puts each commit's change into the tree by three-way merge, up to the first that conflicts. */
export async function pickIntoTree(checkout: Checkout, commits: readonly string[]): Promise<Picked> {
  const {git} = checkout
  const paths: string[] = []
  let conflict: string | undefined
  for (const commit of commits) {
    const touched = await git.pathsBetween(`${commit}^`, commit)
    paths.push(...touched)
    noteMoving(checkout, touched)
    await clearTheWay(checkout, touched)
    const {ok, stderr} = await git.attempt(['cherry-pick', '--no-commit', commit])
    await git.ask(['cherry-pick', '--quit'])
    if (ok) continue
    const {changes} = await checkout.status()
    conflict = someOf(changes.flatMap(({path, conflicted}) => (conflicted ? path : []))) || stderr
    break
  }
  // A file may have been renamed since.
  paths.push(...checkout.work((await checkout.status()).changes).map(({path}) => path))
  if (!conflict) await installIfStale(checkout)
  return {paths, conflict}
}

/** Returns the tree to its checkpoint. What it holds beside the picked `paths` may be the user's, and is kept on a branch. */
export async function discardPicked(
  tree: Tree,
  checkout: Checkout,
  id: string,
  paths: readonly string[],
): Promise<void> {
  const ref = `refs/heads/${parkedBranch(id)}`
  const earlier = await checkout.git.resolve(ref)
  const {branch, files} = await tree.park('It was refused.')
  const others = files.filter((path) => !paths.includes(path))
  if (others.length === 0) await checkout.git.run(['update-ref', ...(earlier ? [ref, earlier] : ['-d', ref])])
  else {
    const saved = `Saved on ${branch} what changed while the gates ran: ${someOf(others)}.`
    checkout.run.emit(warning(`${saved} If one of these is yours: git restore --source=${branch} -- FILE`))
  }
  // A worker is free for the next task by now, which installs for itself.
  if (!tree.worker) await installIfStale(checkout)
}

/** A commit on top of `commit` that takes back all of it but our files. */
export function inverseOf(checkout: Checkout, commit: string): Promise<string> {
  const {git, home, project} = checkout
  return withScratchIndex(scratchFolder(project), async (env) => {
    await git.run(['read-tree', (await git.resolve(`${commit}^`)) ?? '--empty'], {env})
    await git.run(['reset', '--quiet', commit, '--', home], {env})
    return commitTree(checkout, await git.run(['write-tree'], {env}), [commit], 'Undo')
  })
}
