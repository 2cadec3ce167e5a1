import type {RunEvent} from '../model/events'
import {loadConfig} from '../project/config'
import {failedPush} from '../project/failed-push'
import {readJournal, runIds} from '../project/journal'
import {checkoutsPlan, landedPlan} from '../project/landed-plan'
import {type Project, trustedFiles} from '../project/locate'
import {liveHolder} from '../project/lock'
import {nextBuildFlags} from '../project/next-build'
import {readRecoveryRecord} from '../project/recovery-record'
import {branchUnderWay, parkedBranches, unmergedWork} from '../project/work-branches'
import {RunView} from '../views/run-view'
import {type ProjectStatus, projectStatus} from '../views/status'

export function readStatus(project: Project): ProjectStatus {
  const {view, alive} = latestRun(project)
  const trusted = trustedFiles(project)
  const plan = landedPlan(project)
  return projectStatus({
    project: loadConfig(trusted).projectName,
    plan,
    unmerged: unmergedWork(project, checkoutsPlan(project)),
    buildFlags: nextBuildFlags(project, plan, branchUnderWay(project)),
    failedPush: failedPush(project),
    view,
    alive,
    parked: parkedBranches(project),
    now: Date.now(),
  })
}

export function latestRun(project: Project): {view: RunView; alive: boolean} {
  const holder = liveHolder(project)
  const view = RunView.of(latestEvents(project))
  return {view, alive: holder !== undefined && holder.runId === view.started?.runId}
}

/** A run that is still checking its preconditions, or died doing so, has no journal yet. */
function latestEvents(project: Project): RunEvent[] {
  const begun = readRecoveryRecord(project)?.runs.at(-1)
  const runId = begun?.id ?? runIds(project).at(-1)
  const events = runId ? readJournal(project, runId) : []
  if (!begun || events.length > 0) return events
  const {id, ...run} = begun
  return [{type: 'run-started', runId: id, ...run, project: '', agent: '', done: 0, total: 0}]
}
