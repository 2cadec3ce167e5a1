import {cpSync, existsSync, mkdirSync, rmSync} from 'node:fs'
import {basename, join, relative, resolve} from 'node:path'
import type {RunContext} from '../../attempt/run-context'
import {warning} from '../../model/events'
import {Problem} from '../../model/problem'
import {exitCodes} from '../../model/run-end'
import {inWorktree, userStateFolder} from '../../project/locate'
import type {Worktree} from '../../project/recovery-record'
import {Git} from '../../system/git'
import type {Change} from '../../system/git-status'
import {canonical, isWithin} from '../../system/platform/paths'
import type {Repository} from '../../system/repository'
import {Checkout} from '../checkout'
import {install, requireInstalled} from '../dependencies'

/** Adds a worktree outside the repository's folder, on a branch that exists, or that begins at `from`. */
export async function addWorktree(
  main: Checkout,
  name: string,
  place: Pick<Worktree, 'branch' | 'role'>,
  from?: string,
): Promise<Checkout> {
  const {run} = main
  const folder = join(run.sandbox?.annex ?? userStateFolder(), 'worktrees')
  mkdirSync(folder, {recursive: true})
  const root = join(canonical(folder), `ralph-${run.id}-${name}`)
  run.recovery.enter({...place, root, ready: false})
  await main.git.run([
    'worktree',
    'add',
    '--quiet',
    '--no-checkout',
    ...(from ? ['--no-track', '-B', place.branch, root, from] : [root, place.branch]),
  ])
  const checkout = openWorktree(run, main.repository, {...place, root})
  mkdirSync(checkout.run.project.dir, {recursive: true})
  return checkout
}

export function worktreeRepository({commonDir}: Repository, root: string): Repository {
  return {root, commonDir, gitDir: join(commonDir, 'worktrees', basename(root))}
}

export function openWorktree(
  run: RunContext,
  main: Repository,
  {root, role}: Pick<Worktree, 'root' | 'role'>,
): Checkout {
  const repository = worktreeRepository(main, root)
  const checkout = new Checkout({...run, project: inWorktree(run.project, repository)}, repository)
  if (role === 'worker') checkout.mark = (checkpoint) => run.recovery.update(root, {checkpoint})
  return checkout
}

/** Gives a fresh worktree what git does not: submodules, hooks, the ignored files asked for, and the user's set-up. */
export async function prepareWorktree(checkout: Checkout, hooksFolder: string): Promise<void> {
  const {run, git} = checkout
  const {origin = run.project, dir} = run.project
  const {copy} = run.config.worktree
  // Only now, because worktrees can be filled side by side but have to be added one at a time.
  await git.run(['reset', '--hard', '--quiet'])
  await updateSubmodules(checkout)
  // A hooks folder such as husky's is untracked, and git silently runs no hook where it is missing.
  const originRoot = origin.repository?.root ?? origin.dir
  const hooks = resolve(originRoot, hooksFolder)
  const within = relative(originRoot, hooks)
  const lacksHooks = isWithin(originRoot, hooks) && !isWithin(join(originRoot, '.git'), hooks) && existsSync(hooks)
  if (lacksHooks) cpSync(hooks, join(git.root, within), {recursive: true, force: false})

  for (const path of copy) {
    if (!existsSync(join(origin.dir, path)))
      throw new Problem(`worktree.copy: there is no ${path}.`, 'Correct the config.')
    cpSync(join(origin.dir, path), join(dir, path), {recursive: true, verbatimSymlinks: true})
  }
  if (lacksHooks || copy.length > 0) await excludeChanges(checkout)
  const result = await install(checkout)
  if (result?.kind === 'stopped')
    throw new Problem('Stopped during the setup of a worktree.', 'Run the command again.', exitCodes.stopped)
  requireInstalled(result)
}

/** What is in a worktree before any agent has worked there is no task's work. Returns the new files. */
export async function excludeChanges(checkout: Checkout): Promise<Change[]> {
  const work = checkout.work((await checkout.status()).changes)
  checkout.excludeFromWork(work.filter(({isNew}) => isNew).map(({path}) => path))
  if (work.some(({isNew}) => !isNew)) await checkout.git.run(['reset', '--hard', '--quiet'])
  return work.filter(({isNew}) => isNew)
}

export async function updateSubmodules({git}: Checkout): Promise<void> {
  if (existsSync(join(git.root, '.gitmodules')))
    await git.run(['submodule', '--quiet', 'update', '--init', '--recursive'])
}

/** For work in a submodule, which no branch of ours can hold. */
export function keepWorktree(run: RunContext, root: string): void {
  run.recovery.leave(root)
  run.emit(
    warning(`The worktree ${root} stays, for the work in its submodule. Remove it with \`git worktree remove\` later.`),
  )
}

export async function holdsSubmoduleWork(checkout: Checkout): Promise<boolean> {
  return (await checkout.status()).changes.some(({submodule, isNew}) => submodule && !isNew)
}

/** By hand, because git refuses to remove a worktree that a crash left half made. */
export async function removeWorktree(
  run: RunContext,
  main: Repository,
  {root, branch, role}: Omit<Worktree, 'ready'>,
): Promise<void> {
  run.recovery.update(root, {ready: false})
  const git = new Git(main.root, run.env)
  for (const folder of [worktreeRepository(main, root).gitDir, root])
    rmSync(folder, {recursive: true, force: true, maxRetries: 3})
  if (role === 'worker') await git.ask(['update-ref', '-d', `refs/heads/${branch}`])
  run.recovery.leave(root)
}
