import {recordDecision} from '../model/decisions'
import type {EventOf} from '../model/events'
import {didYouMean} from '../model/nearest'
import {
  findTask,
  type PlacedTask,
  type Plan,
  plannedIdsOf,
  type Task,
  tasksOf,
  titleOf,
  unarchivedId,
  usedTaskIds,
} from '../model/plan'
import {freshId} from '../model/plan-draft'
import {Problem} from '../model/problem'
import {proofChange} from '../model/proof'
import type {PlanRequest, Receipt} from '../model/requests'
import {cli, shellWord, someOf} from '../model/text'
import {DecisionEditor} from './decision-editor'
import type {Hints} from './hints'
import {importTasks} from './import-tasks'
import type {Project} from './locate'
import {PlanStore, type Save} from './plan-store'
import {Progress, progressEntry} from './progress'
import {retireParkedWork, reviveParkedWork} from './retired-work'
import {askForRework} from './rework-editor'
import {editTask, moveTask} from './task-editor'

type Of<Type> = Extract<PlanRequest, {type: Type}>

const addedSpec = 'added'
const reopened = {status: 'pending', retryCount: undefined, blockedReason: undefined, question: undefined} as const

export function requireTask(plan: Plan, taskId: string): PlacedTask {
  const placed = findTask(plan, taskId)
  if (placed) return placed
  const known = tasksOf(plan).map(({id}) => id)
  throw new Problem(
    `The plan has no task "${taskId}". ${didYouMean(taskId, known)}`,
    `\`${cli} task list\` shows them.`,
  )
}

/** Applies the user's requests to the plan and the hints: in a run, or between runs under the lock. */
export class PlanEditor {
  readonly decisions: DecisionEditor

  constructor(
    private readonly store: PlanStore,
    private readonly progress: Progress,
    private readonly hints: Hints,
  ) {
    this.decisions = new DecisionEditor(store, hints)
  }

  static open(project: Project, save: Save, hints: Hints): PlanEditor {
    return new PlanEditor(new PlanStore(project, save), new Progress(project, save), hints)
  }

  apply(request: PlanRequest): Receipt {
    if (request.type === 'add') return this.add(request, 'user')
    if (request.type === 'import') return importTasks(this.store, request)
    if (request.type === 'hint') return {message: this.hint(request)}
    if (request.type === 'clear-hints') return {message: this.decisions.clearHints(request.taskId)}
    if (request.type === 'drop-decision') return {message: this.decisions.drop(request.id)}
    if (request.type === 'answer') return {message: this.answer(request)}
    // What was decided for a task outlasts it.
    this.decisions.adopt()
    const placed = requireTask(this.store.plan, request.taskId)
    if (request.type === 'edit')
      return {taskId: request.taskId, message: editTask(this.store, placed.task, request.fields)}
    if (request.type === 'move') {
      const anchor = requireTask(this.store.plan, request.anchorId)
      return {taskId: request.taskId, message: moveTask(this.store, placed, request.side, anchor)}
    }
    if (request.type === 'undo' || request.type === 'redo') return askForRework(this.store, placed, request)
    if (request.type === 'land')
      throw new Problem('Nothing can land while this run is under way.', `Wait for it, or end it with \`${cli} stop\`.`)
    if (request.type === 'skip') return {message: this.settle(placed, 'skipped')}
    if (request.type === 'done') return {message: this.settle(placed, 'ticked')}
    return {message: this[request.type](placed)}
  }

  add(
    {text, spec: asked = addedSpec, first, criteria}: Of<'add'>,
    addedBy: EventOf<'task-added'>['source'],
  ): Receipt & {taskId: string} {
    const {plan} = this.store
    const known = plan.specs.map(({id}) => id)
    const specId = asked === addedSpec && !known.includes(asked) ? unarchivedId(plan, asked) : asked
    if (asked !== addedSpec && !known.includes(specId)) {
      throw new Problem(
        `The plan has no spec "${specId}". ${didYouMean(specId, known)}`,
        'Name another, or leave --spec out.',
      )
    }
    const taken = usedTaskIds(plan)
    const id = freshId(specId, (candidate) => taken.has(candidate))
    const acceptanceCriteria = criteria?.length ? criteria : undefined
    const task: Task = {
      id,
      description: text,
      acceptanceCriteria,
      status: 'pending',
      addedBy,
      first: first || undefined,
    }
    if (known.includes(specId)) this.store.addTask(specId, task)
    else this.store.putSpec({id: specId, name: 'Added tasks', status: 'pending', tasks: [task]}, {})
    return {taskId: id, message: `Added ${id}${first ? ', to go first' : ''}: ${titleOf(task)}`}
  }

