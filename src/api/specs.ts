import {buildCommand} from '../model/build-flags'
import {isSettled, nameOf, type Spec, statusOfSpec} from '../model/plan'
import {Problem} from '../model/problem'
import {specsInOrder} from '../model/schedule'
import {type ArchiveChoice, carryOut, plannedMoves} from '../project/archive'
import {landedPlan} from '../project/landed-plan'
import {type Project, shown} from '../project/locate'
import {takeEditLock} from '../project/lock'
import {flagsToSuggest} from '../project/next-build'
import {PlanStore} from '../project/plan-store'
import {readRecoveryRecord} from '../project/recovery-record'
import {listSpecFiles, requireUsableSpecs, type SpecFile, specPath} from '../project/specs'
import {pathFrom} from '../system/platform/paths'
import type {ArchiveSummary, ListedSpec} from '../ui/spec-lines'

/** The plan's specs in the order of work, then the files that it does not know. */
export function listSpecs(project: Project): ListedSpec[] {
  const plan = landedPlan(project)
  requireUsableSpecs(project, plan)
  const files = new Map(listSpecFiles(project, plan).map((file) => [file.id, file]))
  const unknown = [...files.values()].filter((file) => !plan.specs.some(({id}) => id === file.id))
  const specs = [...specsInOrder(plan), ...unknown.map(({id}): Spec => ({id, status: 'pending', tasks: []}))]
  return specs.map((spec) => {
    const source = files.get(spec.id)
    const path = source?.path ?? specPath(project, spec)
    return {
      id: spec.id,
      name: nameOf({...spec, name: spec.name ?? source?.name}),
      file: path ? pathFrom(project.dir, path) : null,
      state: stateOf(spec, source),
      tasks: spec.tasks.length,
      done: spec.tasks.filter(isSettled).length,
      dependsOn: spec.dependsOn ?? [],
    }
  })
}

function stateOf(spec: Spec, source: SpecFile | undefined): ListedSpec['state'] {
  if (source?.state === 'changed') return 'changed'
  if (isSettled({status: statusOfSpec(spec)})) return 'done'
  return spec.tasks.length > 0 ? 'in progress' : 'unplanned'
}

export function archiveFinished(
  project: Project,
  {dryRun, ...choice}: ArchiveChoice & {dryRun: boolean},
): ArchiveSummary {
  takeEditLock(project)
  // Recovery would put back what has been moved, and the statuses cannot be trusted before it.
  if (readRecoveryRecord(project)?.runs.length) {
    throw new Problem(
      'The last run crashed, and has not been recovered.',
      `Run \`${buildCommand(flagsToSuggest(project))}\` first.`,
    )
  }
  const store = new PlanStore(project)
  const {moves, changed} = plannedMoves(project, store.plan, choice)
  if (!dryRun) for (const move of moves) carryOut(project, store, move)
  return {
    dryRun,
    archived: moves.map(({spec, folder}) => ({id: spec.id, tasks: spec.tasks.length, folder: shown(folder)})),
    changed: changed.map(({id}) => id),
  }
}
