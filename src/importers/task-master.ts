import * as z from 'zod'
import {Problem} from '../model/problem'
import {oneLine, someOf} from '../model/text'
import {isRecord, parseJsonValue, parseLoosely, valueAt, withoutNulls} from '../project/json-file'
import {type Item, tasksAmong} from './hierarchy'
import {type Importer, mendIt} from './imported'
import {looksLikeJson} from './json'
import {asText, type Entry, taskFrom, textOf} from './json-fields'
import {statusNamed} from './statuses'

const tagSchema = z.looseObject({tasks: z.array(z.looseObject({})), metadata: z.unknown().optional()})

/** Task Master's tasks.json, in which each key is a tag with a list of its own. Only the tag in use is read. */
export const taskMasterImporter: Importer = (source) => {
  if (!looksLikeJson(source) || !/"(master|metadata)"\s*:/.test(source.text)) return undefined
  const root = withoutNulls(parseJsonValue(source))
  if (!isRecord(root) || Array.isArray(root.tasks)) return undefined
  const tags = Object.entries(root).flatMap(([name, value]) => {
    const {data} = tagSchema.safeParse(value)
    return data ? {name, tasks: data.tasks, metadata: data.metadata} : []
  })
  if (!tags.some(({name, metadata}) => name === 'master' || metadata)) return undefined
  const filled = tags.filter(({tasks}) => tasks.length > 0)
  const current = valueAt(parseLoosely(source.beside?.('../state.json') ?? ''), 'currentTag')
  const tag = filled.find(({name}) => name === current) ?? filled.find(({name}) => name === 'master') ?? filled[0]
  if (!tag) return undefined
  // Each tag counts from 1, and a task must not be taken for another tag's.
  const prefix = tag.name === 'master' ? '' : `${tag.name}-`

  const itemOf = (entry: Entry, parent?: string): Item => {
    const {subtasks: _subtasks, details, testStrategy, ...rest} = entry
    const task = taskFrom(rest)
    if (!task) throw new Problem(`${source.name} has a task with no title: ${textOf(entry, 'id') ?? 'no id'}`, mendIt)
    // In a subtask, a bare number is a sibling.
    const fullId = (id: string): string => (parent && !id.includes('.') ? `${parent}.${id}` : prefix + id)
    const parts = [task.description, asText(details), asText(testStrategy) && `How to test: ${asText(testStrategy)}`]
    return {
      ...task,
      caveats: undefined,
      ...statusNamed(textOf(entry, 'status')),
      id: task.id && fullId(task.id),
      description: parts.filter(Boolean).join('\n\n') || undefined,
      dependsOn: task.dependsOn?.map(fullId),
      parent,
    }
  }
  const items = tag.tasks.flatMap((entry, index) => {
    const task = itemOf({id: index + 1, ...entry})
    const steps = [entry.subtasks]
      .flat()
      .filter(isRecord)
      .map((subtask) => itemOf(subtask, task.id))
    // Models write a task's own number where a sibling's belongs, and the steps are in order anyway.
    const outward = (id: string): boolean => !id.startsWith(`${task.id}.`)
    return [task, ...steps.map((step) => ({...step, dependsOn: step.dependsOn?.filter(outward)}))]
  })
  const others = someOf(filled.filter((other) => other !== tag).map(({name}) => `"${oneLine(name)}"`))
  const onlyOne = `Only the tag "${oneLine(tag.name)}" was read, not ${others}. For another, switch to it in Task Master, and import with --name.`
  return {format: 'Task Master list', tasks: tasksAmong(items), warnings: others ? [onlyOne] : []}
}
