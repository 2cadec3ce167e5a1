import type {RunContext} from '../attempt/run-context'
import {inCopyOfCommit} from '../checks/gates/in-copy'
import type {LandingTools} from '../loops/build/build-tools'
import {sampleCommitMessage} from '../loops/build/task-commit'
import {Problem} from '../model/problem'
import {exitCodes} from '../model/run-end'
import {usersCheckout} from '../workspace/checkout'
import {chooseWorkspace, type UndoSteps} from '../workspace/choose-workspace'
import {refuseUsersChanges} from '../workspace/commit/preconditions'
import {landingTools} from './between-runs'

const mustPass = 'It has to pass for this to be committed.'

interface Step<Result> {
  /** Whether it commits what the user has in their tree. */
  isUsersWork?: boolean
  /** Refuses what it can before any gate runs. */
  precheck(tools: LandingTools): unknown
  land(tools: LandingTools): Promise<Result>
}

/** Readies a workspace as a build does, for one commit: in the user's checkout, or on `branch` in a worktree. */
export async function inWorkspaceAlone<Result>(
  run: RunContext,
  branch: string | undefined,
  step: Step<Result>,
): Promise<Result> {
  const undo: UndoSteps = []
  try {
    const workspace = await chooseWorkspace(
      run,
      {commit: true, allowDirty: true, branch, worktree: Boolean(branch)},
      undo,
    )
    const tools = landingTools(run, workspace)
    step.precheck(tools)
    const {repository} = run.project
    if (repository && !branch && !step.isUsersWork) await refuseUsersChanges(usersCheckout(run, repository))
    await workspace.checkCanCommit(sampleCommitMessage(run.config.commit.message, undefined))
    await workspace.watch?.begin()
    let result: Result
    try {
      await workspace.install?.()
      workspace.ourFiles.watch()
      await (step.isUsersWork && !branch ? takeBaselineInCopy(tools) : takeBaseline(tools))
      result = await step.land(tools)
      await workspace.close({reason: 'done', message: ''})
    } finally {
      await workspace.watch?.end()
    }
    await workspace.leave?.({reason: 'done', message: ''})
    return result
  } catch (error) {
    for (const each of undo) await each()
    throw error
  }
}

async function takeBaseline({run, workspace, gates, unchecked}: LandingTools): Promise<void> {
  const dir = await workspace.open(1)
  const refusal = (await gates.takeBaseline(dir, mustPass)) ?? (await unchecked?.afterBaseline(workspace.base ?? ''))
  await workspace.afterFirstGates()
  if (run.processLimits.stop?.aborted) throw new Problem('Stopped.', 'Nothing was changed.', exitCodes.stopped)
  if (refusal) throw new Problem(refusal.message, refusal.nextStep ?? 'Nothing was changed.')
}

/** The tree holds the user's work, so the failures that may stay are found in a copy of HEAD. */
async function takeBaselineInCopy({run, project, gates}: LandingTools): Promise<void> {
  if (run.config.redGates === 'ratchet')
    await inCopyOfCommit(run, project.dir, 'HEAD', (dir) => gates.takeBaseline(dir, mustPass))
}
