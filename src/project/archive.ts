import {existsSync, mkdirSync, statSync} from 'node:fs'
import {basename, dirname, join} from 'node:path'
import {didYouMean} from '../model/nearest'
import {formatVersion, type Plan, type Spec, statusOfSpec, taskIdsOf} from '../model/plan'
import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {copyWhole, readText, writeWhole} from '../system/files'
import {platform} from '../system/platform/current'
import {pathFrom} from '../system/platform/paths'
import {fileNames, type Project, pathOf} from './locate'
import type {PlanStore} from './plan-store'
import {Progress} from './progress'
import {hashOfSpec, listSpecFiles, requireUsableSpecs, specPath, specsFolder} from './specs'

export interface Move {
  spec: Spec
  folder: string
  /** What to write into the folder, by file name. */
  records: [name: string, text: string][]
  source?: {path: string; stays: boolean}
}

export interface ArchiveChoice {
  spec?: string
  /** Takes the tasks as they are for a spec whose text has changed since. */
  force?: boolean
}

/** Works out, without writing, where each finished spec goes. `changed` would be finished but for an edit. */
export function plannedMoves(
  project: Project,
  plan: Plan,
  {spec: only, force}: ArchiveChoice,
): {moves: Move[]; changed: Spec[]} {
  requireUsableSpecs(project, plan)
  const ids = plan.specs.map(({id}) => id)
  if (only !== undefined && !ids.includes(only))
    throw new Problem(`The plan has no spec "${only}". ${didYouMean(only, ids)}`, `\`${cli} spec list\` shows them.`)
  const listed = new Map(listSpecFiles(project, plan).map(({id, path}) => [id, path]))
  const completed = plan.specs.filter((spec) => statusOfSpec(spec) === 'completed' && (only ?? spec.id) === spec.id)
  const files = new Map(plan.specs.map((spec) => [spec, listed.get(spec.id) ?? specPath(project, spec)]))
  const changed = completed.filter((spec) => {
    const hash = hashOfSpec(project, {...spec, file: files.get(spec)})
    return !force && hash && spec.sourceHash && hash !== spec.sourceHash
  })
  const finished = completed.filter((spec) => !changed.includes(spec))
  const taken = new Set(plan.archived?.map(({folder = ''}) => join(project.home, folder).toLowerCase()))

  const moves = finished.map((spec, index): Move => {
    const file = files.get(spec)
    const gone = finished.slice(0, index + 1)
    const shared = plan.specs.some((other) => files.get(other) === file && !gone.includes(other))
    const stays = shared || ![...listed.values()].includes(file ?? '')
    const contents = {spec, records: recordsOf(project, spec), source: sourceOf(project, file, stays)}
    const name = spec.id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 60)
    for (let number = 1; ; number += 1) {
      const move = {...contents, folder: join(pathOf(project, 'archive'), number === 1 ? name : `${name}.${number}`)}
      if (taken.has(move.folder.toLowerCase()) || wouldOverwrite(move)) continue
      taken.add(move.folder.toLowerCase())
      return move
    }
  })
  return {moves, changed}
}

/** Copies first and the plan last: if it is cut short the spec is still listed, and the next call completes the move. */
export function carryOut(project: Project, store: PlanStore, {spec, folder, records, source}: Move): void {
  for (const [name, text] of records) writeWhole(join(folder, name), text)
  if (source) {
    const target = targetOf(folder, source.path)
    mkdirSync(dirname(target), {recursive: true})
    if (source.stays) copyWhole(source.path, target)
    else platform.rename(source.path, target)
  }
  if (records.some(([name]) => name === fileNames.progress)) new Progress(project).removeSection(spec.id)
  store.archiveSpec({
    id: spec.id,
    folder: pathFrom(project.home, folder),
    sourceHash: spec.sourceHash,
    taskIds: taskIdsOf(spec),
  })
}

function recordsOf(project: Project, spec: Spec): Move['records'] {
  const records: Move['records'] = [
    [fileNames.plan, `${JSON.stringify({version: formatVersion, specs: [spec]}, null, 2)}\n`],
  ]
  const section = new Progress(project).section(spec.id)
  return section ? [...records, [fileNames.progress, section]] : records
}

function sourceOf(project: Project, file: string | undefined, stays: boolean): Move['source'] {
  if (!file || !existsSync(file) || !statSync(file).isFile()) return undefined
  const hasOwnFolder = !stays && dirname(file) !== specsFolder(project)
  return {path: hasOwnFolder ? dirname(file) : file, stays}
}

function wouldOverwrite({folder, records, source}: Move): boolean {
  if (records.some(([name, text]) => (readText(join(folder, name)) ?? text) !== text)) return true
  if (!source) return false
  const target = targetOf(folder, source.path)
  return existsSync(target) && !(source.stays && readText(target) === readText(source.path))
}

function targetOf(folder: string, source: string): string {
  return join(folder, 'spec', basename(source))
}
