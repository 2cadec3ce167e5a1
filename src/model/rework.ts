import {findTask, type PlacedTask, type Plan, type Task, tasksOf, titleOf, usedTaskIds} from './plan'
import {freshId} from './plan-draft'

export const undoTrailer = 'Ralph-Undo'

export function isUndone({status, timesUndone}: Task): boolean {
  return status === 'skipped' && Boolean(timesUndone)
}

/** A task and the follow-ups that `task redo` has added to it. */
export function withFollowUps(plan: Plan, taskId: string): Task[] {
  return tasksOf(plan).filter(({id, redoOf}) => id === taskId || redoOf === taskId)
}

/** The task that a follow-up reworks, or else the task itself. */
export function originalOf(plan: Plan, placed: PlacedTask): PlacedTask {
  return (placed.task.redoOf && findTask(plan, placed.task.redoOf)) || placed
}

export function followUpFor(plan: Plan, original: Task, feedback: string): Task {
  const taken = usedTaskIds(plan)
  return {
    id: freshId(`${original.id}-redo`, (id) => taken.has(id)),
    title: `Rework: ${titleOf(original)}`,
    description: feedback,
    dependsOn: [original.id],
    status: 'pending',
    addedBy: 'user',
    redoOf: original.id,
    first: true,
  }
}

/** The other tasks that depend on a task, on a follow-up of it or on its spec. */
export function dependantsOf(plan: Plan, {spec: own, task}: PlacedTask): Task[] {
  const undone = withFollowUps(plan, task.id).map(({id}) => id)
  return plan.specs.flatMap((spec) => {
    const needed = spec.id === own.id ? undone : [...undone, own.id]
    return spec.tasks.filter(
      ({id, dependsOn = []}) =>
        !undone.includes(id) && [...dependsOn, ...(spec.dependsOn ?? [])].some((other) => needed.includes(other)),
    )
  })
}
