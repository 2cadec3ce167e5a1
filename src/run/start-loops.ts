import type {RunContext} from '../attempt/run-context'
import {requireChecksCanHold} from '../checks/requirements'
import {prepareBuild} from '../loops/build/prepare'
import type {BuildOptions} from '../loops/build/scope'
import {sampleCommitMessage} from '../loops/build/task-commit'
import type {Loop} from '../loops/loop'
import {Planner} from '../loops/plan/planner'
import {iterationMessage, nameOfRequest, type PromptOptions} from '../loops/prompt/prompt-job'
import {PromptLoop} from '../loops/prompt/prompt-loop'
import {endOnRefusal} from '../model/problem'
import type {RunEnd} from '../model/run-end'
import {nextTask} from '../model/schedule'
import {noteBuild} from '../project/last-build'
import {PlanStore} from '../project/plan-store'
import {connectPublisher, type Publisher, type PublishOptions} from '../publish/publisher'
import {usersCheckout} from '../workspace/checkout'
import {chooseWorkspace, type UndoSteps, type WorkspaceOptions} from '../workspace/choose-workspace'
import {watchCurrentBranch} from '../workspace/unchecked/branch-watch'
import type {Workspace} from '../workspace/workspace'
import {intakeThen, openIntake} from './intake'

export async function buildLoop(run: RunContext, options: BuildOptions & PublishOptions): Promise<Loop> {
  const intake = await openIntake(run, options)
  const build = await inWorkspace(run, options, (workspace) => {
    const work = (): Loop => (options.plan ? planThenBuild : prepareBuild)(run, workspace, options)
    const loop = intake ? intakeThen(run, workspace, options, intake, work) : work()
    const first = nextTask(new PlanStore(workspace.project).plan, options)
    return {loop, message: sampleCommitMessage(run.config.commit.message, first)}
  })
  noteBuild(run.project, (options.flags ?? []).map(run.redact), build.opening.branch)
  return build
}

export function promptLoop(run: RunContext, options: PromptOptions & WorkspaceOptions): Promise<Loop> {
  return inWorkspace(run, {...options, loop: nameOfRequest(run.redact(options.request))}, (workspace) => ({
    loop: new PromptLoop(run, workspace, options),
    message: iterationMessage(run.config, options.request, {}),
  }))
}

type Options = WorkspaceOptions & PublishOptions & {review?: boolean; audit?: boolean}

/**
 * Makes every check that could refuse a run, once and before any agent is paid. `message` is a sample for the
 * commit-msg hook. A refusal leaves no branch or worktree behind.
 */
async function inWorkspace(
  run: RunContext,
  options: Options,
  prepare: (workspace: Workspace) => {loop: Loop; message: string},
): Promise<Loop> {
  run.agents.for(run.mode)
  const undo: UndoSteps = []
  try {
    const workspace = await chooseWorkspace(run, options, undo)
    await requireChecksCanHold(run, workspace.project, options)
    const publisher = await connectPublisher(run, workspace, options)
    const {loop, message} = prepare(workspace)
    if (options.review || options.audit) run.agents.for('review')
    await workspace.checkCanCommit(message)
    return {
      opening: loop.opening,
      listeners: publisher && [publisher],
      go: () => goAndLeave(run, loop, workspace, undo, publisher),
      obey: (request) => loop.obey(request),
      counts: () => loop.counts(),
    }
  } catch (error) {
    for (const step of undo) await step()
    throw error
  }
}

async function goAndLeave(
  run: RunContext,
  loop: Loop,
  workspace: Workspace,
  undo: UndoSteps,
  publisher?: Publisher,
): Promise<RunEnd> {
  let end: RunEnd | undefined
  const didNothing = (): boolean =>
    end?.reason === 'refused' && !workspace.ourFiles.written && run.budget.iterations === 0
  const {repository} = run.project
  const watch = workspace.watch ?? (repository && (await watchCurrentBranch(usersCheckout(run, repository))))
  await watch?.begin()
  try {
    end = await Promise.resolve(workspace.install?.())
      .then(() => loop.go())
      .catch(endOnRefusal)
  } finally {
    if (!didNothing()) await publisher?.finish(end)
  }
  // After a fault the record stays as after a crash.
  await watch?.end()
  if (!workspace.leave) return end
  if (!didNothing()) return workspace.leave(end)
  for (const step of undo) await step()
  return end
}

/** Plans what is due and then builds, as one run with one budget. */
function planThenBuild(run: RunContext, workspace: Workspace, options: BuildOptions): Loop {
  const planner = new Planner(run, {spec: options.spec, force: false}, workspace)
  let current: Loop = planner
  return {
    opening: {branch: workspace.branch, done: 0, total: planner.counts().pending},
    obey: (request) => current.obey(request),
    counts: () => current.counts(),
    async go() {
      const planned = await planner.go()
      const canBuild = planned.reason === 'done' || (planned.reason === 'stuck' && planner.counts().pending > 0)
      if (!canBuild) return planned
      current = prepareBuild(run, workspace, options)
      run.emit({type: 'plan-changed', done: current.opening.done, total: current.opening.total})
      const built = await current.go()
      return built.reason === 'done' && planned.reason !== 'done' ? planned : built
    },
  }
}
