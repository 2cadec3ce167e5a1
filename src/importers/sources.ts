import {statSync} from 'node:fs'
import {basename, dirname, parse} from 'node:path'
import {Problem} from '../model/problem'
import type {Project} from '../project/locate'
import {refuseManyTasks} from '../project/size-limits'
import {readUserFile} from '../project/user-file'
import {unlessMissing} from '../system/files'
import {canonical, pathFrom} from '../system/platform/paths'
import {withDetail} from './detail-files'
import type {ImportedList} from './imported'
import {looksLikeJson} from './json'
import {withSummary} from './project-summary'
import {taskListIn} from './registry'

/** Something to import, read and understood. */
export interface Source {
  /** What it is known by on the next import. For a file, its path from the project's folder. */
  from: string
  path?: string
  /** What to name its spec after. */
  name: string
  /** The text of its spec. */
  text: string
  /** Undefined for a document that has to be planned. */
  list?: ImportedList
  warnings: string[]
}

/** `edited` is read in place of what the file holds. */
export function readSource(project: Project, typed: string, edited?: string): Source {
  const path = unlessMissing(() => canonical(typed))
  if (!path || !statSync(path).isFile()) {
    const message = path ? `${typed} is not a file.` : `There is no file ${typed}.`
    throw new Problem(message, 'Name a task list or a document, such as prd.json. Nothing was changed.')
  }
  const text = (edited ?? readUserFile(path) ?? '').replace(/\r\n?/g, '\n')
  if (!text.trim()) throw new Problem(`${typed} is empty.`, 'Name a task list or a document. Nothing was changed.')
  const file = {name: typed, text}
  const isJson = looksLikeJson(file)
  const found = taskListIn(file)
  refuseManyTasks(typed, found?.tasks.length ?? 0)
  const warnings: string[] = []
  const list = found && withSummary(project, path, found, warnings)
  const name = nameOfFile(path)
  return {
    from: pathFrom(project.dir, path),
    path,
    name,
    text: isJson ? `# ${list?.name ?? name}\n\n\`\`\`json\n${text.trim()}\n\`\`\`\n` : text,
    list: list && {...list, tasks: list.tasks.map((task) => withDetail(project, path, task, warnings))},
    warnings,
  }
}

/** Spec Kit and Kiro call every list tasks.md, and the folder says what it is about. */
function nameOfFile(path: string): string {
  const {name} = parse(path)
  return name === 'tasks' && path.split(/[\\/]/).at(-3) === 'specs' ? basename(dirname(path)) : name
}
