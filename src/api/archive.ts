import {Problem} from '../model/problem'
import {cli} from '../model/text'
import {carryOut, plannedMoves} from '../project/archive'
import {type Project, shown} from '../project/locate'
import {takeEditLock} from '../project/lock'
import {PlanStore} from '../project/plan-store'
import {readRecoveryRecord} from '../project/recovery-record'
import type {ArchiveSummary} from '../ui/spec-lines'

export function archiveFinished(project: Project, dryRun: boolean): ArchiveSummary {
  takeEditLock(project)
  // Recovery would put back what has been moved, and the statuses cannot be trusted before it.
  if (readRecoveryRecord(project)?.runs.length) {
    throw new Problem('The last run crashed, and has not been recovered.', `Run \`${cli} build\` first.`)
  }
  const store = new PlanStore(project)
  const {moves, changed} = plannedMoves(project, store.plan)
  if (!dryRun) for (const move of moves) carryOut(project, store, move)
  return {
    dryRun,
    archived: moves.map(({spec, folder}) => ({id: spec.id, tasks: spec.tasks.length, folder: shown(folder)})),
    changed: changed.map(({id}) => id),
  }
}
