import {Gates} from '../attempt/gates'
import {GitWorkspace} from '../attempt/git/git-workspace'
import {PlainWorkspace} from '../attempt/plain-workspace'
import type {Roster} from '../attempt/roster'
import type {RunContext} from '../attempt/run-context'
import {tryUntilSettled, type Verdict, whyBeginNothing} from '../attempt/tries'
import type {Workspace} from '../attempt/workspace'
import {type Counts, countTasks, isSettled, type PlacedTask, tasksOf} from '../model/plan'
import type {RunEnd} from '../model/run-end'
import {nextTask, selectedTasks} from '../model/schedule'
import {cli, someOf} from '../model/text'
import {PlanStore} from '../project/plan-store'
import {Progress} from '../project/progress'
import {type BuildScope, checkScope, endOfWork, progressOf, tasksToRetry} from './build-scope'
import type {Loop} from './loop'
import {type BuildTools, sampleCommitMessage, TaskJob} from './task-job'
import {gatesOf} from './task-prompt'

export interface BuildOptions extends BuildScope {
  once: boolean
  commit: boolean
  allowDirty: boolean
  allowRedGates: boolean
}

export async function prepareBuild(run: RunContext, hire: () => Roster, options: BuildOptions): Promise<Loop> {
  const {project, config, ourFiles} = run
  const store = new PlanStore(project, ourFiles.save)
  checkScope(store.plan, options)
  const roster = hire()
  for (const {task} of selectedTasks(store.plan, options))
    if (!isSettled(task)) roster.lineup.own(task, `the task ${task.id}`)
  const sampleMessage = sampleCommitMessage(config.commit.message, nextTask(store.plan, options))
  const workspace =
    project.repository && options.commit
      ? await GitWorkspace.check(run, project.repository, {...options, sampleMessage})
      : new PlainWorkspace(run)
  const gates = new Gates(run, gatesOf(config, store.plan), options.allowRedGates)
  return new Builder({run, roster, store, gates, progress: new Progress(project, ourFiles.save)}, workspace, options)
}

class Builder implements Loop {
  readonly opening: Loop['opening']
  readonly roster: Roster

  constructor(
    private readonly tools: BuildTools,
    private readonly workspace: Workspace,
    private readonly options: BuildOptions,
  ) {
    this.roster = tools.roster
    this.opening = {branch: workspace.branch, ...progressOf(tools.store.plan, options)}
  }

  counts(): Counts {
    return countTasks(tasksOf(this.tools.store.plan))
  }

  async go(): Promise<RunEnd> {
    const {run, store, gates} = this.tools
    run.ourFiles.watch()
    for (const id of tasksToRetry(store.plan, this.options)) store.updateTask(id, {status: 'pending', retryCount: 0})
    if (!nextTask(store.plan, this.options)) return endOfWork(store.plan, this.options)

    await this.workspace.open(() => gates.baseline(this.workspace.dir))
    const end = await this.buildTasks()
    run.ourFiles.check()
    // A run whose agent never got to work leaves the repository as it found it.
    if (end.reason !== 'agent-unavailable' || run.ourFiles.written) await this.workspace.close()
    return end.reason === 'done' && gates.red.length > 0 ? stillRed(gates, 'never passed') : end
  }

  private async buildTasks(): Promise<RunEnd> {
    const {run, store, gates} = this.tools
    for (;;) {
      const next = nextTask(store.plan, this.options)
      if (!next) return endOfWork(store.plan, this.options)
      const end = whyBeginNothing(run)
      if (end) return end

      const verdict = await this.build(next)
      if (verdict.kind === 'leave') return verdict.end
      if (verdict.kind === 'fail' && gates.duty.length > 0) return stillRed(gates, `was not mended by ${next.task.id}`)
      if (this.options.once) return endOfWork(store.plan, {...this.options, task: next.task.id})
    }
  }

  private async build(placed: PlacedTask): Promise<Verdict> {
    const {run, roster} = this.tools
    const transaction = await this.workspace.begin(placed.task.id)
    const job = new TaskJob(this.tools, placed, transaction, this.workspace.dir)
    return job.settle(await tryUntilSettled(run, roster, job), progressOf(this.tools.store.plan, this.options))
  }
}

function stillRed(gates: Gates, how: string): RunEnd {
  return {
    reason: 'red-gates',
    message: `A gate was red from the start and ${how}: ${someOf(gates.red)}`,
    nextStep: `Make it pass, or correct "qualityGates", then run \`${cli} build --retry\`.`,
  }
}
