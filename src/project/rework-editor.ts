import {recordDecision} from '../model/decisions'
import {type PlacedTask, type Task, titleOf} from '../model/plan'
import {Problem, Refusal} from '../model/problem'
import {proofChange} from '../model/proof'
import type {Receipt, ReworkRequest} from '../model/requests'
import {dependantsOf, followUpFor, isUndone, originalOf, withFollowUps} from '../model/rework'
import {cli, shellWord, someOf} from '../model/text'
import type {PlanStore} from './plan-store'
import {progressEntry} from './progress'
import {notePlanBefore} from './provisional-record'
import type {Records} from './task-record'

const cleared = {
  completedAt: undefined,
  completedBy: undefined,
  tamperFlags: undefined,
  blockedReason: undefined,
  question: undefined,
  retryCount: undefined,
  undoAsked: undefined,
}

/** Whether a request needs a commit that takes the task back, and not only an edit to the plan. */
export function needsUndo(request: ReworkRequest, task: Task | undefined): boolean {
  return request.type === 'undo' || (Boolean(request.fresh) && !(task && isUndone(task)))
}

/** The plan's part of `task undo` and `task redo`. An undo is only noted, for the build to carry out. */
export function askForRework(store: PlanStore, placed: PlacedTask, request: ReworkRequest): Receipt {
  const {spec, task} = placed
  const feedback = request.type === 'redo' ? request.text : undefined
  if (feedback === undefined || needsUndo(request, task)) {
    const staying = dependantsOf(store.plan, placed).filter(({undoAsked}) => !undoAsked)
    refuseLandedDependants(task.id, staying)
    store.updateTask(task.id, {undoAsked: {feedback}})
    const anew = feedback ? ', and then built anew' : ''
    return {message: `${task.id} is to be undone before the next task begins, if the gates pass without it${anew}.`}
  }
  const decided = recordDecision(spec, {text: feedback, taskId: task.id})
  if (isUndone(task)) {
    store.updateTask(task.id, builtAnew(task), decided)
    return {taskId: task.id, message: `${task.id} was undone, and goes first to be built anew with your feedback.`}
  }
  if (task.status !== 'completed') {
    throw new Problem(
      `${task.id} has not landed: it is ${task.status}.`,
      `To tell it something: \`${cli} hint --task ${shellWord(task.id)} TEXT\`.`,
    )
  }
  const {task: original} = originalOf(store.plan, placed)
  const followUp = followUpFor(store.plan, original, feedback)
  store.updateTask(original.id, {timesRedone: (original.timesRedone ?? 0) + 1}, decided)
  store.addTask(spec.id, followUp)
  return {taskId: followUp.id, message: `Added ${followUp.id}, to go first: ${titleOf(followUp)}`}
}

export function refuseLandedDependants(id: string, dependants: readonly Task[]): void {
  const landed = dependants.flatMap((task) => (task.status === 'completed' ? task.id : []))
  if (landed.length === 0) return
  throw new Refusal(
    `${id} cannot be undone, since what has landed depends on it: ${someOf(landed)}.`,
    `Undo that first, or change it in place with \`${cli} task redo ${shellWord(id)} FEEDBACK\`.`,
  )
}

/** Written just before the commit that takes a task back, which holds it. With `feedback`, the task is built anew. */
export function recordUndo(records: Records, {spec, task}: PlacedTask, feedback?: string): void {
  const {store, progress} = records
  const family = withFollowUps(store.plan, task.id)
  notePlanBefore(records, {specId: spec.id, taskId: task.id, what: 'undone', tasks: family, feedback})
  for (const followUp of family.filter((other) => other !== task))
    store.updateTask(followUp.id, {...cleared, ...proofChange(followUp), status: 'skipped'})
  const undone = {
    ...cleared,
    ...proofChange(task),
    status: 'skipped',
    timesUndone: (task.timesUndone ?? 0) + 1,
  } as const
  if (feedback) store.updateTask(task.id, builtAnew(task), recordDecision(spec, {text: feedback, taskId: task.id}))
  else store.updateTask(task.id, undone)
  progress.add(spec.id, progressEntry('undone', task.id, titleOf(task), 'by the user'))
}

function builtAnew(task: Task): Partial<Task> {
  return {...cleared, ...proofChange(task), status: 'pending', first: true, timesRedone: (task.timesRedone ?? 0) + 1}
}
