import {isSetAside, isSettled, type PlacedTask, type Plan, type Task} from './plan'
import {type Selection, selectedTasks, unmetDependencies} from './schedule'

/** The best task to begin beside the ones that are `running`, among which a spec's id stands for its audit. */
export function nextParallelTask(
  plan: Plan,
  selection: Selection,
  running: ReadonlySet<string>,
): PlacedTask | undefined {
  const selected = selectedTasks(plan, selection)
  const unmet = unmetDependencies(plan)
  // The plan calls a task completed a moment before its commit is made.
  const landing = [...running, ...selected.filter(({task}) => running.has(task.id)).map(({spec}) => spec.id)]
  const waitsForRunning = ({spec, task}: PlacedTask): boolean =>
    [...(spec.dependsOn ?? []), ...(task.dependsOn ?? [])].some((id) => landing.includes(id))

  const busySpecs = new Set<string>()
  const ready = selected.filter((placed) => {
    const {spec, task} = placed
    const isOpen = !isSettled(task) && !isSetAside(task) && unmet(placed).length === 0 && !waitsForRunning(placed)
    const isFree = task.dependsOn !== undefined || task.first || !busySpecs.has(spec.id)
    if (isOpen || running.has(task.id)) busySpecs.add(spec.id)
    return isOpen && isFree && !running.has(task.id)
  })
  const filesInUse = new Set(selected.flatMap(({task}) => (running.has(task.id) ? filesOf(task) : [])))
  const apart = ready.filter(({task}) => !filesOf(task).some((file) => filesInUse.has(file)))
  const chain = chainLengths(selected.filter(({task}) => !isSettled(task)))
  const length = ({task}: PlacedTask): number => chain.get(task.id) ?? 0
  return apart.findLast(({task}) => task.first) ?? apart.toSorted((a, b) => length(b) - length(a))[0]
}

/** The planner writes `files`, and 1.x wrote `potentialChangeLocations`. */
export function filesOf({files, potentialChangeLocations}: Task): string[] {
  const named = [files, potentialChangeLocations].flat().filter((file) => typeof file === 'string')
  return named.map((file) => file.trim().replace(/^\.\//, ''))
}

/** For each open task, how many tasks at most still have to follow it one after another. */
export function chainLengths(open: readonly PlacedTask[]): Map<string, number> {
  const ids = new Set(open.map(({task}) => task.id))
  const members = new Map<string, string[]>()
  for (const {spec, task} of open) if (!members.get(spec.id)?.push(task.id)) members.set(spec.id, [task.id])
  const expand = (id: string): string[] => (ids.has(id) ? [id] : (members.get(id) ?? []))

  const needs = new Map<string, string[]>()
  const followers = new Map([...ids].map((id) => [id, 0]))
  for (const [index, {spec, task}] of open.entries()) {
    const previous = open[index - 1]?.spec === spec ? open[index - 1]?.task.id : undefined
    const named = [...(spec.dependsOn ?? []), ...(task.dependsOn ?? (previous ? [previous] : []))]
    needs.set(task.id, named.flatMap(expand))
    for (const id of needs.get(task.id) ?? []) followers.set(id, (followers.get(id) ?? 0) + 1)
  }

  const lengths = new Map<string, number>()
  const measured = [...ids].filter((id) => followers.get(id) === 0)
  for (const id of measured) {
    for (const need of needs.get(id) ?? []) {
      lengths.set(need, Math.max(lengths.get(need) ?? 0, (lengths.get(id) ?? 0) + 1))
      followers.set(need, (followers.get(need) ?? 0) - 1)
      if (followers.get(need) === 0) measured.push(need)
    }
  }
  return lengths
}