  private hint({text, taskId}: Of<'hint'>): string {
    if (!taskId) {
      this.hints.add(text)
      return 'The next attempt gets the hint.'
    }
    const {plan} = this.store
    // While planning, an attempt's task is a spec.
    const spec = plan.specs.find(({id}) => id === taskId) ?? requireTask(plan, taskId).spec
    return this.decisions.hint(spec, taskId, text)
  }

  private answer({taskId: id, text: answer}: Of<'answer'>): string {
    const settled = this.decisions.answerPlanner(id, answer)
    if (settled) return settled
    if (/^q-[\da-f]{6}$/.test(id) && !findTask(this.store.plan, id))
      throw new Problem(`The planner has no question "${id}".`, `\`${cli} plan\` shows the open ones.`)
    const {spec, task} = requireTask(this.store.plan, id)
    const {status, answers = []} = task
    const question = task.question ?? task.blockedReason ?? ''
    if (status !== 'blocked') {
      throw new Problem(
        `${id} has asked nothing: it is ${status}.`,
        status === 'completed'
          ? `To have its work changed: \`${cli} task redo ${shellWord(id)} FEEDBACK\`.`
          : `To tell it something: \`${cli} hint --task ${shellWord(id)} TEXT\`.`,
      )
    }
    this.store.updateTask(
      id,
      {...reopened, answers: [...answers, {question, answer}]},
      recordDecision(spec, {text: answer, question, taskId: id}),
    )
    return `${id} is pending again, and its next attempt gets the answer.`
  }

  private retry({task}: PlacedTask): string {
    const {id, status} = task
    if (status === 'skipped') reviveParkedWork(this.store.project, id)
    const hasLanded = status === 'completed' && !task.completedBy
    this.store.updateTask(id, {...reopened, completedAt: undefined, completedBy: undefined, ...proofChange(task)})
    const message = `${id} ${status === 'pending' ? 'has fresh tries' : `was ${status}, and is pending again`}.`
    if (!hasLanded) return message
    const [undo, redo] = ['undo', 'redo'].map((verb) => `${cli} task ${verb} ${shellWord(id)}`)
    return `${message} Its work stays. To take that back: \`${undo}\`. To build it anew: \`${redo} FEEDBACK --fresh\`.`
  }

  private settle({spec, task}: PlacedTask, what: 'skipped' | 'ticked'): string {
    const completed = {status: 'completed', completedAt: new Date().toISOString(), completedBy: 'user'} as const
    const changes = what === 'ticked' ? completed : ({status: 'skipped'} as const)
    if (task.status === 'completed' || task.status === changes.status) return `${task.id} is already ${task.status}.`
    this.store.updateTask(task.id, {...changes, blockedReason: undefined, question: undefined})
    this.progress.add(spec.id, progressEntry(what, task.id, titleOf(task), 'by the user'))
    this.hints.remove(({taskId}) => taskId === task.id)
    const kept = retireParkedWork(this.store.project, task.id, changes.status)
    return `${task.id} is ${changes.status}.${kept ? ` Its parked work stays reachable as ${kept}.` : ''}`
  }

  private remove({spec, task}: PlacedTask): string {
    const {plan} = this.store
    const dependants = [...plan.specs, ...tasksOf(plan)].filter(({dependsOn}) => dependsOn?.includes(task.id))
    if (dependants.length > 0) {
      const message = `${someOf(dependants.map(({id}) => id))} would be left depending on ${task.id}.`
      throw new Problem(message, `Skip it instead: \`${cli} task skip ${shellWord(task.id)}\`.`)
    }
    // Its id stays taken, since a parked branch or a commit may bear it.
    this.store.removeTask(task.id, {plannedIds: [...new Set([...plannedIdsOf(spec), task.id])]})
    this.hints.remove(({taskId}) => taskId === task.id)
    return `Removed ${task.id}: ${titleOf(task)}`
  }
}
