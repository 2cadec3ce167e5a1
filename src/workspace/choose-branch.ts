import {Problem} from '../model/problem'
import {workPrefix} from '../project/work-branches'
import type {Checkout} from './checkout'
import {checkTree} from './commit/preconditions'
import {noteMovingBetween} from './dependencies'

export interface OtherBranch {
  name: string
  existed: boolean
  /** Whether it holds earlier work to go on from. One of ours that has been merged starts afresh. */
  continues: boolean
}

/** The branch that --branch or --worktree asks for, unless the checkout is on it. Refuses one that cannot be built on. */
export async function chooseBranch(
  {git}: Checkout,
  asked: {branch?: string; worktree?: boolean},
): Promise<OtherBranch | undefined> {
  if (asked.branch === undefined && !asked.worktree) return undefined
  const current = await git.run(['branch', '--show-current'])
  const name = asked.branch ?? workPrefix + (current || 'detached')
  if (!asked.worktree && name === current) return undefined
  if ((await git.ask(['check-ref-format', '--branch', name])) !== name)
    throw new Problem(`"${name}" is not a valid branch name.`, 'Choose another, such as ralph/night.')
  const ref = `refs/heads/${name}`
  const holder = (await git.run(['worktree', 'list', '--porcelain']))
    .split('\n\n')
    .find((entry) => entry.split('\n').includes(`branch ${ref}`))
  if (holder)
    throw new Problem(
      `The branch ${name} is checked out in the ${holder.split('\n')[0]}.`,
      'Choose another with --branch.',
    )
  if (!(await git.resolve('HEAD')))
    throw new Problem('The repository has no commit to branch from.', 'Make a first commit.')
  const existed = (await git.resolve(ref)) !== undefined
  return {name, existed, continues: existed && !(name.startsWith(workPrefix) && (await git.isAncestor(ref, 'HEAD')))}
}

/** Returns the branch that it has left. */
export async function switchTo(checkout: Checkout, {name, existed}: OtherBranch, allowDirty: boolean): Promise<string> {
  const {git} = checkout
  const before = await checkTree(checkout, allowDirty)
  // Without -c, git takes up a remote's branch of that name.
  const followed = !existed && (await git.attempt(['switch', '--quiet', name])).ok
  const {ok, stderr} = await git.attempt(['switch', '--quiet', ...(existed || followed ? [] : ['-c']), name])
  if (!ok) throw new Problem(`Cannot switch to ${name}: ${stderr}`, 'Mend that, or use --worktree.')
  await noteMovingBetween(checkout, `refs/heads/${before}`, 'HEAD')
  return before
}
