import {accessSync, constants, readFileSync} from 'node:fs'
import {type Plan, type Spec, type Task, titleOf} from '../../model/plan'
import {codeOf, Problem} from '../../model/problem'
import type {SyncedFile} from '../../model/sync-report'
import {type Project, shown} from '../../project/locate'
import {hashOf} from '../../project/specs'
import {problemOr} from '../../project/user-file'
import type {ImportedTask} from '../imported'
import {identify} from '../merge'
import {readingFor} from '../reading'
import {readSource, type Source} from '../sources'
import {tick} from './tick'

/** A spec, and the file that it came from. */
export interface Origin {
  spec: Spec
  from: string
  path: string
  isArchived: boolean
  /** Why the file must be left alone. */
  refusal?: string
}

export interface Synced {
  report: SyncedFile
  /** The file's new text, and what `import` makes of it before and after. */
  change?: {text: string; before: Source; after: Source}
}

/** Works out the ticks, and writes nothing. `branchOf` names the unmerged branch that holds a task's commit. */
export function syncFile(project: Project, plan: Plan, origin: Origin, branchOf: Map<string, string>): Synced {
  const {spec, from, path} = origin
  const own = new Set(Object.values(spec.imported?.ids ?? {}))
  const over = spec.tasks.filter(
    (task) => own.has(task.id) && (isDone(spec, task) || isDropped(task) || branchOf.has(task.id)),
  )
  const report: SyncedFile = {from, ticked: [], notTicked: []}
  const leave = (task: Task, reason: string): void => {
    report.notTicked.push({taskId: task.id, title: titleOf(task), reason})
  }
  const before = origin.refusal ? new Problem(origin.refusal, '') : problemOr(() => readSource(project, shown(path)))
  if (before instanceof Problem) {
    for (const task of over) leave(task, before.message)
    return {report}
  }

  const entriesIn = (source: Source): ImportedTask[] => readingFor(plan, spec, source).list?.tasks ?? []
  const entries = entriesIn(before)
  const rows = identify(plan, spec, entries, new Map(Object.entries(spec.imported?.ids ?? {})))
  const placeOf = new Map(rows.map(({id}, place) => [id, place]))
  const isAsImported = hashOf(before.text) === spec.imported?.hash
  const refusal = refusalOf(before, origin, isAsImported)
  const wanted = new Map<number, Task>()
  for (const task of over) {
    const place = placeOf.get(task.id) ?? -1
    const entry = entries[place]
    if (entry && entry.status !== 'pending') continue
    // An id alone proves nothing: the next list in the same file starts at US-001 again.
    const isSame = entry && (entry.title === task.title || (isAsImported && task.userEdited))
    const branch = branchOf.get(task.id)
    if (!isSame) leave(task, 'The file has no task with this title now.')
    else if (branch) leave(task, `Its commit is on ${branch}, which is not merged yet.`)
    else if (isDropped(task)) leave(task, 'It was skipped, and not done.')
    else if (refusal) leave(task, refusal)
    else wanted.set(place, task)
  }
  if (wanted.size === 0) return {report}

  const read = (text: string): Source => readSource(project, shown(path), text.replace(/^\uFEFF/, ''))
  const file = {name: path, text: readFileSync(path, 'utf8'), read: (text: string) => entriesIn(read(text))}
  const {text, ticked} = tick(file, [...wanted.keys()])
  for (const [place, task] of wanted) {
    if (ticked.includes(place)) report.ticked.push({taskId: task.id, title: titleOf(task)})
    else leave(task, 'It has no box, done flag or status that can be set safely.')
  }
  return {report, change: ticked.length > 0 ? {text, before, after: read(text)} : undefined}
}

/** A task that was split is done once its parts are. */
function isDone(spec: Spec, task: Task): boolean {
  const parts = spec.tasks.filter(({splitFrom}) => splitFrom === task.id)
  return task.status === 'completed' || (parts.length > 0 && parts.every((part) => isDone(spec, part)))
}

function isDropped({status, replanned}: Task): boolean {
  return status === 'skipped' && !replanned
}

function refusalOf({list}: Source, {path, isArchived}: Origin, isAsImported: boolean): string | undefined {
  if (/beads/i.test(list?.format ?? ''))
    return "The file is an export of Beads' database, which would overwrite a tick. Close the issue with `bd close`."
  if (/csv/i.test(list?.format ?? ''))
    return "A CSV file is mostly a tracker's export, and the tracker would not hear of a tick. Mark it there."
  if (isArchived && !isAsImported) return 'Its spec is archived and the file has changed, so this may be a new list.'
  try {
    accessSync(path, constants.W_OK)
    return undefined
  } catch (error) {
    return `The file cannot be written (${codeOf(error)}).`
  }
}
