import {existsSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {type Origin, type Synced, syncFile} from '../importers/sync/sync-file'
import type {Plan, Spec} from '../model/plan'
import {Problem, unlessFails} from '../model/problem'
import type {SyncReport} from '../model/sync-report'
import {someOf} from '../model/text'
import {checkoutsPlan} from '../project/landed-plan'
import {fileNames, type Project} from '../project/locate'
import {takeEditLock} from '../project/lock'
import {PlanStore, parsePlanShape, type Save} from '../project/plan-store'
import {hashOf, hashOfSpec, specPath} from '../project/specs'
import {readUserFile} from '../project/user-file'
import {unmergedWork} from '../project/work-branches'
import {writeWhole} from '../system/files'
import {canonical, isWithin} from '../system/platform/paths'
import {saveBetweenRuns, type Warn} from './steer'

/** Ticks the finished tasks in the files that they came from: in `paths`, or else in all. */
export function syncSources(
  project: Project,
  paths: string[],
  {dryRun, warn}: {dryRun: boolean; warn: Warn},
): SyncReport {
  if (!dryRun) takeEditLock(project)
  const save = dryRun ? undefined : saveBetweenRuns(project, warn)
  const plan = checkoutsPlan(project)
  const branchOf = new Map(
    unmergedWork(project, plan).flatMap(({branch, tasks}) =>
      tasks.filter(({status}) => status === 'completed').map(({id}) => [id, branch] as const),
    ),
  )
  const origins = chosen(project, originsIn(project, plan), paths)
  const synced = origins.map((origin) => ({origin, ...syncFile(project, plan, origin, branchOf)}))
  if (save) {
    const saveAny: Save = (file, text) => (isWithin(project.home, file) ? save : writeWhole)(file, text)
    for (const {origin, change} of synced) if (change) write(project, origin, change, saveAny)
  }
  return {dryRun, files: synced.map(({report}) => report)}
}

/** Where one file has become several specs, it holds the latest one's list. */
function originsIn(project: Project, plan: Plan): Origin[] {
  const archived = (plan.archived ?? []).flatMap(({folder = ''}) => {
    const name = join(project.home, folder, fileNames.plan)
    return (folder && unlessFails(() => parsePlanShape({name, text: readUserFile(name) ?? ''}).specs)) || []
  })
  const byFile = new Map<string, Origin>()
  for (const spec of [...archived, ...plan.specs]) {
    if (!spec.imported) continue
    const {from} = spec.imported
    const [path, isArchived] = [realPath(resolve(project.dir, from)), archived.includes(spec)]
    if (!isArchived || existsSync(path)) byFile.set(path, {spec, from, path, isArchived})
  }
  return [...byFile.values()].filter(({spec}) => spec.imported?.ids)
}

function chosen(project: Project, origins: Origin[], paths: string[]): Origin[] {
  if (paths.length === 0) {
    // A plan may come from anyone, so it alone cannot have a file outside the repository written.
    const root = canonical(project.repository?.root ?? project.dir)
    const refusal = 'The file is outside the repository. To have it ticked, name it after --sync.'
    return origins.map((origin) => (isWithin(root, origin.path) ? origin : {...origin, refusal}))
  }
  const named = paths.map((typed) => {
    const origin = origins.find(({path}) => path === realPath(resolve(typed)))
    if (origin) return origin
    const known = origins.length > 0 ? `Tasks came from ${someOf(origins.map(({from}) => from))}.` : 'Import it first.'
    throw new Problem(`No task was imported from ${typed}.`, `${known} Nothing was changed.`)
  })
  return [...new Set(named)]
}

function realPath(path: string): string {
  return unlessFails(() => canonical(path)) ?? path
}

/** Our own ticks are no change of the list: they must neither have the spec planned again, nor stop the next import. */
function write(
  project: Project,
  origin: Origin,
  {text, before, after}: NonNullable<Synced['change']>,
  save: Save,
): void {
  const {spec, path, isArchived} = origin
  const [earlier, hash] = [hashOf(before.text), hashOf(after.text)]
  const copy = hashOfSpec(project, spec) === earlier ? specPath(project, spec) : undefined
  save(path, text)
  if (isArchived || spec.imported?.hash !== earlier) return
  if (copy && realPath(copy) !== path) save(copy, after.text)
  const changes: Partial<Spec> = {imported: {...spec.imported, hash}}
  if (copy && spec.sourceHash === earlier) changes.sourceHash = hash
  const store = new PlanStore(project, save)
  for (const stored of store.plan.specs.filter(({id}) => id === spec.id)) store.updateSpec(stored, changes)
}
