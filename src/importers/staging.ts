import {join} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import type {SourceReport} from '../model/import-report'
import {countTasks, type Spec} from '../model/plan'
import {Problem} from '../model/problem'
import {cut} from '../model/text'
import {type Project, shown} from '../project/locate'
import {PlanStore} from '../project/plan-store'
import {hashOf, listSpecFiles, specPath, specsFolder} from '../project/specs'
import {readUserFile} from '../project/user-file'
import {listFolder} from '../system/files'
import {pathFrom} from '../system/platform/paths'
import {mergeList} from './merge'
import {readingFor} from './reading'
import {type Source, warningsOf} from './sources'

/** Works out an import in memory, so that a fault in the last source leaves no trace of the first. */
export class Staging {
  readonly writes = new Map<string, string>()
  private readonly store: PlanStore

  constructor(
    private readonly project: Project,
    private readonly configGates: string[] | undefined,
  ) {
    this.store = new PlanStore(project, (file, text) => {
      // The plan goes last, after the files that it names.
      this.writes.delete(file)
      this.writes.set(file, text)
    })
  }

  add(source: Source, name?: string): SourceReport {
    const {plan} = this.store
    const archived = plan.archived?.find(({sourceHash}) => sourceHash === hashOf(source.text))
    if (archived && name === undefined) {
      const message = `${source.from} was built and archived as "${archived.id}", and has not changed since.`
      throw new Problem(message, 'To build it again, import it with --name. Nothing was changed.')
    }
    const current = this.specFor(source, name)
    const path = specPath(this.project, current) ?? ''
    const hash = hashOf(source.text)
    const copied = path !== source.path && this.stageCopy(source, current, path)
    const reading = readingFor(plan, current, source)
    const list = reading.list?.tasks.length ? reading.list : undefined
    const merged = list && mergeList(plan, current, list)
    const imported = {from: source.from, hash, format: reading.format, ids: merged?.ids ?? current.imported?.ids}
    const spec: Spec = merged ? {...merged.spec, sourceHash: hash, imported} : {...current, imported}

    const offered = reading.list?.gates ?? []
    const takesGates = offered.length > 0 && !this.configGates && !plan.qualityGates?.length
    const changed = takesGates || !plan.specs.includes(current) || differ(spec, current)
    if (changed) this.store.putSpec(spec, takesGates ? {qualityGates: offered} : {})
    const gates = this.configGates ?? this.store.plan.qualityGates ?? []
    const before = new Map(current.tasks.map((task) => [task.id, task]))
    const added = spec.tasks.filter(({id}) => !before.has(id)).length
    const branch = source.list?.branchName
    return {
      from: source.from,
      format: list?.format,
      spec: spec.id,
      specFile: shown(path),
      changed: changed || copied,
      added,
      updated: spec.tasks.filter((task) => before.has(task.id) && differ(task, before.get(task.id))).length,
      removed: before.size + added - spec.tasks.length,
      counts: countTasks(spec.tasks),
      gates: offered.map((command) => ({command, active: gates.includes(command)})),
      qualityLevel: source.list?.qualityLevel,
      branch: branch === 'main' || branch === 'master' ? undefined : branch,
      warnings: [
        ...new Set(source.warnings),
        ...reading.warnings,
        ...(reading.list ? warningsOf(reading.list) : []),
        ...(merged?.warnings ?? []),
      ],
    }
  }

  /** The spec that this source became before, or a new one. */
  private specFor(source: Source, name: string | undefined): Spec {
    const {plan} = this.store
    const folder = specsFolder(this.project)
    const files = listSpecFiles(this.project, plan)
    const inPlace = files.find(({path}) => path === source.path)
    const base = slug(name ?? source.name)
    const earlier = plan.specs.findLast(({id, imported}) => {
      if (inPlace) return id === inPlace.id
      return name === undefined ? imported?.from === source.from : imported && id === base
    })
    if (earlier) return earlier

    const taken = new Set([...plan.specs, ...(plan.archived ?? []), ...files].map(({id}) => id.toLowerCase()))
    for (const entry of listFolder(folder)) taken.add(entry.toLowerCase().replace(/\.md$/, ''))
    if (name !== undefined && !inPlace && taken.has(base))
      throw new Problem(`There is a spec "${base}" already.`, 'Choose another --name. Nothing was changed.')
    let id = base
    for (let number = 2; taken.has(id); number += 1) id = `${base}-${number}`
    const file = inPlace?.file ?? pathFrom(this.project.home, join(folder, `${id}.md`))
    return {id: inPlace?.id ?? id, file, name: name ?? source.name, status: 'pending', tasks: []}
  }

  /** Edits to the copy are the user's, and are never overwritten. */
  private stageCopy(source: Source, spec: Spec, path: string): boolean {
    const copy = this.writes.get(path) ?? readUserFile(path)
    if (copy !== undefined) {
      if ([hashOf(copy), spec.imported?.hash].includes(hashOf(source.text))) return false
      if (hashOf(copy) !== spec.imported?.hash)
        throw new Problem(
          `Both ${source.from} and its copy ${shown(path)} have changed since the last import.`,
          'Move your edits to the source and delete the copy, then import again. Nothing was changed.',
        )
    }
    this.writes.set(path, source.text)
    return true
  }
}

/** Letters of any script stay, so that a name in Korean still makes an id. */
function slug(name: string): string {
  const words = cut(name.normalize().toLowerCase(), 60).match(/[\p{L}\p{M}\p{N}]+/gu)
  return words?.join('-') ?? 'imported'
}

/** As the plan would hold them, where neither undefined values nor the order of keys count. */
function differ(a: unknown, b: unknown): boolean {
  return !isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)))
}
