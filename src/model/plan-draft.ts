import {isSetAside, isSettled, type Plan, plannedIdsOf, type Spec, statusOfSpec, type Task, usedTaskIds} from './plan'

/** The tasks that planning again must leave alone: settled, parked or the user's own, and all that those or other specs need. */
export function fixedTasks(plan: Plan, spec: Spec, isParked: (taskId: string) => boolean): Task[] {
  const planned = spec.plannedIds && new Set(spec.plannedIds)
  const isUsers = (task: Task): boolean =>
    task.addedBy !== undefined || task.answers !== undefined || isAdjusted(task) || planned?.has(task.id) === false
  const fixed = new Set(
    spec.tasks.filter((task) => isSettled(task) || isSetAside(task) || isParked(task.id) || isUsers(task)),
  )
  const dependants = new Set<Spec | Task>([
    ...fixed,
    ...plan.specs.filter(({id}) => id !== spec.id).flatMap((other) => [other, ...other.tasks]),
  ])
  const byId = new Map(spec.tasks.map((task) => [task.id, task]))
  for (const {dependsOn = []} of dependants) {
    for (const task of dependsOn.flatMap((id) => byId.get(id) ?? [])) {
      fixed.add(task)
      dependants.add(task)
    }
  }
  return spec.tasks.filter((task) => fixed.has(task))
}

/**
 * The planner's `draft` laid over the spec as it stands in `plan`. New work is always pending, and never takes an id
 * that has meant something else: parked branches, commits and PROGRESS.md go by id. While `revising`, a task that
 * is not fixed keeps its id however it is reworded.
 */
export function mergeDraft(plan: Plan, current: Spec, fixed: readonly Task[], draft: Spec, revising = false): Spec {
  const earlier = new Map(current.tasks.map((task) => [task.id, task]))
  const used = new Set([...earlier.keys(), ...usedTaskIds(plan)])
  const drafted = new Set(draft.tasks.map(({id}) => id))
  const renamed = new Map<string, string>()

  const tasks = draft.tasks.map((task): Task => {
    const before = earlier.get(task.id)
    const keepsId = before && (isAdjusted(before) || (revising && !fixed.includes(before)))
    if (before && (keepsId || isSameTask(before, task)))
      return fixed.includes(before) ? before : {...before, ...asNewWork(task)}
    const id = used.has(task.id) ? freshId(current.id, (free) => used.has(free) || drafted.has(free)) : task.id
    if (id !== task.id) renamed.set(task.id, id)
    used.add(id)
    return {...asNewWork(task), id}
  })
  const planned = tasks.filter((task) => !fixed.includes(task))
  for (const task of planned) task.dependsOn &&= task.dependsOn.map((id) => renamed.get(id) ?? id)

  const {tasks: _, ...details} = {...current, ...draft}
  const merged: Spec = {
    ...details,
    id: current.id,
    file: current.file,
    status: current.status,
    sourceHash: current.sourceHash,
    audited: undefined,
    userDecisions: current.userDecisions,
    plannedIds: [...new Set([...plannedIdsOf(current), ...planned.map(({id}) => id)])],
    tasks: inUsersOrder(current.tasks, fixed, tasks),
  }
  return {...merged, status: statusOfSpec(merged)}
}

/** Whether the user has edited or moved it, and it is still to be built. */
export function isAdjusted(task: Task): boolean {
  return !isSettled(task) && (task.userEdited === true || task.userMoved !== undefined)
}

/** The draft's order, except that a task which the user moved, or edited and the draft lacks, stays by its neighbour. */
function inUsersOrder(earlier: readonly Task[], fixed: readonly Task[], drafted: readonly Task[]): Task[] {
  const unplaced = new Set(fixed.filter((task) => isAdjusted(task) && (task.userMoved || !drafted.includes(task))))
  const order = [...fixed.filter((task) => !drafted.includes(task)), ...drafted].filter((task) => !unplaced.has(task))
  for (const task of unplaced) {
    const was = earlier.indexOf(task)
    const goesBefore = task.userMoved === 'before'
    const side = goesBefore ? earlier.slice(was + 1) : earlier.slice(0, was).reverse()
    const neighbour = side.find((other) => !unplaced.has(other))
    const at = order.findIndex(({id}) => id === neighbour?.id)
    order.splice(at === -1 ? was : at + Number(!goesBefore), 0, task)
    unplaced.delete(task)
  }
  return order
}

export function freshId(specId: string, isTaken: (id: string) => boolean): string {
  let number = 1
  while (isTaken(`${specId}-${number}`)) number += 1
  return `${specId}-${number}`
}

function isSameTask(before: Task, drafted: Task): boolean {
  const same = (key: 'title' | 'description'): boolean => before[key] !== undefined && before[key] === drafted[key]
  return same('description') || same('title') || (before.status !== 'pending' && before.status === drafted.status)
}

function asNewWork({
  blockedReason: _reason,
  retryCount: _tries,
  completedAt: _at,
  addedBy: _by,
  replanned: _replanned,
  splitFrom: _whole,
  tamperFlags: _flags,
  proof: _proof,
  answers: _answers,
  userEdited: _edited,
  userMoved: _moved,
  redoOf: _original,
  timesUndone: _undone,
  timesRedone: _redone,
  undoAsked: _undo,
  ...task
}: Task): Task {
  return {...task, status: 'pending'}
}
