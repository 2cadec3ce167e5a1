import {info, warning} from '../model/events'
import type {RunEnd} from '../model/run-end'
import {pathOf, shown} from '../project/locate'
import {mergeCommand} from '../project/merge-command'
import {noteWorkBranch} from '../project/work-branches'
import type {Checkout, WorkspaceContext} from './checkout'
import {CheckoutWorkspace} from './checkout-workspace'
import {commitOurFiles} from './commit/bookkeeping'
import {install, requireInstalled} from './dependencies'
import {handBackRecords} from './worktrees/copy-our-files'
import {holdsSubmoduleWork, keepWorktree, removeWorktree} from './worktrees/worktrees'

/** With `--worktree`: a checkout that the run has made for itself, and removes again. */
export class WorktreeWorkspace extends CheckoutWorkspace {
  private sampleMessage = ''

  /** Put off, since the hooks may need what `install` installs. */
  override async checkCanCommit(message: string): Promise<void> {
    this.sampleMessage = message
  }

  async install(): Promise<void> {
    const {run, checkout, branch} = this
    run.recovery.update(checkout.git.root, {ready: true})
    noteWorkBranch(run.project, branch)
    run.emit(info(`Working in a worktree of its own, so your checkout stays yours: ${checkout.git.root}`))
    // Requests may change the plan from now on.
    checkout.ourFiles.watch()
    const result = await install(checkout)
    requireInstalled(result)
    // The planner writes the plan in its own way.
    checkout.ourFiles.release()
    if (result?.kind !== 'stopped') await super.checkCanCommit(this.sampleMessage)
  }

  async leave(end: RunEnd): Promise<RunEnd> {
    const {run, checkout, branch} = this
    await closeWorktree(run, checkout, branch)
    return end.reason === 'done'
      ? {...end, nextStep: `Review ${branch}, then run \`${mergeCommand(run.project, branch)}\`.`}
      : end
  }
}

/** Commits what is left of our files in a run's own worktree, and removes it. */
export async function closeWorktree(run: WorkspaceContext, checkout: Checkout, branch: string): Promise<void> {
  handBackRecords(checkout)
  if (await commitOurFiles(checkout)) {
    const kept = run.logs.keepFile('undone/implementation.json', pathOf(checkout.project, 'plan'))
    run.emit(warning(`The plan as the run left it is ${shown(kept)}`))
  }
  checkout.ourFiles.release()
  const {root} = checkout.git
  if (await holdsSubmoduleWork(checkout)) keepWorktree(run, root)
  else await removeWorktree(run, checkout.repository, {root, branch, role: 'site'})
}
