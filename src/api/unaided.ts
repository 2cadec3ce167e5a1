import {landByHand, requireLandable} from '../loops/build/land-by-hand'
import {commitsToUndo, undoTask} from '../loops/build/undo'
import type {Receipt, ReworkRequest} from '../model/requests'
import type {Project} from '../project/locate'
import {branchThatBuilt, branchUnderWay} from '../project/work-branches'
import {betweenRuns} from '../run/between-runs'
import {inWorkspaceAlone} from '../run/in-workspace-alone'

/** With no run to ask. After a `--worktree` run, the commit goes on that run's branch. */
export function undoBetweenRuns(
  project: Project,
  request: ReworkRequest,
  warn: (text: string) => void,
): Promise<Receipt> {
  const {taskId} = request
  const feedback = request.type === 'redo' ? request.text : undefined
  return betweenRuns(project, warn, (run) =>
    inWorkspaceAlone(run, branchThatBuilt(project, taskId), {
      precheck: (tools) => commitsToUndo(tools, taskId),
      land: (tools) => undoTask(tools, taskId, feedback && run.redact(feedback)),
    }),
  )
}

export function landBetweenRuns(project: Project, taskId: string, warn: (text: string) => void): Promise<Receipt> {
  return betweenRuns(project, warn, (run) =>
    inWorkspaceAlone(run, branchUnderWay(project, taskId), {
      isUsersWork: true,
      precheck: (tools) => requireLandable(tools, taskId),
      land: (tools) => landByHand(tools, taskId),
    }),
  )
}

export function recoverBetweenRuns(project: Project, warn: (text: string) => void): Promise<void> {
  return betweenRuns(project, warn, async () => {})
}
