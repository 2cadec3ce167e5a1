import type {RunContext} from '../attempt/run-context'
import {around, type Loop} from '../loops/loop'
import {info, warning} from '../model/events'
import {Problem} from '../model/problem'
import {protectSecrets} from '../project/config-edit'
import {OurFiles} from '../project/our-files'
import {mergeCommand, noteWorkBranch} from '../project/work-branches'
import {Checkout} from './checkout'
import {checkTree} from './commit/preconditions'
import {noteMovingBetween} from './dependencies'
import {closeSite} from './recover'
import {bringAlong} from './worktrees/copy-our-files'
import {addWorktree, prepareWorktree, removeWorktree} from './worktrees/worktrees'

interface Destination {
  branch?: string
  worktree: boolean
  allowDirty: boolean
}

const workPrefix = 'ralph/work/'

type Prepare = (run: RunContext) => Promise<Loop>

/** Prepares a loop on another branch, or in a worktree of its own. If the loop is refused, all that is undone. */
export async function relocated(run: RunContext, to: Destination, prepare: Prepare): Promise<Loop> {
  if (to.branch === undefined && !to.worktree) return prepare(run)
  const {repository} = run.project
  if (!repository)
    throw new Problem('--branch and --worktree need a git repository.', 'Run `git init`, or leave them out.')
  const main = new Checkout(run, repository)
  const {git} = main
  const current = await git.run(['branch', '--show-current'])
  const branch = to.branch ?? workPrefix + (current || 'detached')
  if (!to.worktree && branch === current) return prepare(run)
  if ((await git.ask(['check-ref-format', '--branch', branch])) !== branch) {
    throw new Problem(`"${branch}" is not a valid branch name.`, 'Choose another, such as ralph/night.')
  }
  const holder = (await git.run(['worktree', 'list', '--porcelain']))
    .split('\n\n')
    .find((entry) => entry.split('\n').includes(`branch refs/heads/${branch}`))
  if (holder)
    throw new Problem(
      `The branch ${branch} is checked out in the ${holder.split('\n')[0]}.`,
      'Choose another with --branch.',
    )
  if (!(await git.resolve('HEAD')))
    throw new Problem('The repository has no commit to branch from.', 'Make a first commit.')

  const existed = (await git.resolve(`refs/heads/${branch}`)) !== undefined
  try {
    return await (to.worktree
      ? inWorktree(main, branch, existed, prepare)
      : onBranch(main, branch, existed, to, prepare))
  } catch (error) {
    if (!existed) await git.ask(['branch', '--delete', branch])
    throw error
  }
}

async function onBranch(
  main: Checkout,
  branch: string,
  existed: boolean,
  to: Destination,
  prepare: Prepare,
): Promise<Loop> {
  const before = await checkTree(main, to.allowDirty)
  // Without -c, git takes up a remote's branch of that name.
  const followed = !existed && (await main.git.attempt(['switch', '--quiet', branch])).ok
  const {ok, stderr} = await main.git.attempt(['switch', '--quiet', ...(existed || followed ? [] : ['-c']), branch])
  if (!ok) throw new Problem(`Cannot switch to ${branch}: ${stderr}`, 'Mend that, or use --worktree.')
  await noteMovingBetween(main, `refs/heads/${before}`, 'HEAD')
  return prepare(main.run).catch(async (error: unknown) => {
    await main.git.ask(['switch', '--quiet', before])
    throw error
  })
}

async function inWorktree(main: Checkout, branch: string, existed: boolean, prepare: Prepare): Promise<Loop> {
  const {run, repository} = main
  // A branch of ours that has been merged starts afresh from where the user is. One of theirs is never moved.
  const continues =
    existed && !(branch.startsWith(workPrefix) && (await main.git.isAncestor(`refs/heads/${branch}`, 'HEAD')))
  const place = {branch, role: 'site'} as const
  for (const text of protectSecrets(run.project)) run.emit(warning(text))
  const site = await addWorktree(main, 'work', place, continues ? undefined : 'HEAD')
  const {root} = site.git
  const {project} = site.run
  let moved: Checkout
  let loop: Loop
  try {
    await prepareWorktree(site, await main.git.hooksFolder())
    await bringAlong(main, site, continues)
    moved = new Checkout({...site.run, ourFiles: new OurFiles(project, run.logs, run.emit)}, site.repository)
    loop = await prepare(moved.run)
  } catch (error) {
    await removeWorktree(run, repository, {...place, root})
    throw error
  }
  run.recovery.update(root, {ready: true})
  noteWorkBranch(run.project, branch)
  run.emit(info(`Working in a worktree of its own, so your checkout stays yours: ${root}`))
  return around(loop, async () => {
    const end = await loop.go()
    await closeSite(moved, repository, branch)
    return end.reason === 'done'
      ? {...end, nextStep: `Review ${branch}, then run \`${mergeCommand(run.project, branch)}\`.`}
      : end
  })
}
