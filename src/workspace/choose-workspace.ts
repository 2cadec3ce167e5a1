import type {RunContext} from '../attempt/run-context'
import {idlePatterns} from '../checks/protected-files'
import {warning} from '../model/events'
import {Problem} from '../model/problem'
import {someOf} from '../model/text'
import {CheckoutWorkspace} from './checkout-workspace'
import {ParallelWorkspace} from './parallel-workspace'
import {PlainWorkspace} from './plain-workspace'
import type {Workspace} from './workspace'

export interface WorkspaceOptions {
  commit: boolean
  allowDirty: boolean
  /** How many tasks may be under way at once. */
  parallel?: number
}

/** Refuses, having changed nothing, a place where a commit with `sampleMessage` could not land. */
export async function chooseWorkspace(
  run: RunContext,
  options: WorkspaceOptions,
  sampleMessage: string,
): Promise<Workspace> {
  const {repository} = run.project
  const {parallel = 1} = options
  if (run.config.protect.length > 0) requireGit(run, '"protect"')
  if (run.config.tamper === 'reject') requireGit(run, '"tamper": "reject"')
  const idle = await idlePatterns(run)
  if (idle.length > 0)
    run.emit(warning(`"protect" matches no file that git sees with ${someOf(idle)}. Ignored files are not protected.`))

  if (repository && options.commit) {
    // A worktree of ours holds no changes but the specs that came along.
    const allowDirty = options.allowDirty || run.project.origin !== undefined
    const workspace = await CheckoutWorkspace.check(run, repository, {allowDirty, sampleMessage})
    return parallel > 1 ? new ParallelWorkspace(workspace, parallel) : workspace
  }
  if (parallel > 1)
    throw new Problem(
      '--parallel needs git and commits, since workers meet only in those.',
      'Leave out --parallel or --no-commit.',
    )
  return new PlainWorkspace(run)
}

export function requireGit({project}: RunContext, feature: string): void {
  if (!project.repository)
    throw new Problem(`${feature} needs git, to tell what an agent has changed.`, 'Run `git init`, or do without it.')
}
