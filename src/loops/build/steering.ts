import {setTimeout as sleep} from 'node:timers/promises'
import {whyBeginNothing} from '../../attempt/tries'
import {type EventOf, warning} from '../../model/events'
import {findTask, tasksOf, titleOf} from '../../model/plan'
import {messageOf, Problem} from '../../model/problem'
import {isReworkRequest, type PlanRequest, type Receipt, type ReworkRequest} from '../../model/requests'
import type {RunEnd} from '../../model/run-end'
import {nextTask, selectedTasks} from '../../model/schedule'
import {cli, shellWord} from '../../model/text'
import {PlanEditor, requireTask} from '../../project/plan-editor'
import {needsUndo} from '../../project/rework-editor'
import {emptySteering, steeringText} from '../../project/steering-file'
import {problemOr} from '../../project/user-file'
import type {BuildTools} from './build-tools'
import {refuseMoveUnderWay, wouldChange} from './edits-under-way'
import {requireLandable} from './land-by-hand'
import {type BuildScope, progressOf} from './scope'
import {askedUndo, requireOwnCommits} from './undo'

const mostSteeringTasks = 5

/** What the user changes about a build while it runs. */
export class BuildSteering {
  private readonly editor: PlanEditor
  /** The tasks under way, each with the request that waits for its attempt to end. */
  private readonly active = new Map<string, {cancel: AbortController; request?: PlanRequest}>()
  /** The tasks that the user's own work is to land as. They are not kept, since that work waits in their tree. */
  readonly landings = new Set<string>()
  private steeringTasks = 0
  private steeringFault?: string

  constructor(
    private readonly tools: BuildTools,
    private readonly scope: BuildScope,
  ) {
    this.editor = new PlanEditor(tools.store, tools.progress, tools.run.hints)
  }

  obey(request: PlanRequest): Receipt {
    if (request.type === 'move') refuseMoveUnderWay(request, this.active)
    const touchesTask =
      request.type === 'skip' ||
      request.type === 'done' ||
      request.type === 'remove' ||
      request.type === 'retry' ||
      (request.type === 'edit' && wouldChange(this.tools.store.plan, request))
    const active = touchesTask && this.active.get(request.taskId)
    if (active) {
      active.request = request
      active.cancel.abort()
      return {
        message: `Ending the attempt at ${request.taskId} and parking its work; "${request.type}" follows at once.`,
      }
    }
    if (request.type === 'add') return this.add(request, 'user')
    if (request.type === 'land') return this.askToLand(request.taskId)
    if (isReworkRequest(request)) this.checkRework(request)
    const receipt = this.editor.apply(request)
    this.recount()
    return receipt
  }

  add(
    request: Extract<PlanRequest, {type: 'add'}>,
    source: EventOf<'task-added'>['source'],
  ): Receipt & {taskId: string} {
    const receipt = this.editor.add(request, source)
    const {taskId} = receipt
    const {text} = request
    const title = titleOf({id: taskId, description: text, status: 'pending'})
    this.tools.run.emit({type: 'task-added', taskId, title, text, source})
    this.recount()
    return receipt
  }

  /** Runs a task's work with a signal that aborts if the user settles that task. */
  async during<Result>(
    taskId: string,
    work: (cancelled: AbortSignal) => Promise<Result>,
  ): Promise<{result: Result; cancelled: boolean}> {
    const entry: {cancel: AbortController; request?: PlanRequest} = {cancel: new AbortController()}
    this.active.set(taskId, entry)
    const result = await work(entry.cancel.signal).finally(() => this.active.delete(taskId))
    if (entry.request && findTask(this.tools.store.plan, taskId)?.task.status !== 'completed') {
      try {
        this.obey(entry.request)
      } catch (error) {
        this.tools.run.emit(warning(messageOf(error)))
      }
    }
    return {result, cancelled: entry.request !== undefined}
  }

  adoptDecisions(): void {
    this.editor.decisions.adopt()
  }

  /** Turns what stands in STEERING.md into a task. An agent can write there too, hence the alert and the limit. */
  takeSteeringFile(): void {
    const {run, project, workspace, store} = this.tools
    const text = this.scope.task || this.steeringTasks > mostSteeringTasks ? '' : this.usableSteering()
    if (!text) return
    this.steeringTasks += 1
    if (this.steeringTasks > mostSteeringTasks) {
      run.emit(
        warning(
          `This run has taken ${mostSteeringTasks} tasks from STEERING.md. What stands there now waits for the next run.`,
        ),
      )
      return
    }
    // It is in the plan already if a crash came between the two writes.
    if (!tasksOf(store.plan).some((task) => task.description === text && task.status === 'pending')) {
      this.add({type: 'add', text, spec: this.scope.spec, first: true}, 'steering')
    }
    emptySteering(project, text, workspace.ourFiles.save)
  }

  openQuestions(): string[] {
    return selectedTasks(this.tools.store.plan, this.scope).flatMap(({task}) =>
      task.status === 'blocked' && task.question ? task.id : [],
    )
  }

  /** Returns once there is work again or no question is left, or with why the run has to end. */
  async awaitAnswers(): Promise<RunEnd | undefined> {
    const {run, store} = this.tools
    run.emit({type: 'awaiting-answers', taskIds: this.openQuestions()})
    const hasWork = (): boolean =>
      this.landings.size > 0 || Boolean(nextTask(store.plan, this.scope) ?? askedUndo(store.plan))
    while (!whyBeginNothing(run) && this.openQuestions().length > 0 && !hasWork()) {
      await sleep(500)
      this.takeSteeringFile()
    }
    return whyBeginNothing(run)
  }

  /** Whoever asks hears at once what can be known without a tree. */
  private checkRework(request: ReworkRequest): void {
    const {task} = requireTask(this.tools.store.plan, request.taskId)
    this.refuseActive(task.id)
    if (needsUndo(request, task)) requireOwnCommits(this.tools, task.id)
  }

  private askToLand(taskId: string): Receipt {
    requireLandable(this.tools, taskId)
    if (this.tools.run.recovery.worktrees.length === 0)
      throw new Problem(
        "A run is working in your tree, so what is there is an agent's.",
        `Wait for it, or end it with \`${cli} stop\`.`,
      )
    this.refuseActive(taskId)
    this.landings.add(taskId)
    const when = 'once the tasks under way are through. Leave your tree as it is until the run reports on that'
    return {taskId, message: `The run checks your changes and commits them as ${taskId} ${when}.`}
  }

  private refuseActive(taskId: string): void {
    if (!this.active.has(taskId)) return
    throw new Problem(
      `${taskId} is being built.`,
      `To tell it something: \`${cli} hint --task ${shellWord(taskId)} TEXT\`.`,
    )
  }

  /** A file that cannot be used stays as it is, and is warned of once. */
  private usableSteering(): string {
    const text = problemOr(() => steeringText(this.tools.project))
    const fault = text instanceof Problem ? `${text.message} No task is made of it. ${text.nextStep}` : undefined
    if (fault && fault !== this.steeringFault) this.tools.run.emit(warning(fault))
    this.steeringFault = fault
    return text instanceof Problem ? '' : text
  }

  recount(): void {
    this.tools.run.emit({type: 'plan-changed', ...progressOf(this.tools.store.plan, this.scope)})
  }
}
