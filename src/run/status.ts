import {join} from 'node:path'
import {loadConfig} from '../project/config'
import {readJournal, runIds} from '../project/journal'
import {copiesFolder, fileNames, type Project} from '../project/locate'
import {liveHolder} from '../project/lock'
import {parkedBranches} from '../project/parked-work'
import {PlanStore} from '../project/plan-store'
import {stampOf} from '../system/files'
import {RunView} from '../views/run-view'
import {type ProjectStatus, projectStatus} from '../views/status'

export function readStatus(project: Project): ProjectStatus {
  const holder = liveHolder(project)
  const runId = runIds(project).at(-1)
  const view = RunView.of(runId ? readJournal(project, runId) : [])
  // While an agent may be meddling with our files, or did so before a crash, the copies are the truth.
  const copies = copiesFolder(project)
  const trusted = stampOf(join(copies, fileNames.plan)) ? {...project, home: copies} : project
  return projectStatus({
    project: loadConfig(trusted).projectName,
    plan: new PlanStore(trusted).plan,
    view,
    alive: holder !== undefined && holder.runId === runId,
    parked: parkedBranches(project),
    now: Date.now(),
  })
}
