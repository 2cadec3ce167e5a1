import {isSetAside, type PlacedTask, type Task} from '../model/plan'
import {changesFor, type TaskFields} from '../model/task-edit'
import {findMove, type Side} from '../model/task-move'
import {cli, shellWord} from '../model/text'
import type {PlanStore} from './plan-store'

/** Returns what to tell the user, as `moveTask` does. */
export function editTask(store: PlanStore, task: Task, fields: Partial<TaskFields>): string {
  const changes = changesFor(store.plan, task, fields)
  const keys = Object.keys(changes)
  if (keys.length === 0) return `${task.id} is unchanged.`
  store.updateTask(task.id, {...changes, userEdited: true})
  return `Edited ${task.id}: ${keys.join(', ')}.${stillHeld(task)}`
}

export function moveTask(store: PlanStore, moved: PlacedTask, side: Side, anchor: PlacedTask): string {
  const {spec, task} = moved
  const move = findMove(store.plan, moved, side, anchor)
  if (!move) return `${task.id} is already built ${side} ${anchor.task.id}.`
  store.moveTask(task.id, move, {first: move.first, userMoved: side})
  const joined = move.specId === spec.id ? '' : `, as part of the spec ${move.specId}`
  return `${task.id} is now built ${side} ${anchor.task.id}${joined}.${stillHeld(task)}`
}

function stillHeld(task: Task): string {
  if (!isSetAside(task) && task.status !== 'skipped') return ''
  return `\nIt is still ${task.status}. To have it built: \`${cli} task retry ${shellWord(task.id)}\`.`
}
