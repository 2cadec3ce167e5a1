import {chooseWorkspace, type WorkspaceOptions} from '../attempt/choose-workspace'
import {Gates} from '../attempt/gates'
import type {Roster} from '../attempt/roster'
import {cancellable, type RunContext} from '../attempt/run-context'
import {tryUntilSettled, whyBeginNothing} from '../attempt/tries'
import type {Workspace} from '../attempt/workspace'
import {warning} from '../model/events'
import {type Counts, countTasks, isSettled, type PlacedTask, tasksOf} from '../model/plan'
import type {DeskRequest, Receipt} from '../model/requests'
import type {RunEnd} from '../model/run-end'
import {nextTask, selectedTasks} from '../model/schedule'
import {cli, someOf} from '../model/text'
import {PlanStore} from '../project/plan-store'
import {Progress} from '../project/progress'
import {steeringText} from '../project/steering-file'
import type {UserTemplate} from '../templates/user-template'
import {type BuildScope, checkScope, endOfWork, progressOf, tasksToRetry} from './build-scope'
import {BuildSteering} from './build-steering'
import type {Loop} from './loop'
import {type BuildTools, sampleCommitMessage, TaskJob} from './task-job'
import {gatesOf} from './task-prompt'
import {duePlanning, specsAsTasks, withSpecs} from './unplanned-specs'

export interface BuildOptions extends BuildScope, WorkspaceOptions {
  once: boolean
  wait: boolean
  template?: UserTemplate
  allowRedGates: boolean
}

export async function prepareBuild(run: RunContext, hire: () => Roster, options: BuildOptions): Promise<Loop> {
  const {project, config, ourFiles} = run
  const store = new PlanStore(project, ourFiles.save)
  const plan = withSpecs(store.plan, specsAsTasks(project, store.plan, options))
  const steeringAlone = tasksOf(plan).length === 0 && !options.spec && !options.task && steeringText(project)
  const due = duePlanning(project, plan)
  if (!steeringAlone) checkScope(plan, options, due)
  const roster = hire()
  for (const {task} of selectedTasks(plan, options))
    if (!isSettled(task)) roster.lineup.own(task, `the task ${task.id}`)
  const workspace = await chooseWorkspace(
    run,
    options,
    sampleCommitMessage(config.commit.message, nextTask(plan, options)),
  )
  if (due) run.emit(warning(due))

  const gates = new Gates(run, gatesOf(config, plan), options.allowRedGates)
  const tools = {run, roster, store, gates, progress: new Progress(project, ourFiles.save), template: options.template}
  return new Builder(tools, workspace, options, progressOf(plan, options))
}

class Builder implements Loop {
  readonly opening: Loop['opening']
  readonly roster: Roster
  private readonly steering: BuildSteering

  constructor(
    private readonly tools: BuildTools,
    private readonly workspace: Workspace,
    private readonly options: BuildOptions,
    tally: {done: number; total: number},
  ) {
    this.steering = new BuildSteering(tools, options)
    this.roster = tools.roster
    this.opening = {branch: workspace.branch, ...tally}
  }

  counts(): Counts {
    return countTasks(tasksOf(this.tools.store.plan))
  }

  obey(request: DeskRequest): Receipt {
    return this.steering.obey(request)
  }

  async go(): Promise<RunEnd> {
    const {run, store, gates} = this.tools
    run.ourFiles.watch()
    for (const spec of specsAsTasks(run.project, store.plan, this.options)) store.putSpec(spec, {})
    for (const id of tasksToRetry(store.plan, this.options))
      store.updateTask(id, {status: 'pending', retryCount: 0, question: undefined})
    this.steering.takeSteeringFile()
    if (!nextTask(store.plan, this.options) && !this.waitsForAnswers()) return endOfWork(store.plan, this.options)

    await this.workspace.open(() => gates.baseline(this.workspace.dir))
    const end = await this.buildTasks()
    run.ourFiles.check()
    // A run whose agent never got to work leaves the repository as it found it.
    if (end.reason !== 'agent-unavailable' || run.ourFiles.written) await this.workspace.close()
    return end.reason === 'done' && gates.red.length > 0 ? stillRed(gates, 'never passed') : end
  }

  private async buildTasks(): Promise<RunEnd> {
    const {run, store} = this.tools
    for (;;) {
      await run.control.whilePaused()
      this.steering.takeSteeringFile()
      const next = nextTask(store.plan, this.options)
      if (!next && !this.waitsForAnswers()) return endOfWork(store.plan, this.options)
      const end = whyBeginNothing(run) ?? (await (next ? this.build(next) : this.steering.awaitAnswers()))
      if (end) return end
    }
  }

  /** Takes one task to its verdict. Returns why the run ends there, if it does. */
  private async build(placed: PlacedTask): Promise<RunEnd | undefined> {
    const {roster, store, gates} = this.tools
    const {id} = placed.task
    const {result: verdict, cancelled} = await this.steering.during(id, async (signal) => {
      const run = cancellable(this.tools.run, signal)
      const job = new TaskJob({...this.tools, run}, placed, await this.workspace.begin(id), this.workspace.dir)
      return job.settle(await tryUntilSettled(run, roster, job), progressOf(store.plan, this.options))
    })
    if (verdict.kind === 'leave') return cancelled && verdict.end.reason === 'stopped' ? undefined : verdict.end
    if (verdict.kind === 'fail' && gates.duty.length > 0) return stillRed(gates, `was not mended by ${id}`)
    return this.options.once ? endOfWork(store.plan, {...this.options, task: id}) : undefined
  }

  private waitsForAnswers(): boolean {
    return this.options.wait && this.steering.openQuestions().length > 0
  }
}

function stillRed(gates: Gates, how: string): RunEnd {
  return {
    reason: 'red-gates',
    message: `A gate was red from the start and ${how}: ${someOf(gates.red)}`,
    nextStep: `Make it pass, or correct "qualityGates", then run \`${cli} build --retry\`.`,
  }
}
