import {statSync} from 'node:fs'
import {dirname, resolve} from 'node:path'
import {isRecord, parseJsonValue, withoutNulls} from '../project/json-file'
import {type Project, shown} from '../project/locate'
import {readUserFile} from '../project/user-file'
import {unlessMissing} from '../system/files'
import {canonical, isWithin, pathFrom} from '../system/platform/paths'
import {type ImportedTask, joinDependencies} from './imported'
import {looksLikeJson} from './json'
import {taskFrom} from './json-fields'

/** The task with its detail file read in. A list may come from anyone, so it cannot name a file outside the repository. */
export function withDetail(project: Project, listPath: string, task: ImportedTask, warnings: string[]): ImportedTask {
  const {detailFile} = task
  if (!detailFile) return task
  const root = canonical(project.repository?.root ?? project.dir)
  const found = [project.dir, dirname(listPath), dirname(dirname(listPath)), root]
    .flatMap((base) => unlessMissing(() => canonical(resolve(base, detailFile.replaceAll('\\', '/')))) ?? [])
    .filter((path) => statSync(path).isFile())
  const path = found.find((real) => isWithin(root, real) && !pathFrom(root, real).split('/').includes('.git'))
  if (!path) {
    const why = found.length > 0 ? 'is outside the repository, and was not read' : 'is missing'
    warnings.push(`${detailFile}, the detail file of "${task.id ?? task.title}", ${why}.`)
    return task
  }
  const source = {name: shown(path), text: readUserFile(path) ?? ''}
  const parsed = looksLikeJson(source) ? withoutNulls(parseJsonValue(source)) : undefined
  const detail = isRecord(parsed) ? taskFrom({title: task.title, ...parsed}) : undefined
  const text = detail ? detail.description : source.text.replace(/\r\n?/g, '\n').trim()
  return {
    ...task,
    description: [...new Set([task.description, text])].filter(Boolean).join('\n\n') || undefined,
    acceptanceCriteria: [...new Set([...(task.acceptanceCriteria ?? []), ...(detail?.acceptanceCriteria ?? [])])],
    dependsOn: joinDependencies(task.dependsOn, detail?.dependsOn),
    extra: {...detail?.extra, ...task.extra},
  }
}
