import {nextParallelTask} from '../../model/parallel-schedule'
import {findTask, type PlacedTask, type Spec, type Task} from '../../model/plan'
import {nextTask} from '../../model/schedule'
import {type SyncSource, syncTaskId} from '../../model/sync-task'
import type {Audits} from './audits'
import type {BuildTools} from './build-tools'
import type {Replans} from './replans'
import {type BuildOptions, tasksToRetry} from './scope'
import type {BuildSteering} from './steering'
import {askedUndo} from './undo'
import {specsAsTasks} from './unplanned-specs'

export type Piece =
  | {kind: 'task'; id: string; placed: PlacedTask}
  | {kind: 'audit'; id: string; spec: Spec}
  | {kind: 'replan'; id: string}
  | {kind: 'sync'; id: string; source: SyncSource}
  | {kind: 'land'; id: string}
  | {kind: 'undo'; id: string; task: Task}

/** What a build is to do next: the sync's merge, then what the user has asked for, a replan, an audit, or else a task. */
export class NextWork {
  private hasBegunSync = false

  constructor(
    private readonly tools: BuildTools,
    private readonly options: BuildOptions,
    private readonly steering: BuildSteering,
    private readonly audits?: Audits,
    private readonly replans?: Replans,
  ) {}

  /** Writes into the plan the work that the flags and STEERING.md ask for. */
  open(): void {
    const {project, store} = this.tools
    for (const spec of specsAsTasks(project, store.plan, this.options)) store.putSpec(spec, {})
    for (const id of tasksToRetry(store.plan, this.options))
      store.updateTask(id, {status: 'pending', retryCount: 0, question: undefined})
    this.steering.adoptDecisions()
    this.steering.takeSteeringFile()
  }

  next(running: ReadonlySet<string> = new Set()): Piece | undefined {
    const {options} = this
    const {merging: source} = options
    if (source && !this.hasBegunSync && !findTask(this.tools.store.plan, syncTaskId(source)))
      return {kind: 'sync', id: source.branch, source}
    const undone = askedUndo(this.tools.store.plan)
    const [landing] = this.steering.landings
    // These go alone, since a task under way may depend on the one, or be in the way of the other.
    if ((undone || landing) && running.size > 0) return undefined
    if (landing) return {kind: 'land', id: landing}
    if (undone) return {kind: 'undo', id: undone.id, task: undone}
    const failed = this.replans?.next(running)
    if (failed) return {kind: 'replan', id: failed.task.id}
    const spec = this.audits?.next(options, running)
    if (spec) return {kind: 'audit', id: spec.id, spec}
    const {plan} = this.tools.store
    const placed = options.parallel > 1 ? nextParallelTask(plan, options, running) : nextTask(plan, options)
    return placed && {kind: 'task', id: placed.task.id, placed}
  }

  noteSyncBegun(): void {
    this.hasBegunSync = true
  }

  get awaitsAnswers(): boolean {
    return this.options.wait && this.steering.openQuestions().length > 0
  }
}
