import {landedRef, parkedBranch, parkedPrefix, skippedPrefix, skippedRef} from '../model/parked-branch'
import {unlessFails} from '../model/problem'
import {gitOutput} from '../system/repository'
import type {Project} from './locate'

/** A settled task's parked work leaves the list of branches. Returns the ref that keeps it, if there was any. */
export function retireParkedWork(
  project: Project,
  taskId: string,
  status: 'completed' | 'skipped',
): string | undefined {
  const branch = parkedBranch(taskId)
  const commit = resolve(project, `refs/heads/${branch}`)
  if (!commit) return undefined
  // What an earlier skip left there is never replaced.
  const isFree = status === 'skipped' && !resolve(project, skippedRef(taskId))
  const ref = isFree ? skippedRef(taskId) : landedRef(branch, commit)
  git(project, 'update-ref', ref, commit)
  // Git refuses while the user has it checked out.
  unlessFails(() => git(project, 'branch', '--delete', '--force', branch))
  return ref
}

/** A skipped task that is to be built after all carries on from its work. */
export function reviveParkedWork(project: Project, taskId: string): void {
  const ref = `refs/heads/${parkedBranch(taskId)}`
  const commit = resolve(project, skippedRef(taskId))
  if (!commit || resolve(project, ref)) return
  git(project, 'update-ref', ref, commit)
  git(project, 'update-ref', '-d', skippedRef(taskId))
}

/** The parked branches that `reviveParkedWork` may bring back. */
export function revivableBranches(project: Project): string[] {
  const format = `--format=${parkedPrefix}%(refname:lstrip=3)`
  return git(project, 'for-each-ref', format, skippedPrefix).split('\n').filter(Boolean)
}

function resolve(project: Project, ref: string): string | undefined {
  return project.repository && (git(project, 'for-each-ref', '--format=%(objectname)', ref).trim() || undefined)
}

function git({dir}: Project, ...args: string[]): string {
  return gitOutput(dir, ['-c', 'core.hooksPath=/dev/null', ...args])
}
