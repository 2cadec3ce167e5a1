import {setTimeout as sleep} from 'node:timers/promises'
import {whyBeginNothing} from '../../attempt/tries'
import {type EventOf, warning} from '../../model/events'
import {findTask, tasksOf, titleOf} from '../../model/plan'
import {messageOf, Problem} from '../../model/problem'
import type {PlanRequest, Receipt} from '../../model/requests'
import type {RunEnd} from '../../model/run-end'
import {nextTask, selectedTasks} from '../../model/schedule'
import {PlanEditor} from '../../project/plan-editor'
import {emptySteering, steeringText} from '../../project/steering-file'
import {problemOr} from '../../project/user-file'
import type {BuildTools} from './build-tools'
import {refuseMoveUnderWay, wouldChange} from './edits-under-way'
import {type BuildScope, progressOf} from './scope'

const mostSteeringTasks = 5

/** What the user changes about a build while it runs. */
export class BuildSteering {
  private readonly editor: PlanEditor
  /** The tasks under way, each with the request that waits for its attempt to end. */
  private readonly active = new Map<string, {cancel: AbortController; request?: PlanRequest}>()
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
    const receipt = this.editor.apply(request)
    this.recount()
    return receipt
  }

  add(request: Extract<PlanRequest, {type: 'add'}>, source: EventOf<'task-added'>['source']): Required<Receipt> {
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
    while (!whyBeginNothing(run) && this.openQuestions().length > 0 && !nextTask(store.plan, this.scope)) {
      await sleep(500)
      this.takeSteeringFile()
    }
    return whyBeginNothing(run)
  }

  /** A file that cannot be used stays as it is, and is warned of once. */
  private usableSteering(): string {
    const text = problemOr(() => steeringText(this.tools.project))
    const fault = text instanceof Problem ? `${text.message} No task is made of it. ${text.nextStep}` : undefined
    if (fault && fault !== this.steeringFault) this.tools.run.emit(warning(fault))
    this.steeringFault = fault
    return text instanceof Problem ? '' : text
  }

  private recount(): void {
    this.tools.run.emit({type: 'plan-changed', ...progressOf(this.tools.store.plan, this.scope)})
  }
}
