import {warning} from '../model/events'
import {Problem} from '../model/problem'
import {protectSecrets} from '../project/config-edit'
import {fileNames} from '../project/locate'
import type {Change} from '../system/git-status'
import {type Checkout, usersCheckout, type WorkspaceContext} from './checkout'
import {CheckoutWorkspace} from './checkout-workspace'
import {chooseBranch, type OtherBranch, switchTo} from './choose-branch'
import {checkTree} from './commit/preconditions'
import {PlainWorkspace} from './plain-workspace'
import type {Workspace} from './workspace'
import {WorktreeWorkspace} from './worktree-workspace'
import {bringAlong} from './worktrees/copy-our-files'
import {addWorktree, fillWorktree, openRunWorktree, removeWorktree} from './worktrees/worktrees'

export interface WorkspaceOptions {
  commit: boolean
  allowDirty: boolean
  branch?: string
  worktree?: boolean
  /** How many tasks may be under way at once. */
  parallel?: number
  /** Whether the run plans before it builds. */
  plan?: boolean
}

/** What puts the repository back as it was, for a run that is refused after all. It grows as the choice is made. */
export type UndoSteps = (() => Promise<unknown>)[]

/** Refuses a place in which no task could begin. */
export async function chooseWorkspace(
  run: WorkspaceContext,
  options: WorkspaceOptions,
  undo: UndoSteps,
): Promise<Workspace> {
  const {repository} = run.project
  if (!repository && (options.branch !== undefined || options.worktree))
    throw new Problem('--branch and --worktree need a git repository.', 'Run `git init`, or leave them out.')
  if ((options.parallel ?? 1) > 1 && !(repository && options.commit))
    throw new Problem(
      '--parallel needs git and commits, since workers meet only in those.',
      'Leave out --parallel or --no-commit.',
    )
  if (!repository) return new PlainWorkspace(run)

  const users = usersCheckout(run, repository)
  const other = await chooseBranch(users, options)
  if (other && !other.existed) undo.unshift(() => users.git.ask(['branch', '--delete', other.name]))
  if (other && options.worktree) {
    const checkout = await makeWorktree(run, users, other, undo)
    // It holds no changes but the specs that came along.
    return new WorktreeWorkspace(
      run,
      checkout,
      await checkTree(checkout, true),
      await awaitsCommit(run, checkout, options),
    )
  }
  if (other) {
    const before = await switchTo(users, other, options.allowDirty)
    undo.unshift(() => users.git.ask(['switch', '--quiet', before]))
  }
  if (!options.commit) return new PlainWorkspace(run)
  return new CheckoutWorkspace(
    run,
    users,
    await checkTree(users, options.allowDirty),
    await awaitsCommit(run, users, options),
  )
}

async function makeWorktree(
  run: WorkspaceContext,
  users: Checkout,
  {name: branch, continues}: OtherBranch,
  undo: UndoSteps,
): Promise<Checkout> {
  for (const text of protectSecrets(run.project)) run.emit(warning(text))
  const root = await addWorktree(run, 'work', {branch, role: 'site'}, continues ? undefined : 'HEAD')
  undo.unshift(() => removeWorktree(run, users.repository, {root, branch, role: 'site'}))
  const checkout = openRunWorktree(run, users.repository, root)
  await fillWorktree(checkout)
  await bringAlong(users, checkout, {name: branch, continues})
  return checkout
}

/** Whether the scaffold or the plan has changes that are no task's. What a crashed run wrote is its task's. */
async function awaitsCommit(
  {recovery}: WorkspaceContext,
  checkout: Checkout,
  {plan}: WorkspaceOptions,
): Promise<boolean> {
  const ours = checkout.bookkeeping((await checkout.status()).changes)
  const isScaffold = ({path, isNew}: Change): boolean =>
    checkout.initEdits.has(path) || (isNew && path.endsWith(fileNames.plan))
  return Boolean(plan) || (recovery.crashed ? ours.some(isScaffold) : ours.length > 0)
}
