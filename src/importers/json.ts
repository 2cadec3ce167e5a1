import {Problem} from '../model/problem'
import {cut} from '../model/text'
import {isRecord, parseJsonValue, withoutNulls} from '../project/json-file'
import {type ImportedTask, type Importer, joinDependencies} from './imported'
import {asText, dependenciesOf, type Entry, priorityOf, taskFrom, textOf, valuesOf} from './json-fields'

export const jsonImporter: Importer = (source) => {
  if (!looksLikeJson(source)) return undefined
  const parsed = withoutNulls(parseJsonValue(source))
  const root: Entry = isRecord(parsed) ? parsed : {tasks: parsed}
  const tasks = tasksIn(root, source.name)
  if (!tasks) return undefined
  return {
    format: 'JSON task list',
    name: textOf(root, 'name'),
    context: textOf(root, 'context'),
    qualityLevel: textOf(root, 'qualityLevel'),
    gates: valuesOf(root, 'gates').flatMap(commandsIn),
    branchName: textOf(root, 'branchName'),
    tasks,
  }
}

/** The name counts too, so that a stray line above the brace is reported and not taken for prose. */
export function looksLikeJson({name, text}: {name: string; text: string}): boolean {
  return /\.jsonc?$/i.test(name) || /^\s*(\/\/.*\s+)*(\{\s*["}/]|\[\s*\{)/.test(text)
}

/** Undefined where `owner` holds no list, not even an empty one. */
function tasksIn(owner: Entry, name: string): ImportedTask[] | undefined {
  const lists = valuesOf(owner, 'list').filter(isCollection)
  const entries = lists.map(entriesOf).find((list) => list.length > 0)
  if (entries) return ordered(entries, owner).flatMap((entry) => tasksFrom(entry, name))
  const groups = valuesOf(owner, 'groups').filter(isCollection).flatMap(entriesOf).filter(holdsList)
  if (groups.length > 0) return groupedTasks(ordered(groups, owner), owner, name)
  return lists.length > 0 ? [] : undefined
}

function tasksFrom(entry: Entry, name: string): ImportedTask[] {
  const task = taskFrom(entry)
  if (task) return [task]
  if (holdsList(entry)) return tasksIn(entry, name) ?? []
  throw new Problem(
    `${name} has a task with no title or description: ${cut(textOf(entry, 'id') ?? Object.keys(entry).join(', '), 80)}`,
    'Give it a "title", then run the command again. Nothing was changed.',
  )
}

/** One list, in which a dependency on a group is one on each of its tasks. */
function groupedTasks(groups: Entry[], owner: Entry, name: string): ImportedTask[] {
  const rank = (group: Entry): number => priorityOf(group) ?? Number.MAX_SAFE_INTEGER
  const members = new Map(groups.toSorted((a, b) => rank(a) - rank(b)).map((one) => [one, tasksIn(one, name) ?? []]))
  const taskIds = new Set([...members.values()].flat().map(({id}) => id))
  const byId = new Map(groups.toReversed().map((group) => [textOf(group, 'id'), group]))
  const expand = (id: string): string[] => {
    const group = byId.get(id)
    return group ? (members.get(group) ?? []).flatMap((task) => task.id ?? []) : [id]
  }
  const tasks = [...members].flatMap(([group, own]) => {
    const about = [textOf(group, 'title'), textOf(group, 'context')].filter(Boolean).join(': ')
    return byPriority(own).map((task) => ({
      ...task,
      // Priorities rank tasks within their group, and the groups keep their order.
      priority: undefined,
      dependsOn: joinDependencies(
        dependenciesOf(group)?.flatMap(expand),
        task.dependsOn?.flatMap((id) => (taskIds.has(id) ? id : expand(id))),
      ),
      extra: {...(about && {group: about}), ...task.extra},
    }))
  })
  return ordered(tasks, owner)
}

export function byPriority(tasks: readonly ImportedTask[]): ImportedTask[] {
  const rank = (task: ImportedTask): number => task.priority ?? Number.MAX_SAFE_INTEGER
  return tasks.toSorted((a, b) => rank(a) - rank(b))
}

function ordered<Item extends Entry>(items: Item[], owner: Entry): Item[] {
  const order = valuesOf(owner, 'order').flat().map(asText)
  if (order.length === 0) return items
  const places = new Map(order.map((id, place) => [id, place] as const).reverse())
  const ranks = new Map(items.map((item) => [item, places.get(textOf(item, 'id'))]))
  const rank = (item: Item): number => ranks.get(item) ?? order.length
  return items.toSorted((a, b) => rank(a) - rank(b))
}

/** A list, or an object keyed by id. A bare text is a title. */
function entriesOf(collection: object): Entry[] {
  const asEntry = (value: unknown): Entry => (isRecord(value) ? value : {title: value})
  if (Array.isArray(collection)) return collection.map(asEntry)
  return Object.entries(collection).flatMap(([id, value]) =>
    Array.isArray(value) ? {id, tasks: value} : {id, ...asEntry(value)},
  )
}

function holdsList(entry: Entry): boolean {
  return [...valuesOf(entry, 'list'), ...valuesOf(entry, 'groups')].some(isCollection)
}

function isCollection(value: unknown): value is object {
  return Array.isArray(value) || isRecord(value)
}

/** Commands come as a list, by name, or as objects with a `command`. */
function commandsIn(value: unknown): string[] {
  if (typeof value === 'string') return value.trim() ? [value.trim()] : []
  if (Array.isArray(value)) return value.flatMap((item) => commandsIn(isRecord(item) ? textOf(item, 'command') : item))
  if (!isRecord(value)) return []
  return commandsIn(textOf(value, 'command') ?? Object.values(value))
}
