import {cut, oneLine} from '../model/text'
import {type ImportedTask, joinDependencies} from './imported'

/** An entry of a tracker, in which epics, tasks and subtasks stand side by side. */
export interface Item extends ImportedTask {
  parent?: string
  /** It only groups its children. */
  isEpic?: boolean
}

const maxEpic = 1000

/** The tasks among the items. A subtask is a step of its task, and a dependency on an epic is one on each of its tasks. */
export function tasksAmong(items: readonly Item[]): ImportedTask[] {
  const byId = new Map(items.toReversed().map((item) => [item.id ?? item.title, item]))
  const steps = new Map<Item, Item[]>()
  const epics = new Map<Item, Item[]>()
  const standsFor = new Map<Item, Set<Item>>(items.map((item) => [item, new Set()]))
  for (const item of items.filter(({isEpic}) => !isEpic)) {
    const line = lineageOf(item, byId)
    const task = line.findLast(({isEpic}) => !isEpic) ?? item
    const own = steps.get(task) ?? []
    if (task === item) epics.set(task, line.slice(1))
    else own.push(item)
    steps.set(task, own)
    for (const member of line) standsFor.get(member)?.add(task)
  }
  const tasksNamed = (id: string): string[] => {
    const item = byId.get(id)
    return item ? [...(standsFor.get(item) ?? [])].map((task) => task.id ?? task.title) : [id]
  }

  return [...epics].map(([item, above]) => {
    const {parent: _parent, isEpic: _isEpic, ...task} = item
    const own = steps.get(item) ?? []
    const awaited = joinDependencies(...[item, ...own, ...above].map(({dependsOn}) => dependsOn))
    const dropped = task.status === 'pending' ? above.find(({status}) => status === 'skipped') : undefined
    const hidesWork = task.status === 'completed' && own.some(({status}) => status === 'pending')
    const group = above[0] && cut([above[0].title, above[0].description].filter(Boolean).join(': '), maxEpic)
    return {
      ...task,
      description: [task.description, stepsText(own)].filter(Boolean).join('\n\n') || undefined,
      status: dropped ? 'skipped' : task.status,
      dependsOn:
        awaited &&
        [...new Set(awaited.filter((id) => !above.some((epic) => epic.id === id)).flatMap(tasksNamed))].filter(
          (id) => id !== (task.id ?? task.title),
        ),
      caveats: [
        ...[item, dropped].flatMap((one) => one?.caveats ?? []),
        ...own.flatMap(({status, caveats = []}) => (status === 'pending' ? caveats : [])),
        ...(hidesWork ? ['Done in the source, although a subtask is open'] : []),
      ],
      extra: {...(group && {group}), ...task.extra},
    }
  })
}

/** The item, its parent and so on. Items that are each other's parents have none. */
function lineageOf(item: Item, byId: ReadonlyMap<string, Item>): Item[] {
  const line = new Set([item])
  for (const {parent} of line) {
    const next = byId.get(parent ?? '')
    if (next && line.has(next)) return [item]
    if (next) line.add(next)
  }
  return [...line]
}

function stepsText(steps: readonly Item[]): string | undefined {
  const lines = steps
    .filter(({status}) => status !== 'skipped')
    .map(({title, status, description, acceptanceCriteria = []}) => {
      const detail = [description, ...acceptanceCriteria]
        .filter(Boolean)
        .join('\n')
        .replace(/^(?=.)/gm, '  ')
      return `- [${status === 'completed' ? 'x' : ' '}] ${oneLine(title)}\n${detail}`.trimEnd()
    })
  return lines.length > 0 ? `Steps:\n${lines.join('\n')}` : undefined
}
