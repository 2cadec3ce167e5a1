import {chooseWorkspace, type WorkspaceOptions} from '../attempt/choose-workspace'
import {Gates} from '../attempt/gates'
import type {Roster} from '../attempt/roster'
import {cancellable, type RunContext} from '../attempt/run-context'
import {tryUntilSettled, whyBeginNothing} from '../attempt/tries'
import type {Workspace} from '../attempt/workspace'
import {warning} from '../model/events'
import {nextParallelTask} from '../model/parallel-schedule'
import {type Counts, countTasks, isSettled, type PlacedTask, tasksOf} from '../model/plan'
import type {DeskRequest, Receipt} from '../model/requests'
import type {RunEnd} from '../model/run-end'
import {nextTask, selectedTasks} from '../model/schedule'
import {cli, someOf} from '../model/text'
import {PlanStore} from '../project/plan-store'
import {Progress} from '../project/progress'
import {steeringText} from '../project/steering-file'
import {unmergedWork} from '../project/work-branches'
import type {UserTemplate} from '../templates/user-template'
import {Audits} from './audits'
import {type BuildScope, checkScope, endOfWork, progressOf, refusePayingTwice, tasksToRetry} from './build-scope'
import {BuildSteering} from './build-steering'
import type {Hire, Loop} from './loop'
import type {ReviewOptions} from './review'
import {hireReviewer} from './review'
import {type BuildTools, sampleCommitMessage, TaskJob} from './task-job'
import {TaskPool} from './task-pool'
import {gatesOf} from './task-prompt'
import {duePlanning, specsAsTasks, withSpecs} from './unplanned-specs'

export interface BuildOptions extends BuildScope, WorkspaceOptions, ReviewOptions {
  minIterations: number
  once: boolean
  parallel: number
  wait: boolean
  template?: UserTemplate
  allowRedGates: boolean
}

export async function prepareBuild(run: RunContext, hire: Hire, asked: BuildOptions): Promise<Loop> {
  const {project, config, ourFiles} = run
  const store = new PlanStore(project, ourFiles.save)
  const plan = withSpecs(store.plan, specsAsTasks(project, store.plan, asked))
  const open = selectedTasks(plan, asked).filter(({task}) => !isSettled(task))
  const options = {...asked, parallel: asked.once ? 1 : Math.min(asked.parallel, Math.max(2, open.length))}
  const steeringAlone = tasksOf(plan).length === 0 && !options.spec && !options.task && steeringText(project)
  const due = duePlanning(project, plan)
  if (!steeringAlone) checkScope(plan, options, due)
  if (!project.origin) refusePayingTwice(unmergedWork(project, plan), open)
  const roster = hire()
  for (const {task} of open) roster.lineup.own(task, `the task ${task.id}`)
  const reviewer = hireReviewer(run, hire, options)
  const workspace = await chooseWorkspace(
    run,
    options,
    sampleCommitMessage(config.commit.message, nextTask(plan, options)),
  )
  if (due) run.emit(warning(due))

  const gates = new Gates(run, gatesOf(config, plan), options.allowRedGates)
  const {template, minIterations} = options
  const progress = new Progress(project, ourFiles.save)
  const tools = {
    run,
    roster,
    store,
    gates,
    progress,
    template,
    minIterations,
    reviewer: options.review ? reviewer : undefined,
  }
  return new Builder(tools, workspace, options, progressOf(plan, options), reviewer)
}

/** A task or an audit. `start` returns why the run ends there, if it does. */
interface Piece {
  id: string
  start(faulted: AbortSignal): Promise<RunEnd | undefined>
}

class Builder implements Loop {
  readonly opening: Loop['opening']
  readonly roster: Roster
  private readonly steering: BuildSteering
  private readonly audits?: Audits

  constructor(
    private readonly tools: BuildTools,
    private readonly workspace: Workspace,
    private readonly options: BuildOptions,
    tally: {done: number; total: number},
    private readonly reviewer?: Roster,
  ) {
    this.steering = new BuildSteering(tools, options)
    if (options.audit && reviewer) this.audits = new Audits(tools, reviewer, workspace, this.steering)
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
    if (!this.hasWork() && !this.waitsForAnswers()) return endOfWork(store.plan, this.options)

    // What there is to say about the builder's agent has been said.
    await this.reviewer?.lineup.introduce(run.config.agents.review.agent ? run.emit : () => {}, run.env)
    await this.workspace.open(() => gates.baseline(this.workspace.dir))
    const end = await this.buildTasks()
    await this.workspace.dismiss?.()
    run.ourFiles.check()
    // A run whose agent never got to work leaves the repository as it found it.
    if (end.reason !== 'agent-unavailable' || run.ourFiles.written) await this.workspace.close()
    if (end.reason !== 'done') return end
    return gates.red.length > 0 ? stillRed(gates, 'never passed') : (this.audits?.shortfall() ?? end)
  }

  private async buildTasks(): Promise<RunEnd> {
    const {run, store, gates} = this.tools
    const pool = new TaskPool()
    for (;;) {
      // A red gate is one task's to mend, so the others wait for it.
      const hasRoom = !pool.end && pool.ids.size < (gates.duty.length > 0 ? 1 : this.options.parallel)
      const next = hasRoom ? await this.pick(pool.ids) : undefined
      if (pool.faulted.aborted) await pool.wait(false)
      if (next) {
        pool.close(whyBeginNothing(run))
        if (!pool.end) pool.start(next.id, next.start(pool.faulted))
      } else if (pool.ids.size > 0) await pool.wait(hasRoom)
      else if (pool.end) return pool.end
      else if (this.hasWork()) continue
      else if (this.waitsForAnswers()) pool.close(await this.steering.awaitAnswers())
      else return endOfWork(store.plan, this.options)
    }
  }

  private async pick(running: ReadonlySet<string>): Promise<Piece | undefined> {
    const {run, store} = this.tools
    await run.control.whilePaused()
    this.steering.takeSteeringFile()
    const {audits, options} = this
    const spec = audits?.next(options, running)
    if (audits && spec) return {id: spec.id, start: (faulted) => audits.conduct(spec, faulted)}
    const placed = options.parallel > 1 ? nextParallelTask(store.plan, options, running) : nextTask(store.plan, options)
    return placed && {id: placed.task.id, start: (faulted) => this.build(placed, faulted)}
  }

  private hasWork(): boolean {
    return Boolean(nextTask(this.tools.store.plan, this.options) ?? this.audits?.next(this.options))
  }

  /** Takes one task to its verdict. Returns why the run ends there, if it does. */
  private async build(placed: PlacedTask, faulted: AbortSignal): Promise<RunEnd | undefined> {
    const {roster, store, gates} = this.tools
    const {id} = placed.task
    const {result: verdict, cancelled} = await this.steering.during(id, async (signal) => {
      const run = cancellable(this.tools.run, AbortSignal.any([signal, faulted]))
      const transaction = await this.workspace.begin(id)
      const job = new TaskJob({...this.tools, run}, placed, transaction, transaction.dir ?? this.workspace.dir)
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
