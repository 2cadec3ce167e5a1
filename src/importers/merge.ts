import {
  isOurTaskKey,
  isSettled,
  type Plan,
  plannedIdsOf,
  type Spec,
  statusOfSpec,
  type Task,
  usedTaskIds,
} from '../model/plan'
import {fixedTasks} from '../model/plan-draft'
import {oneLine} from '../model/text'
import type {ImportedList, ImportedTask} from './imported'
import {byPriority} from './json'

export interface Merged {
  spec: Spec
  /** The plan's id for each entry of the source, kept so that a task which the user removed stays removed. */
  ids: Record<string, string>
  warnings: string[]
}

interface Row {
  entry: ImportedTask
  key: string
  id?: string
}

/** The list laid over its spec. What is settled stays as it is, and what is open follows the source. */
export function mergeList(plan: Plan, current: Spec, list: ImportedList): Merged {
  const warnings: string[] = []
  const earlier = new Map(current.tasks.map((task) => [task.id, task]))
  const known = new Map(Object.entries(current.imported?.ids ?? {}))
  const rows = identify(plan, current, list.tasks, known)
  const idOf = new Map(rows.map(({entry, id}) => [entry, id]))
  const planned = new Set(current.plannedIds)

  const tasks = byPriority(list.tasks).flatMap((entry): Task[] => {
    const id = idOf.get(entry) ?? ''
    const before = earlier.get(id)
    if (!before) return planned.has(id) ? [] : [taskOf(id, entry)]
    if (!isSettled(before)) return [updated(before, taskOf(id, entry))]
    if (entry.status === 'pending' && before.title !== entry.title)
      warnings.push(`"${id}" is ${before.status} here under another title. If this is a new list, use --name.`)
    return [before]
  })
  const listed = new Set(tasks.map(({id}) => id))
  const ours = new Set(known.values())
  const gone = current.tasks.filter(({id}) => !listed.has(id))
  const wasTried = (id: string): boolean => earlier.get(id)?.status !== 'pending' || !!earlier.get(id)?.retryCount
  const fixed = new Set(fixedTasks(plan, current, (id) => !ours.has(id) || wasTried(id)))
  const kept = gone.filter((task) => fixed.has(task))
  const all = [...kept.filter(isSettled), ...tasks, ...kept.filter((task) => !isSettled(task))]

  const graph = new Map(all.map((task) => [task.id, task]))
  const bySourceId = new Map(rows.toReversed().map(({entry, id}) => [entry.id, id]))
  const byTitle = new Map(rows.toReversed().map(({entry, id}) => [entry.title, id]))
  // Only a task that another waits for can close a cycle, which spares a long chain a search for each link.
  const awaited = new Set(all.flatMap(({dependsOn = []}) => dependsOn))
  for (const {entry, id = ''} of rows) {
    const task = graph.get(id)
    if (!task || task === earlier.get(id)) continue
    if (entry.dependsOn?.length === 0) task.dependsOn = []
    for (const named of new Set(entry.dependsOn)) {
      const target = bySourceId.get(named) ?? byTitle.get(named) ?? ''
      const dropped = `The dependency of "${id}" on "${named}" was dropped`
      if (!graph.has(target)) warnings.push(`${dropped}: there is no such task in the list.`)
      else if (target === id || (awaited.has(id) && reaches(graph, target, id)))
        warnings.push(`${dropped}: it closes a cycle.`)
      else {
        task.dependsOn ??= []
        task.dependsOn.push(target)
        awaited.add(target)
      }
    }
  }

  const spec: Spec = {
    ...current,
    name: list.name ?? current.name,
    context: list.context ?? current.context,
    ...(list.criteria && {acceptanceCriteria: list.criteria}),
    ...(list.qualityLevel && {qualityLevel: list.qualityLevel}),
    plannedIds: [...new Set([...plannedIdsOf(current), ...listed])],
    tasks: all,
  }
  const keptIds = [...known].filter(([, id]) => graph.has(id) && !listed.has(id))
  const ids = Object.fromEntries([...keptIds, ...rows.map(({key, id = ''}) => [key, id])])
  return {spec: {...spec, status: statusOfSpec(spec)}, ids, warnings}
}

/** Titles count before the source's ids, which shift when a list is renumbered. */
export function identify(plan: Plan, current: Spec, entries: ImportedTask[], known: Map<string, string>): Row[] {
  const seen = new Map<string, number>()
  const rows = entries.map((entry): Row => {
    const key = entry.id ?? entry.title
    const nth = (seen.get(key) ?? 0) + 1
    seen.set(key, nth)
    return {entry, key: nth > 1 ? `${key} (${nth})` : key}
  })
  const titles = new Map(current.tasks.map(({id, title}) => [id, title]))
  const free = new Set(known.values())
  const byTitle = new Map<string | undefined, string[]>()
  for (const id of [...free].reverse()) {
    const ids = byTitle.get(titles.get(id)) ?? []
    ids.push(id)
    byTitle.set(titles.get(id), ids)
  }
  const firstFree = (ids: string[] = []): string | undefined => {
    let id = ids.pop()
    while (id && !free.has(id)) id = ids.pop()
    return id
  }
  const matchers: ((row: Row) => string | undefined)[] = [
    ({key, entry}) => (titles.get(known.get(key) ?? '') === entry.title ? known.get(key) : undefined),
    ({entry}) => firstFree(byTitle.get(entry.title)),
    ({key}) => known.get(key),
  ]
  for (const match of matchers) {
    for (const row of rows.filter(({id}) => !id)) {
      const id = match(row)
      if (id && free.delete(id)) row.id = id
    }
  }

  // Commits, parked branches and PROGRESS.md go by id, so one that was ever used is not used again.
  const used = usedTaskIds(plan)
  let number = 0
  for (const row of rows.filter(({id}) => !id)) {
    const own = oneLine(row.entry.id ?? '')
    let id = own && [own, `${current.id}-${own}`].find((candidate) => !used.has(candidate))
    while (!id || used.has(id)) id = `${current.id}-${++number}`
    used.add(id)
    row.id = id
  }
  return rows
}

function taskOf(id: string, {title, description, acceptanceCriteria, status, extra = {}}: ImportedTask): Task {
  return {
    id,
    title,
    description,
    acceptanceCriteria: acceptanceCriteria?.length ? acceptanceCriteria : undefined,
    status,
    // Keys such as `agent` and `model` mean something to us, and another tool's must not steer a run.
    ...Object.fromEntries(Object.entries(extra).filter(([key, value]) => !isOurTaskKey(key, value))),
    // Under this name it reaches the prompt, and is not run.
    howToVerify: extra.verify,
  }
}

function updated(before: Task, fresh: Task): Task {
  const progress =
    fresh.status === 'pending' ? {status: before.status} : {blockedReason: undefined, question: undefined}
  return {...before, ...fresh, dependsOn: undefined, ...progress}
}

function reaches(graph: Map<string, Task>, from: string, to: string): boolean {
  const reached = new Set([from])
  for (const id of reached) for (const next of graph.get(id)?.dependsOn ?? []) reached.add(next)
  return reached.has(to)
}
