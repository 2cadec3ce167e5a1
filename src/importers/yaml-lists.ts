import {parse, YAMLParseError} from 'yaml'
import {messageOf, Problem} from '../model/problem'
import {cut} from '../model/text'
import {isRecord, valueAt} from '../project/json-file'
import {problemOr} from '../project/user-file'
import {type ImportedList, type ImportedTask, type Importer, maxContext, maxTitle, mendIt} from './imported'
import {jsonImporter} from './json'
import {asText} from './json-fields'
import {criteriaIn} from './markdown-checklists'
import {outlineOf} from './markdown-outline'

/** ralphy's tasks.yaml. Ansible and Tekton have `tasks` too, but theirs have no `title`. */
export const ralphyImporter: Importer = ({name, text}) => {
  if (!/^\uFEFF?tasks:/m.test(text) || !/(?:^|[ {,])title:/m.test(text)) return undefined
  const root = problemOr(() => parseYaml(name, text))
  if (root instanceof Problem && /\.ya?ml$/i.test(name)) throw root
  const entries = valueAt(root, 'tasks')
  if (!Array.isArray(entries) || !entries.some((entry) => asText(valueAt(entry, 'title')))) return undefined
  const list = listOf(name, root)
  return list && {...list, format: 'YAML task list', tasks: inGroups(list.tasks)}
}

/** Cursor's NAME.plan.md, with the tasks in its front matter and the design in its body. */
export const cursorImporter: Importer = (source) => {
  const [whole, matter] = source.text.match(/^\s*---[ \t]*(\r?\n[\s\S]*?\n)---[ \t]*(?:\r?\n|$)/) ?? []
  if (!whole || !matter || !/^\s*todos:/m.test(matter)) return undefined
  const root = parseYaml(source.name, matter)
  const list = isRecord(root) ? listOf(source.name, root) : undefined
  if (!list?.tasks.length) return undefined
  const body = source.text.slice(whole.length).trim()
  return {
    format: 'Cursor plan',
    name: list.name,
    context: cut([list.context, body].filter(Boolean).join('\n\n'), maxContext) || undefined,
    criteria: criteriaIn(outlineOf({name: source.name, text: body}).boxes),
    tasks: list.tasks,
  }
}

/** The keys mean what they mean in a JSON list. A title may be a paragraph, which the agent needs whole. */
function listOf(name: string, root: unknown): ImportedList | undefined {
  const list = jsonImporter({name, text: JSON.stringify(root)})
  const whole = (task: ImportedTask): ImportedTask =>
    task.title.length > maxTitle && !task.description?.includes(task.title)
      ? {...task, description: [task.title, task.description].filter(Boolean).join('\n\n')}
      : task
  return list && {...list, tasks: list.tasks.map(whole)}
}

/** The tasks of a group may run together, once the group before is done. A task with no group keeps its place. */
function inGroups(tasks: ImportedTask[]): ImportedTask[] {
  const groupOf = ({extra}: ImportedTask): number => Number(extra?.parallel_group) || 0
  const groups = [...new Set(tasks.map(groupOf))].filter(Boolean).sort((a, b) => a - b)
  if (groups.length === 0) return tasks
  let priority = 0
  return tasks.map((task) => {
    const group = groupOf(task)
    priority = group || priority
    if (!group) return {...task, priority}
    const {parallel_group: _group, ...extra} = task.extra ?? {}
    const previous = groups[groups.indexOf(group) - 1] ?? 0
    const before = tasks.filter((other) => groupOf(other) === previous)
    const awaited = previous ? before : before.filter((other) => tasks.indexOf(other) < tasks.indexOf(task))
    return {...task, priority, extra, dependsOn: task.dependsOn ?? awaited.map(({id, title}) => id ?? title)}
  })
}

function parseYaml(name: string, text: string): unknown {
  const first = attempt(text)
  const result = 'value' in first ? first : attempt(withProseQuoted(text))
  if ('value' in result) return result.value
  const line = result.error instanceof YAMLParseError ? `, line ${result.error.linePos?.[0].line}` : ''
  const reason = messageOf(result.error).replace(/(?: at line \d+, column \d+:)?\n[\s\S]*/, '')
  throw new Problem(`${name}${line}: not valid YAML: ${reason}`, mendIt)
}

function attempt(text: string): {value: unknown} | {error: unknown} {
  try {
    // Every value stays text, so that the id 1.10 is not 1.1. JSON refuses an alias that contains itself.
    const value: unknown = parse(text, {schema: 'failsafe', customTags: ['null'], merge: true, logLevel: 'error'})
    return {value: JSON.parse(JSON.stringify(value))}
  } catch (error) {
    return {error}
  }
}

/** People and models leave out the quotes around a sentence that has `: ` in it. */
function withProseQuoted(text: string): string {
  return text.replace(
    /^([ -]*(?:name|overview|content|title|description): +)(\S.*)/gm,
    (line, key: string, value: string) => ('value' in attempt(`a: ${value}`) ? line : key + JSON.stringify(value)),
  )
}
