import type {TaskDiff} from '../model/diff'
import {Problem} from '../model/problem'
import {changedFiles, parkedChange, withPatches} from '../project/commit-diffs'
import type {Project} from '../project/locate'
import {secretsRedactor} from '../project/redaction'
import type {TaskDetails} from '../views/task-history'
import {readTaskDetails} from './tasks'

/** A task's parked work, or else its commit, without our own files. */
export function readTaskDiff(project: Project, taskId: string): TaskDiff {
  return diffOfTask(project, readTaskDetails(project, taskId))
}

/** For a caller that has the details already, since finding them walks the whole history. */
export function diffOfTask(project: Project, {id: taskId, commit, parkedBranch, status}: TaskDetails): TaskDiff {
  const root = project.repository?.root
  const parked = root && parkedBranch && !(status === 'completed' && commit) && parkedChange(root, parkedBranch)
  const change = parked || (commit && {commit})
  if (!root || !change)
    throw new Problem(
      `The task ${taskId} has no commit and no parked work.`,
      'It has a diff once a build has committed or parked it.',
    )
  const files = withPatches(
    root,
    change,
    changedFiles(root, [change]).get(change.commit) ?? [],
    secretsRedactor(project),
  )
  return {taskId, source: parked ? 'parked' : 'commit', base: null, ...change, files}
}
