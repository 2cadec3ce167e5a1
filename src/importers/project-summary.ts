import {statSync} from 'node:fs'
import {basename, dirname, join} from 'node:path'
import {cut} from '../model/text'
import {type Project, shown} from '../project/locate'
import {readUserFile} from '../project/user-file'
import {unlessMissing} from '../system/files'
import {canonical, isWithin, pathFrom} from '../system/platform/paths'
import type {ImportedList} from './imported'

const mostCharacters = 4000

/** The loop that keeps its tasks in `.agent/` gives every one of them `.agent/prd/SUMMARY.md` to read. */
export function withSummary(project: Project, listPath: string, list: ImportedList, warnings: string[]): ImportedList {
  const folder = dirname(listPath)
  if (basename(folder) !== '.agent') return list
  const file = join(folder, 'prd', 'SUMMARY.md')
  const path = unlessMissing(() => canonical(file))
  if (!path || !statSync(path).isFile()) return list
  // A list may come from anyone, and so may a link beside it.
  const root = dirname(folder)
  if (!isWithin(root, path) || pathFrom(root, path).split('/').includes('.git')) {
    warnings.push(`${shown(file)} leads outside the project's files, and was not read.`)
    return list
  }
  const text = (readUserFile(path) ?? '').replace(/\r\n?/g, '\n').trim()
  const rest = text.length > mostCharacters && `Read ${pathFrom(project.dir, file)} for the rest.`
  return {...list, context: [list.context, cut(text, mostCharacters), rest].filter(Boolean).join('\n\n') || undefined}
}
