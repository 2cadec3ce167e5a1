import {isSetAside, isSettled, type PlacedTask, type Plan, type Spec, statusOfSpec, type Task} from './plan'

/** The part of the plan that a run was asked for. */
export interface Selection {
  spec?: string
  task?: string
}

export function specsInOrder(plan: Plan): Spec[] {
  const rank = (spec: Spec): number => spec.priority ?? Number.MAX_SAFE_INTEGER
  return plan.specs.toSorted((a, b) => rank(a) - rank(b))
}

/** The parts into which a task was split stand for it. */
export function selectedTasks(plan: Plan, selection: Selection): PlacedTask[] {
  const isSelected = ({id, splitFrom}: Task): boolean => [id, splitFrom].includes(selection.task ?? id)
  return specsInOrder(plan)
    .filter((spec) => spec.status !== 'skipped' && (selection.spec ?? spec.id) === spec.id)
    .flatMap((spec) => spec.tasks.filter(isSelected).map((task) => ({spec, task})))
}

/** A dependency names a task or a spec. Where both have that id, it means one of the dependant's own kind. */
export function unmetDependencies(plan: Plan): (placed: PlacedTask) => string[] {
  const specs = new Map<string, boolean>()
  const tasks = new Map<string, boolean>()
  for (const {id, taskIds} of plan.archived ?? []) {
    specs.set(id, true)
    for (const taskId of taskIds) tasks.set(taskId, true)
  }
  for (const spec of plan.specs) {
    specs.set(spec.id, isSettled({status: statusOfSpec(spec)}))
    for (const task of spec.tasks) tasks.set(task.id, isSettled(task) || spec.status === 'skipped')
  }
  return ({spec, task}) => [
    ...(spec.dependsOn ?? []).filter((id) => !(specs.get(id) ?? tasks.get(id))),
    ...(task.dependsOn ?? []).filter((id) => !(tasks.get(id) ?? specs.get(id))),
  ]
}

/** `in_progress` in the file was left by a run that is gone, so it is as open as `pending`. */
export function nextTask(plan: Plan, selection: Selection): PlacedTask | undefined {
  const unmet = unmetDependencies(plan)
  const ready = selectedTasks(plan, selection).filter(
    (placed) => !isSettled(placed.task) && !isSetAside(placed.task) && unmet(placed).length === 0,
  )
  return ready.findLast(({task}) => task.first) ?? ready[0]
}

/** The order in which the tasks would run if each one landed. */
export function workOrder(plan: Plan, selection: Selection): PlacedTask[] {
  const imagined = structuredClone(plan)
  const order: PlacedTask[] = []
  for (let next = nextTask(imagined, selection); next; next = nextTask(imagined, selection)) {
    order.push({spec: next.spec, task: {...next.task}})
    next.task.status = 'completed'
  }
  return order
}
