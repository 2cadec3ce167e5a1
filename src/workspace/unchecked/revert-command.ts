import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {shellWord} from '../../model/text'
import type {BranchWatch} from './branch-watch'

/**
 * Undoes, in a new commit, all that `tip` changed since the run's own last commit. Not `git revert`, which stops at a
 * merge, and at a commit that took our plan along.
 */
export function revertCommand({checkout, branch, own}: BranchWatch, tip: string): string {
  const [from, to] = [tip.slice(0, 12), own.slice(0, 12)]
  const revertIn = (folder: string): string => {
    const git = folder === process.cwd() ? 'git' : `git -C ${shellWord(folder)}`
    const patch = `${git} diff-tree -p --binary ${from} ${to} -- ${shellWord(`:!${checkout.home}`)}`
    return `${patch} | ${git} apply --index && ${git} commit -n -m 'Revert to ${to}'`
  }
  if (!checkout.project.origin) return revertIn(checkout.git.root)
  // The run's worktree is gone by then, and the user's checkout may not be free.
  const folder = join(tmpdir(), `revert-${from}`)
  return `git worktree add ${shellWord(folder)} ${shellWord(branch)} && ${revertIn(folder)} && git worktree remove ${shellWord(folder)}`
}
