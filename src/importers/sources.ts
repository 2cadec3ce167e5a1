import {statSync} from 'node:fs'
import {basename, dirname, parse, resolve} from 'node:path'
import {Problem} from '../model/problem'
import {cut, oneLine, someOf} from '../model/text'
import type {Project} from '../project/locate'
import {refuseManyTasks} from '../project/size-limits'
import {readIfUsable, readUserFile} from '../project/user-file'
import {unlessMissing} from '../system/files'
import {canonical, pathFrom} from '../system/platform/paths'
import {withDetail} from './detail-files'
import type {ImportedList, SourceFile} from './imported'
import {looksLikeJson} from './json'
import {openSpecChangeOf} from './openspec'
import {withSummary} from './project-summary'
import {plainListIn, taskListIn} from './registry'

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
  /** The file as a plain JSON or checkbox list, whatever else it is. */
  plainList(): ImportedList | undefined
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
  const file: SourceFile = {
    name: typed,
    text,
    folder: pathFrom(project.dir, dirname(path)),
    beside: (other) => readUnlinked(resolve(dirname(path), other)),
  }
  const isJson = looksLikeJson(file)
  const found = taskListIn(file)
  refuseManyTasks(typed, found?.tasks.length ?? 0)
  const warnings: string[] = []
  const list = found && withSummary(project, path, found, warnings)
  const name = openSpecChangeOf(file) ?? nameOfFile(path)
  const withDetails = (read: ImportedList | undefined): ImportedList | undefined =>
    read && {...read, tasks: read.tasks.map((task) => withDetail(project, path, task, warnings))}
  return {
    from: pathFrom(project.dir, path),
    path,
    name,
    text: isJson ? `# ${list?.name ?? name}\n\n\`\`\`json\n${text.trim()}\n\`\`\`\n` : text,
    list: withDetails(list),
    plainList: () => withDetails(plainListIn(file)),
    warnings,
  }
}

/** A list may come from anyone, and a link beside it could lead to any file. */
function readUnlinked(path: string): string | undefined {
  return unlessMissing(() => canonical(path)) === path && statSync(path).isFile() ? readIfUsable(path) : undefined
}

/** The list's own warnings, and one for each caveat, which names the tasks that have it. */
export function warningsOf({warnings = [], tasks}: ImportedList): string[] {
  const names = new Map<string, Set<string>>()
  for (const {id, title, caveats = []} of tasks)
    for (const caveat of caveats)
      names.set(caveat, (names.get(caveat) ?? new Set()).add(`"${cut(oneLine(id ?? title), 60)}"`))
  return [...warnings, ...[...names].map(([caveat, which]) => `${caveat}: ${someOf([...which])}.`)]
}

/** Spec Kit and Kiro call every list tasks.md, and the folder says what it is about. */
function nameOfFile(path: string): string {
  // Cursor ends a plan's name with a hash.
  const name = parse(path).name.replace(/(?<=.)(?:_[\da-f]{8})?\.plan$/, '')
  return name === 'tasks' && path.split(/[\\/]/).at(-3) === 'specs' ? basename(dirname(path)) : name
}
